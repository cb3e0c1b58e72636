"""Places in source files, and the text there."""

import re
from bisect import bisect_right
from pathlib import Path

from msgspec import Struct

from partitioner.base import lexer


class Location(Struct, frozen=True, order=True):
    """A place in a file, outside any macro's expansion. `file` is absolute."""

    file: str
    line: int
    column: int = 0


class Range(Struct, frozen=True, order=True, array_like=True):
    """Bytes of a file as it is on disk, widened to whole macro expansions. `end` is exclusive."""

    file: str
    start: int
    end: int

    def holds(self, other: "Range") -> bool:
        return self.file == other.file and self.start <= other.start and other.end <= self.end


class Lines:
    """Numbers the lines of a file as a C compiler does."""

    def __init__(self, content: bytes) -> None:
        self._starts = [0, *(match.end() for match in re.finditer(rb"\r\n?|\n", content))]

    def at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def column(self, offset: int) -> int:
        return offset - self._starts[self.at(offset) - 1] + 1

    def of(self, where: Range) -> range:
        return range(self.at(where.start), self.at(where.end - 1) + 1)


def content(file: str | Path) -> bytes:
    """What ranges index."""
    return Path(file).read_bytes()


def spelling(where: Range) -> str:
    """C source on one line, without comments."""
    code = content(where.file)[where.start : where.end].decode("latin-1")
    code = re.sub(r"\\\r?\n", "", lexer.without_comments(code))
    return lexer.from_latin(re.sub(r"\s+", " ", code, flags=re.ASCII))


def text(file: str | Path) -> str:
    """A file to copy, without a byte order mark or CRLF. Bytes that are not UTF-8 pass through."""
    return content(file).decode("utf-8-sig", errors="surrogateescape").replace("\r\n", "\n")


def source_lines(file: str) -> list[str]:
    """A file's lines to show, numbered as a C compiler numbers them; none if it cannot be read."""
    try:
        data = content(file) if Path(file).is_file() else b""
    except (OSError, ValueError):
        return []
    return [line.decode("utf-8", errors="replace") for line in data.splitlines()]


def source_line(file: str, number: int) -> str | None:
    lines = source_lines(file)
    return lines[number - 1] if 0 < number <= len(lines) else None
