"""The built host library on one emulator, whose calls of the TEE reach the built TA on another."""

from typing import Literal, NamedTuple

from partitioner.compare import client
from partitioner.compare.linking import Linked
from partitioner.compare.outcome import Outcome, outputs, signed
from partitioner.compare.surroundings import Surroundings
from partitioner.emulator.blocks import Block
from partitioner.emulator.image import PAGE, Image
from partitioner.emulator.instance import Instance, World
from partitioner.emulator.machine import Aborted, Machine, Snapshot, Stuck
from partitioner.emulator.tee import Secrets, State, Tee
from partitioner.model import wire
from partitioner.model.interface import Entropy

_RANDOM = {"split_random": Entropy()}
# An output that the library leaves alone must not pass for zeros.
_UNWRITTEN = b"\xc3"
_ENDS: dict[str, Literal["succeeded", "failed", "aborted"]] = {
    "OK": "succeeded",
    "ERROR_FAILED": "failed",
    "ERROR_DEAD": "aborted",
}


class Memory(NamedTuple):
    ta: World
    host: Snapshot
    heap: State
    kept: dict[tuple[str, bytes], bytes]


class Halves:
    def __init__(self, ta: Image, host: Linked, model: wire.Wire, around: Surroundings) -> None:
        self.around, self.model = around, model
        self._ta = Instance(Machine(ta), model)
        restorers = {kind.name: kind.restore for kind in model.kinds if kind.restore}
        around.install(self._ta.machine, self._ta.tee, _RANDOM, restorers)

        self._host = machine = Machine(host.image)
        self._heap = Tee(machine, State(Secrets("host")))
        # The library's own calls of the system, such as for locks, may all do nothing.
        named = {function.name for function in around.service.program.functions}
        around.install(machine, self._heap, _RANDOM, {}, named.intersection(host.missing))
        machine.replace("TEEC_OpenSession", lambda: self._ta.open_session(self._caller))
        machine.replace("TEEC_CloseSession", self._ta.close_session)
        machine.replace("TEEC_AllocateSharedMemory", self._share)
        machine.replace("TEEC_InvokeCommand", self._invoke)
        machine.replace("getauxval", lambda: 2**32 - 1)  # the processor has every feature
        machine.replace("mmap", lambda: machine.allocate(bytes(machine.argument(1)), PAGE))
        self._caller: wire.Caller | None = None
        self._session_at = machine.allocate(bytes(wire.WORD))
        self._block = machine.allocate(
            bytes(max(op.size for op in model.operations)), model.alignment
        )
        self._ta.create()

    @property
    def closing(self) -> wire.Operation:
        return next(op for op in self.model.operations if op.role == "close")

    def save(self) -> Memory:
        return Memory(
            self._ta.save(), self._host.snapshot(), self._heap.state.copy(), self.around.kept
        )

    def enter(self, memory: Memory) -> None:
        self._ta.enter(memory.ta)
        self._host.restore(memory.host)
        self._heap.state, self.around.kept = memory.heap.copy(), memory.kept

    def open_session(self, caller: wire.Caller | None) -> None:
        self._caller = caller
        error = self._name_of(self._api("open_session", self._session_at))
        if error != "OK":
            raise Stuck(f"opening a session gave {error}")

    def close_session(self) -> None:
        self._api("close_session", self._session)

    def call(self, request: Block) -> Outcome:
        op, block = request.operation, request.copy()
        for value in outputs(op):
            if value.flow == "out":
                block.put(value, _UNWRITTEN * value.size)
        self._host.write(self._block, bytes(block.data))
        return self._run(block, client.caller_of(op.name), self._block)

    def close(self, request: Block, kind: str, handle: int) -> Outcome:
        return self._run(request, f"{self.model.prefix}_{kind}_close", *self._by_value(handle))

    def use_name(self, request: Block, name: bytes) -> Outcome:
        """Stores or loads an object."""
        op, handle = request.operation, request.operation.value("handle")
        self._host.write(self._block, bytes(request.data))
        by_value = self._by_value(request.number(handle))
        given = by_value if op.role == "store" else [self._block + handle.offset]
        return self._run(request, op.function, *given, self._host.allocate(name + b"\0"))

    def _by_value(self, handle: int) -> list[int]:
        """The arguments that follow the session."""
        return self._host.with_doubleword([self._session], handle)[1:]

    def _run(self, request: Block, function: str, *arguments: int) -> Outcome:
        before = self._ta.tee.failed_guards + self._heap.failed_guards
        outcome = self._outcome(request, function, *arguments)
        failed = self._ta.tee.failed_guards + self._heap.failed_guards > before
        return Outcome("guarded", request) if failed else outcome

    def _outcome(self, request: Block, function: str, *arguments: int) -> Outcome:
        try:
            error = self._name_of(self._host.call(function, self._session, *arguments))
        except Aborted:
            return Outcome("aborted", request)
        reply = Block(request.operation, self._host.read(self._block, len(request.data)))
        status = signed(self._api("last_status")) if error == "ERROR_FAILED" else 0
        return Outcome(_ENDS.get(error, "broke"), reply, status, error)

    @property
    def _session(self) -> int:
        return self._host.read_word(self._session_at)

    def _api(self, name: str, *arguments: int) -> int:
        return self._host.call(f"{self.model.prefix}_{name}", *arguments)

    def _name_of(self, error: int) -> str:
        if not signed(error):
            return "OK"
        text = self._host.image.read(self._api("error_name", signed(error)), PAGE)
        return text.partition(b"\0")[0].decode().removeprefix(f"{self.model.prefix.upper()}_")

    def _share(self) -> int:
        """A TEEC_SharedMemory begins with its buffer and its size."""
        host, memory = self._host, self._host.argument(1)
        size = host.read_word(memory + host.processor.word)
        host.write(memory, host.word(host.allocate(bytes(size), PAGE)))
        return 0

    def _invoke(self) -> int:
        """A TEEC_Operation has two 32-bit words, and then the parent, size and offset of a part."""
        host, word = self._host, self._host.processor.word
        parent, size, offset = (host.read_word(host.argument(2) + 8 + n * word) for n in range(3))
        address = host.read_word(parent) + offset
        command = wire.Command(name="", id=host.argument(1) & 0xFFFFFFFF)
        result, block = self._ta.invoke(command, host.read(address, size))
        host.write(address, block)
        return result
