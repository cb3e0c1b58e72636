"""The EDHOC service from Python, through host.c, with parties that act like the model's."""

import enum
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tests.edhoc.model import CLASSICAL, SUITES_OF
from tests.support.requests import encode
from tests.support.services import ROOT

SPEC = Path("services/edhoc/edhoc.split")
P256, MLKEM512 = 2, 7
_CODES = (ROOT / SPEC).with_name("codes.h").read_text().partition("enum edhoc_status")[2]
Status = enum.IntEnum(
    "Status",
    {name: int(value) for name, value in re.findall(r"EDHOC_(\w+) = (\d+)", _CODES)}
    | {"NOT_FOUND": -101, "EXISTS": -102}
    | {"ARGUMENT": 1002, "HANDLE": 1003, "QUOTA": 1004, "DENIED": 1005},
)


class Failed(Exception):
    def __init__(self, status: int, details: bytes):
        self.status, self.details = Status(status), details
        super().__init__(self.status.name)


class Reply(NamedTuple):
    made: bytes
    data: bytes
    details: bytes


@dataclass
class Identity:
    handle: bytes
    credential: bytes


def key_type(method: int) -> int:
    return P256 if method == CLASSICAL else MLKEM512


def identifier(details: bytes, at: int) -> bytes:
    return details[at + 1 :][: details[at]]


class Service:
    """One session. `process` has `write(data)` and `read(size)`."""

    def __init__(self, process):
        self._process = process

    def call(self, *request) -> Reply:
        self._process.write(encode(request))
        status, count = struct.unpack("<iI", self._read(8))
        reply = Reply(*(self._read(*struct.unpack("<I", self._read(4))) for _ in range(count)))
        if status:
            raise Failed(status, reply.details)
        return reply

    def status(self, *request) -> int:
        try:
            self.call(*request)
        except Failed as failure:
            return failure.status
        return 0

    def _read(self, size: int) -> bytes:
        data = self._process.read(size) if size else b""
        assert len(data) == size, "the program has ended"
        return data

    def generate(self, method: int, kid: bytes, subject: bytes = b"") -> Identity:
        handle = self.call("generate_identity", key_type(method), kid, subject).made
        return Identity(handle, self.call("credential", handle).data)

    def adopt(self, identity) -> Identity:
        """Import an identity of the model's."""
        made = self.call("import_identity", identity.credential, identity.key.secret).made
        return Identity(made, identity.credential)

    def refusal(self, status: int, method: int) -> bytes:
        return self.call("refusal", status, key_type(method)).data


class Party:
    """One side of one handshake, in the TA. It is the Initiator if `start` is called."""

    def __init__(self, service, method, identity, *, connection_id, suites=None, peer_kid=b"",
                 framing_00=False, message_4=False):  # fmt: skip
        self.service, self.method, self.identity = service, method, identity
        self.connection_id, self.peer_kid = connection_id, peer_kid
        self.suites = suites or SUITES_OF[method][:1]
        self.options = framing_00 + 2 * message_4
        self.handle = self.keys = None
        self.done = False

    def start(self) -> bytes:
        suites = struct.pack(f"{len(self.suites)}b", *self.suites)
        arguments = self.method, suites, self.options, self.connection_id, self.peer_kid
        self.handle, message, _ = self.service.call("initiate", self.identity.handle, *arguments)
        return message

    def receive(self, message: bytes) -> bytes | None:
        own = self.identity.handle
        if self.handle is None:
            request = "respond", own, self.options, self.connection_id, message
            self.handle, answer, _ = self.service.call(*request)
            return answer
        self.done = False
        _, answer, progress = self.service.call("advance", self.handle, own, message)
        self.done = bool(progress[0])
        return answer or None

    def finish(self) -> None:
        if self.keys is None:
            handle, self.handle = self.handle, None
            self.keys, _, self.outcome = self.service.call("finish", handle or bytes(8))

    def has_keys(self) -> bool:
        """Asks the TA, whatever it said before, and frees all handles."""
        try:
            self.finish()
        except Failed:
            return False
        self.service.call("close_keys", self.keys)
        return True

    def export(self, label: int, context: bytes, size: int) -> bytes:
        self.finish()
        return self.service.call("export", self.keys, label, context, size).data

    def update(self, context: bytes) -> None:
        self.finish()
        self.service.call("update", self.keys, context)

    def oscore(self) -> dict[str, bytes]:
        return {
            "secret": self.export(0, b"", 16),
            "salt": self.export(1, b"", 8),
            "sender_id": identifier(self.outcome, 35),
            "recipient_id": identifier(self.outcome, 68),
        }

    def authenticated(self) -> bytes:
        self.finish()
        return identifier(self.outcome, 2)
