"""The host's end of the channel to guest/agent.c."""

import itertools
import socket
import struct
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum

from partitioner.base.errors import UsageError
from partitioner.board import crash

_HEADER = struct.Struct("<4I")
_CHUNK = 64 * 1024
_MOST_UNREAD = 16 * _CHUNK

Sink = Callable[[bytes], object]


class _Kind(IntEnum):
    READY = 0
    START = 1
    STDIN = 2
    KILL = 3
    STDOUT = 4
    STDERR = 5
    EXIT = 6
    FED = 7


class BoardError(UsageError):
    """The board did not boot, or stopped."""


class BoardTimeout(BoardError):
    """The board, or a command on it, took longer than it was given."""


@dataclass(frozen=True)
class Result:
    status: int  # 128 plus the signal's number, if one ended the command
    stdout: bytes
    stderr: bytes
    secure_console: str = ""  # what the secure world printed meanwhile

    @property
    def crash(self) -> str:
        """OP-TEE's report of a TA that died, or nothing."""
        return crash.report(self.secure_console)

    def check(self) -> bytes:
        """The output of a command that must have succeeded."""
        if self.status:
            said = (self.stdout[-2000:] + self.stderr[-2000:]).decode(errors="replace")
            raise BoardError(f"exit status {self.status} on the board\n{said}{self.crash}".strip())
        return self.stdout


class Channel:
    def __init__(self, connection: socket.socket, consoles: Callable[[], str]) -> None:
        self.changed = threading.Condition()
        self._connection = connection
        self._consoles = consoles
        self._sending = threading.Lock()
        self._jobs: dict[int, Process] = {}
        self._numbers = itertools.count(1)
        self._ready = self._closed = False
        self._sink_error: OSError | None = None
        threading.Thread(target=self._receive, daemon=True).start()

    def wait_for_boot(self, timeout: float | None) -> None:
        self.wait(lambda: self._ready, timeout, "the board")

    def wait(self, done: Callable[[], bool], timeout: float | None, what: str) -> None:
        with self.changed:
            self.changed.wait_for(lambda: done() or self._closed, timeout)
            if done():
                return
        if self._sink_error:
            raise self._sink_error
        if self._closed:
            raise BoardError(f"the board stopped\n{self._consoles()}")
        raise BoardTimeout(f"{what} did not answer within {timeout:g} s\n{self._consoles()}")

    def add(self, process: "Process") -> int:
        job = next(self._numbers)
        self._jobs[job] = process
        return job

    def send(self, kind: _Kind, job: int, value: int = 0, payload: bytes = b"") -> None:
        # Whoever waits for the answer learns that the board has stopped.
        with self._sending, suppress(OSError):
            self._connection.sendall(_HEADER.pack(kind, job, value, len(payload)) + payload)

    def _receive(self) -> None:
        with suppress(OSError), self._connection.makefile("rb") as stream:
            while len(header := stream.read(_HEADER.size)) == _HEADER.size:
                kind, job, value, size = _HEADER.unpack(header)
                payload = stream.read(size)
                if kind in (_Kind.STDOUT, _Kind.STDERR):
                    try:
                        self._jobs[job].sinks[kind](payload)
                    except OSError as error:
                        self._sink_error = error
                        break
                with self.changed:
                    if kind == _Kind.EXIT:
                        self._jobs.pop(job).status = value
                    elif kind == _Kind.FED:
                        self._jobs[job].read_so_far += value
                    self._ready = True
                    self.changed.notify_all()
        with self.changed:
            self._closed = True
            self.changed.notify_all()


class Process:
    """A shell command that runs in the guest. Output is kept, unless a sink takes it."""

    def __init__(
        self, channel: Channel, command: str, user: int, stdout: Sink | None, stderr: Sink | None
    ) -> None:
        self.status: int | None = None
        self.read_so_far = self._written = 0
        self.stdout = bytearray()
        self.stderr = bytearray()
        self.sinks = {
            _Kind.STDOUT: stdout or self.stdout.extend,
            _Kind.STDERR: stderr or self.stderr.extend,
        }
        self._name = f"`{command[:80]}`"
        self._channel = channel
        self._job = channel.add(self)
        channel.send(_Kind.START, self._job, user, command.encode(errors="surrogateescape"))

    def write(self, data: bytes) -> None:
        """As on a pipe, this waits while the command has much left to read."""
        for start in range(0, len(data), _CHUNK):
            with suppress(BoardError, OSError):  # `wait` reports it
                self._channel.wait(self._takes_input, None, self._name)
            chunk = data[start : start + _CHUNK]
            self._written += len(chunk)
            self._channel.send(_Kind.STDIN, self._job, payload=chunk)

    def _takes_input(self) -> bool:
        return self._written - self.read_so_far < _MOST_UNREAD or self.status is not None

    def close_stdin(self) -> None:
        self._channel.send(_Kind.STDIN, self._job)

    def kill(self) -> None:
        self._channel.send(_Kind.KILL, self._job)

    def read_line(self, timeout: float | None = 120) -> bytes:
        """Take a line from `stdout`. Once the command has ended, take whatever is left."""
        self._channel.wait(
            lambda: b"\n" in self.stdout or self.status is not None, timeout, self._name
        )
        return self._take(self.stdout.find(b"\n") + 1 or len(self.stdout))

    def read(self, size: int, timeout: float | None = 120) -> bytes:
        """Take `size` bytes from `stdout`, or fewer once the command has ended."""
        self._channel.wait(
            lambda: len(self.stdout) >= size or self.status is not None, timeout, self._name
        )
        return self._take(size)

    def _take(self, size: int) -> bytes:
        taken = bytes(self.stdout[:size])
        del self.stdout[: len(taken)]
        return taken

    def wait(self, timeout: float | None = 120) -> int:
        try:
            self._channel.wait(lambda: self.status is not None, timeout, self._name)
        except BoardTimeout:
            # A hung guest reads nothing, so the request must not hold us up.
            threading.Thread(target=self.kill, daemon=True).start()
            raise
        assert self.status is not None
        return self.status
