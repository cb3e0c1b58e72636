"""The unsplit source on the emulator, called as the manual says that an entry is."""

from typing import NamedTuple

from partitioner.compare import reference
from partitioner.compare.linking import Linked
from partitioner.compare.outcome import Outcome, as_in_host, outputs, parameters, signed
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

    def __init__(
        self, linked: Linked, model: wire.Wire, around: Surroundings, for_host: Linked | None = None
    ) -> None:
        """`for_host` has the entries that run in a host of another target."""
        self.around, self._alignment = around, model.alignment
        service = around.service
        program, interface = service.program, service.interface
        self._kinds = {kind.name: kind for kind in interface.kinds}
        # A local entry runs in the host, which has globals of its own.
        self._local = {entry.name for entry in interface.entries if entry.local}
        if service.in_host:
            self._local |= {entry.name for entry in service.in_host.interface.entries}
        random = {program.function_by_id[f].name: form for f, form in interface.random.items()}
        restorers = {k.name: reference.restorer_of(k) for k in interface.kinds if k.restore}
        programs = [linked, for_host or linked][: 1 + bool(self._local)]
        self._machines = [Machine(each.image) for each in programs]
        self._tees = [Tee(machine, State(Secrets("source"))) for machine in self._machines]
        for machine, tee, each in zip(self._machines, self._tees, programs, strict=True):
            around.install(machine, tee, random, restorers, each.missing)
        room = bytes(max(op.size for op in model.entries))
        self._blocks = [machine.allocate(room, self._alignment) for machine in self._machines]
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
        is_local = op.name in self._local
        machine, address = self._machines[is_local], self._blocks[is_local]
        for value in parameters(op):
            if takes(value):
                block.put(value, request.get(value))
            elif value.flow == "handle":
                block.put_number(value, objects[request.number(value)])
            elif value.flow == "new":
                block.put_number(value, self._make(bytes(self._kinds[str(value.kind)].size)))
        machine.write(address, bytes(block.data))
        try:
            status = machine.call(reference.caller_of(op.name), address)
            reply = Block(op, machine.read(address, op.size))
            for value in parameters(op):
                if value.consumed:
                    self.close(str(value.kind), block.number(value))
        except Aborted:
            return Outcome("aborted", block)
        outcome = Outcome("failed" if status else "succeeded", reply, signed(status))
        for value in outputs(op):
            count = reply.number(op.value(value.set_through)) if value.set_through else 0
            fits = not value.host_size or as_in_host(reply, value) == reply.number(value)
            room = request.room(value)
            if (count > room or not fits) and outcome.gives(value):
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
