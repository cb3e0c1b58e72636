"""Talks to a test program that includes requests.h, wherever it runs."""

import io
import struct
from collections.abc import Callable, Iterable

Request = tuple[str | bytes | int, ...]
Reply = tuple[int | bytes, ...]  # the status, then the outputs if it is zero


class Program:
    def __init__(self, run: Callable[[bytes], bytes]):
        self._run = run

    def ask(self, requests: Iterable[Request]) -> list[Reply]:
        encoded = [encode(request) for request in requests]
        output = io.BytesIO(self._run(b"".join(encoded)))
        replies = [_decode(output) for _ in encoded]
        assert output.read() == b""
        return replies


def encode(request: Request) -> bytes:
    fields = [_field(value) for value in request]
    return struct.pack("<I", len(fields)) + b"".join(struct.pack("<I", len(f)) + f for f in fields)


def _field(value: str | bytes | int) -> bytes:
    if isinstance(value, int):
        return struct.pack("<I", value)
    return value.encode() if isinstance(value, str) else value


def _decode(output: io.BytesIO) -> Reply:
    status, count = struct.unpack("<iI", output.read(8))
    fields = [output.read(struct.unpack("<I", output.read(4))[0]) for _ in range(count)]
    return (status,) if status else (0, *fields)
