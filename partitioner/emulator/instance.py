"""A generated TA on the emulator, called through its GlobalPlatform entry points."""

from dataclasses import dataclass

from partitioner.emulator.machine import Aborted, Machine, Snapshot, Stuck
from partitioner.emulator.tee import Secrets, State, Tee
from partitioner.model import wire
from partitioner.optee import codes

_PARAMETERS_SIZE = 64


@dataclass(frozen=True)
class World:
    """All that a TA remembers between calls."""

    memory: Snapshot
    tee: State


class Instance:
    def __init__(self, machine: Machine, model: wire.Wire) -> None:
        self.machine, self.model = machine, model
        self.tee = Tee(machine, State(Secrets("reference")))
        self._session_at = machine.allocate(bytes(8))
        self._parameters = machine.allocate(bytes(_PARAMETERS_SIZE))
        self._block = machine.allocate(bytes(max(op.size for op in model.operations)))

    def save(self) -> World:
        return World(self.machine.snapshot(), self.tee.state.copy())

    def enter(self, world: World) -> None:
        self.machine.restore(world.memory)
        self.tee.state = world.tee.copy()

    def create(self) -> None:
        self._expect_success("TA_CreateEntryPoint")

    def open_session(self, caller: wire.Caller | None) -> None:
        self.tee.caller = caller
        self.machine.write(self._parameters, bytes(_PARAMETERS_SIZE))
        self._expect_success("TA_OpenSessionEntryPoint", 0, self._parameters, self._session_at)

    def close_session(self) -> None:
        self.machine.call("TA_CloseSessionEntryPoint", self._session)

    def invoke(self, command: wire.Command, block: bytes) -> tuple[int, bytes]:
        """Gives the TEE_Result, and the block as the TA left it.

        After TARGET_DEAD, enter an earlier world before going on.
        """
        machine = self.machine
        machine.write(self._block, block)
        machine.write(self._parameters, machine.word(self._block) + machine.word(len(block)))
        arguments = (self._session, command.id, codes.PARAM_TYPE_MEMREF_INOUT, self._parameters)
        try:
            result = machine.call("TA_InvokeCommandEntryPoint", *arguments) & 0xFFFFFFFF
        except Aborted:
            result = codes.TARGET_DEAD
        return result, machine.read(self._block, len(block))

    def find(self, kind: wire.Pool, handle: int) -> int:
        """The address of a handle's object, or 0. The runtime itself is asked."""
        arguments = self.machine.with_doubleword([self._session, kind.number], handle)
        return self.machine.call("split_find", *arguments)

    @property
    def _session(self) -> int:
        return self.machine.read_word(self._session_at)

    def _expect_success(self, name: str, *arguments: int) -> None:
        if result := self.machine.call(name, *arguments) & 0xFFFFFFFF:
            raise Stuck(f"{name} gave {result:#x}")
