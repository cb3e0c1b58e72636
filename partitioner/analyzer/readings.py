"""Keeps what Clang made of some sources, for as long as every path that it looked up is the same.

Paths that it did not find count too, so a new header that hides another is noticed.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from partitioner.analyzer import native
from partitioner.base import cache, files
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.model.program import Compiler

SECONDS_WORTH_KEEPING = 0.5
# A file that changed this close to the reading may have changed during it, by a coarse clock.
SECONDS_TO_SETTLE = 2.0

_CLANG_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "SOURCE_DATE_EPOCH")
_FILE = "reading.msgpack"


class Reading(msgspec.Struct):
    answer: str
    bitcode: bytes
    looked_up: list[str] | None  # a folder that was listed ends in a slash


class _Kept(msgspec.Struct):
    reading: Reading
    states: str


def reused(request: object, builder: Compiler | None, read: Callable[[], Reading]) -> Reading:
    """The kept reading for this request, or else a new one."""
    settings = [os.environ.get(name, "") for name in _CLANG_VARIABLES]
    key = digest(native.tool("frontend"), repr(request), repr(builder), str(Path.cwd()), *settings)
    parent = cache.root() / "readings"
    with suppress(OSError, msgspec.DecodeError):
        folder = parent / f"reading-{key}"
        kept = msgspec.msgpack.decode((folder / _FILE).read_bytes(), type=_Kept)
        if _states(kept.reading.looked_up or []) == kept.states:
            os.utime(folder)
            return kept.reading

    started = time.time()
    reading = read()
    if reading.looked_up is None or time.time() - started < SECONDS_WORTH_KEEPING:
        return reading
    # It answers `__has_builtin`.
    reading.looked_up += [builder.program] if builder else []
    # Reading needs no cache, so one that cannot be written is no error.
    with suppress(OSError, UsageError):
        kept = _Kept(reading, _states(reading.looked_up))
        found = [path for path in map(Path, reading.looked_up) if path.is_file()]
        if all(path.stat().st_ctime < started - SECONDS_TO_SETTLE for path in found):
            folder = cache.latest(parent, "reading", key, lambda _: None)
            files.write(folder / _FILE, msgspec.msgpack.encode(kept))
    return reading


def _states(names: list[str]) -> str:
    return digest(*map(_state, names))


def _state(name: str) -> str:
    path = Path(name)
    if path.is_file():
        return digest(str(path.resolve()), path)
    if path.is_dir():
        listed = sorted(map(str, path.iterdir())) if name.endswith("/") else []
        return digest(str(path.resolve()), "/", *listed)
    return ""
