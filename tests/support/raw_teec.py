"""A client on the board that speaks raw TEEC, and lays out blocks from service.json alone."""

import itertools
import struct
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from partitioner.base import cache
from partitioner.board import Board
from partitioner.build import toolchain
from partitioner.build.compile import link_program
from partitioner.model import wire
from partitioner.optee.codes import LOGINS

VALUE_INPUT, VALUE_OUTPUT, VALUE_INOUT = 1, 2, 3
TEMP_INOUT = 7
MEMREF_INPUT, MEMREF_OUTPUT, MEMREF_INOUT = 13, 14, 15
LOGIN_PUBLIC, LOGIN_USER = LOGINS["public"], LOGINS["user"]
ORIGIN_TA = 4

_OPEN, _CLOSE, _INVOKE, _FLIP = range(4)
_NO_SLOT = (0, 0, 0)

Slot = tuple[int, int, int]  # a type, an offset in the shared block or -1 for null, and a size


def program(run_folder: Path) -> Path:
    def fill(folder: Path) -> None:
        link_program([Path(__file__).with_suffix(".c")], folder / "raw", toolchain.of_board())

    return cache.once(run_folder / "raw-teec", fill) / "raw"


@dataclass(frozen=True)
class Reply:
    result: int
    origin: int
    block: bytes
    operation: wire.Operation | None = None

    @property
    def status(self) -> int:
        return int.from_bytes(self.block[:4], "little", signed=True)

    @property
    def succeeded(self) -> bool:
        return not self.result and not self.status

    def __getitem__(self, name: str):
        assert self.succeeded, f"result {self.result:#x}, status {self.status}"
        value = self.operation.value(name)
        data = self.block[value.offset : value.offset + value.size]
        return data if value.form == "bytes" else int.from_bytes(data, "little")


class Client:
    """One process on the board, which must hold the program as /bin/raw."""

    def __init__(self, board: Board, user: int = 0):
        self.process = board.start("exec raw", user=user)
        self.replies: list[bytes] = []
        self._numbers = itertools.count()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close_stdin()
        self.process.wait()

    def send(self, action: int, session=0, number=0, data=b"", wanted=0, slots=()) -> None:
        fields = itertools.chain(*slots, *[_NO_SLOT] * (4 - len(slots)))
        header = struct.pack("<5I" + "IiI" * 4, action, session, number, len(data), wanted, *fields)
        self.process.write(header + data)

    def receive(self, wanted=0, operation=None) -> Reply:
        data = self.process.read(8 + wanted)
        assert len(data) == 8 + wanted, f"the client ended with status {self.process.status}"
        self.replies.append(data[8:])
        return Reply(*struct.unpack_from("<2I", data), data[8:], operation)

    def open(self, service: wire.Wire | str, login=LOGIN_USER) -> "Session":
        """Open a generated TA by its model, or any other by its UUID."""
        name = service if isinstance(service, str) else service.uuid
        number = next(self._numbers)
        self.send(_OPEN, number, login, uuid.UUID(name).bytes_le)
        assert self.receive().result == 0
        return Session(self, service, number)

    @contextmanager
    def flipping(self, flips: list[tuple[int, int]]):
        """Meanwhile a second thread toggles these (offset, bits) of the shared block."""
        self.send(_FLIP, data=b"".join(struct.pack("<2I", *flip) for flip in flips))
        assert self.receive().result == 0
        yield
        self.send(_FLIP)
        assert self.receive().result == 0


@dataclass
class Session:
    client: Client
    service: wire.Wire
    number: int

    def close(self) -> None:
        self.client.send(_CLOSE, self.number)
        self.client.receive()

    def block(self, name: str, /, **values) -> bytes:
        operation = self.service.operation(name)
        block = bytearray(operation.size)
        for key, given in values.items():
            data = given.to_bytes(wire.WORD, "little") if isinstance(given, int) else given
            offset = operation.value(key).offset
            block[offset : offset + len(data)] = data
        return bytes(block)

    def begin(self, name: str, /, **values):
        """Start a call, and return a function that waits for its reply."""
        operation = self.service.operation(name)
        [command] = operation.commands
        slot = (MEMREF_INOUT, 0, operation.size)
        block = self.block(name, **values)
        self.client.send(_INVOKE, self.number, command.id, block, operation.size, [slot])
        return lambda: self.client.receive(operation.size, operation)

    def call(self, name: str, /, **values) -> Reply:
        return self.begin(name, **values)()

    def invoke(self, command: int, slots: list[Slot], data=b"", wanted=0) -> Reply:
        self.client.send(_INVOKE, self.number, command, data, wanted, slots)
        return self.client.receive(wanted)

    def invoke_all(self, calls: list[tuple[int, list[Slot]]]) -> list[Reply]:
        """Many calls on the block as it stands, without waiting between them."""
        for command, slots in calls:
            self.client.send(_INVOKE, self.number, command, slots=slots)
        return [self.client.receive() for _ in calls]

    def release(self, handle: int) -> None:
        assert self.call("split_close", handle=handle).succeeded
