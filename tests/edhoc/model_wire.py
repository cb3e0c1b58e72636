"""EDHOC's encodings (RFC 9528, sections 3 and 6), for the model."""

import io

import cbor2

UNSPECIFIED, WRONG_SUITE, UNKNOWN_CREDENTIAL = 1, 2, 3


class Refused(Exception):
    """The model refuses a message. `message` is the EDHOC error message that says so."""

    def __init__(self, why: str, code: int = UNSPECIFIED, info=None):
        super().__init__(why)
        self.code = code
        self.message = sequence(code, why if info is None else info)


class PeerError(Exception):
    """The peer sent an EDHOC error message."""

    def __init__(self, code: int, info):
        super().__init__(code, info)
        self.code, self.info = code, info


def sequence(*items) -> bytes:
    return b"".join(map(cbor2.dumps, items))


def _is_bare(identifier: bytes) -> bool:
    return len(identifier) == 1 and identifier[0] & 0xDF <= 0x17


def compact(identifier: bytes) -> bytes:
    """A connection identifier or kid, as it travels."""
    return identifier if _is_bare(identifier) else sequence(identifier)


def ead_item(label: int, value: bytes | None = None) -> bytes:
    return sequence(label) if value is None else sequence(label, value)


class Reader:
    """Takes the items of a CBOR sequence in turn, and only in their shortest encoding."""

    def __init__(self, data: bytes):
        self.rest = bytes(data)

    def item(self, *types):
        try:
            value = cbor2.load(io.BytesIO(self.rest))
            if type(value) not in types:
                raise Refused(f"unexpected {type(value).__name__}")
            encoded = sequence(value)
        except (cbor2.CBORError, EOFError, ValueError) as error:
            raise Refused("malformed CBOR") from error
        if not self.rest.startswith(encoded):
            raise Refused("the encoding is not deterministic")
        self.rest = self.rest[len(encoded) :]
        return value

    def string(self, size: int | None = None) -> bytes:
        value = self.item(bytes)
        if size is not None and len(value) != size:
            raise Refused(f"a byte string of {len(value)} bytes, not {size}")
        return value

    def identifier(self) -> bytes:
        if _is_bare(first := self.rest[:1]):
            self.rest = self.rest[1:]
            return first
        if _is_bare(value := self.string()):
            raise Refused("the identifier is not in its compact form")
        return value

    def suites(self) -> list[int]:
        value = self.item(int, list)
        if isinstance(value, int):
            return [value]
        if len(value) < 2 or any(type(suite) is not int for suite in value):
            raise Refused("malformed list of suites")
        return value

    def ead(self) -> bytes:
        """All that is left. The model knows no item, so it refuses any that is critical."""
        whole = self.rest
        while self.rest:
            if self.item(int) < 0:
                raise Refused("unknown critical EAD item")
            if self.rest and self.rest[0] >> 5 == 2:
                self.string()
        return whole

    def end(self) -> None:
        if self.rest:
            raise Refused("surplus items")


def raise_if_error(message: bytes) -> None:
    """After message_1, only an error message begins with an integer."""
    if message and message[0] >> 5 < 2:
        reader = Reader(message)
        raise PeerError(reader.item(int), reader.item(str, int, list, bool))
