"""The service's code in the host library, on an emulator of its own."""

from partitioner.emulator.blocks import Block
from partitioner.emulator.instance import World
from partitioner.emulator.machine import Machine
from partitioner.emulator.tee import Secrets, State, Tee
from partitioner.glue import thunks
from partitioner.model import wire


class Host:
    def __init__(self, machine: Machine, model: wire.Wire) -> None:
        self.machine, self._model = machine, model
        self.tee = Tee(machine, State(Secrets("host")))  # for the heap and entropy
        machine.replace("split_random", self.tee.modelled["TEE_GenerateRandom"])
        self._block = self._allocate(max(op.size for op in model.entries))
        self._local = self._allocate(max(self.local_size(op) for op in model.entries))

    def save(self) -> World:
        return World(self.machine.snapshot(), self.tee.state.copy())

    def enter(self, world: World) -> None:
        self.machine.restore(world.memory)
        self.tee.state = world.tee.copy()

    def local_size(self, op: wire.Operation) -> int:
        return thunks.lay_out_local(self._model, op)[1]

    def begin(self, op: wire.Operation) -> None:
        self.machine.write(self._local, bytes(self.local_size(op)))

    def run(self, part: wire.Part, block: Block) -> Block:
        """Calls a part as the host library does, and gives the block that it leaves."""
        machine, op = self.machine, block.operation
        machine.write(self._block, bytes(block.data))
        result = machine.call(part.thunk, *self._arguments(part, block))
        if machine.processor.word == 4:
            result |= machine.register("r1") << 32
        reply = Block(op, machine.read(self._block, op.size))
        if part.returns and op.has_status:
            status = slice(wire.STATUS_OFFSET, wire.STATUS_OFFSET + wire.WORD)
            reply.data[status] = result.to_bytes(wire.WORD, "little")
        elif thunks.returns_word(op, part):
            reply.put_number(op.value("return"), result)
        return reply

    def _arguments(self, part: wire.Part, block: Block) -> list[int]:
        local, _ = thunks.lay_out_local(self._model, block.operation)
        words = []
        for slot in thunks.slots(block.operation, part):
            if slot.value is None or slot.name in local:
                words.append(self._local + local[slot.name])
            elif slot.passes != "value":
                words.append(self._block + slot.value.offset)
            elif self.machine.processor.word == 8:
                words.append(block.number(slot.value))
            else:  # two words, of which the first is an even one
                high, low = divmod(block.number(slot.value), 1 << 32)
                words += [0] * (len(words) % 2) + [low, high]
        return words

    def _allocate(self, size: int) -> int:
        alignment = self._model.alignment
        address = self.machine.allocate(bytes(size + alignment))
        return address + -address % alignment
