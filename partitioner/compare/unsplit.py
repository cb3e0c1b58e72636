"""The unsplit source on the emulator, called as the manual says that an entry is."""

from typing import NamedTuple

from partitioner.compare import reference
from partitioner.compare.linking import Linked
from partitioner.compare.outcome import Outcome, outputs, parameters, signed
from partitioner.compare.surroundings import Surroundings, stored_bytes
from partitioner.emulator.blocks import Block
from partitioner.emulator.inputs import takes
from partitioner.emulator.machine import Aborted, Machine, Snapshot
from partitioner.emulator.tee import Secrets, State, Tee
from partitioner.model import wire


class Memory(NamedTuple):
    machines: list[tuple[Snapshot, State]]
    kept: dict[tuple[str, bytes], bytes]


class Unsplit:
    """A handle is the address of its object."""

    def __init__(self, linked: Linked, model: wire.Wire, around: Surroundings) -> None:
        self.around, self._alignment = around, model.alignment
        program, interface = around.service.program, around.service.interface
        self._kinds = {kind.name: kind for kind in interface.kinds}
        self._local = {entry.name for entry in interface.entries if entry.local}
        random = [program.function_by_id[name].name for name in interface.random]
        restorers = {k.name: reference.restorer_of(k) for k in interface.kinds if k.restore}
        # A local entry runs in the host, which has globals of its own.
        self._machines = [Machine(linked.image) for _ in range(1 + bool(self._local))]
        self._tees = [Tee(machine, State(Secrets("source"))) for machine in self._machines]
        room = bytes(max(op.size for op in model.entries))
        for machine, tee in zip(self._machines, self._tees, strict=True):
            around.install(machine, tee, random, restorers, linked.missing)
            self._block = machine.allocate(room, self._alignment)  # at one address in both
        self._main = self._machines[0]

    @property
    def failed_guards(self) -> int:
        return sum(tee.failed_guards for tee in self._tees)

    def save(self) -> Memory:
        pairs = zip(self._machines, self._tees, strict=True)
        return Memory([(m.snapshot(), tee.state.copy()) for m, tee in pairs], self.around.kept)

    def enter(self, memory: Memory) -> None:
        for machine, tee, saved in zip(self._machines, self._tees, memory.machines, strict=True):
            machine.restore(saved[0])
            tee.state = saved[1].copy()
        self.around.kept = memory.kept

    def call(self, request: Block, objects: dict[int, int]) -> Outcome:
        """`objects` gives the address for each handle. Outputs and new objects start as zeros."""
        op, block = request.operation, Block(request.operation)
        machine = self._machines[op.name in self._local]
        for value in parameters(op):
            if takes(value):
                block.put(value, request.get(value))
            elif value.flow == "handle":
                block.put_number(value, objects[request.number(value)])
            elif value.flow == "new":
                block.put_number(value, self._make(bytes(self._kinds[str(value.kind)].size)))
        machine.write(self._block, bytes(block.data))
        try:
            status = machine.call(reference.caller_of(op.name), self._block)
            reply = Block(op, machine.read(self._block, op.size))
            for value in parameters(op):
                if value.consumed:
                    self.close(str(value.kind), block.number(value))
        except Aborted:
            return Outcome("aborted", block)
        outcome = Outcome("failed" if status else "succeeded", reply, signed(status))
        for value in outputs(op):
            count = reply.number(op.value(value.set_through)) if value.set_through else 0
            if count > value.maximum and outcome.gives(value):
                return Outcome("overflowed", reply)
        return outcome

    def close(self, kind: str, address: int) -> None:
        if self._kinds[kind].destructor:
            self._main.call(reference.destructor_of(self._kinds[kind]), address)

    def store(self, kind: str, address: int) -> bytes:
        return stored_bytes(self._kinds[kind], self._main.read(address, self._kinds[kind].size))

    def load(self, kind: str, stored: bytes) -> int | None:
        """None if the kind's restore function rejects it."""
        address, declared = self._make(stored), self._kinds[kind]
        rejected = declared.restore and self._main.call(reference.restorer_of(declared), address)
        return None if rejected else address

    def _make(self, content: bytes) -> int:
        return self._main.allocate(content, self._alignment)
