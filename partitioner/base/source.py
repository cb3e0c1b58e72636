"""Places in source files, and the text there."""

from pathlib import Path

from msgspec import Struct


class Location(Struct, frozen=True, order=True):
    """A place in a file, outside any macro's expansion. `file` is absolute."""

    file: str
    line: int
    column: int = 0


def source_lines(file: str) -> list[str]:
    """A file's lines, numbered as a C compiler numbers them; none if it cannot be read."""
    try:
        data = Path(file).read_bytes() if Path(file).is_file() else b""
    except (OSError, ValueError):
        return []
    return [line.decode("utf-8", errors="replace") for line in data.splitlines()]


def source_line(file: str, number: int) -> str | None:
    lines = source_lines(file)
    return lines[number - 1] if 0 < number <= len(lines) else None
