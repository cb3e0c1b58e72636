"""Messages that point into a file, in the manner of rustc."""

import difflib
import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from partitioner.errors import UsageError
from partitioner.model.program import Location

_TAB = "    "
_WIDEST_LINE = 160
_MOST_LISTED = 12


class InputError(UsageError):
    """Bad input at a known place."""

    def __init__(self, location: Location, message: str, fix: str = "") -> None:
        self.location, self.message, self.fix = location, message, fix
        super().__init__(located(location, message, fix))


@dataclass(frozen=True)
class Caution:
    """A warning: it changes neither the output nor the exit status."""

    message: str
    location: Location | None = None
    fix: str = ""

    def __str__(self) -> str:
        return "warning: " + located(self.location, self.message, self.fix)


def with_excerpt(error: UsageError) -> UsageError:
    """Show the source line of a compiler's `file:line:column: message`."""
    match = re.fullmatch(r"(/[^\n]*?):(\d+):(\d+): ([^\n]*)\n?(.*)", str(error), re.DOTALL)
    if not match:
        return error
    fix = match[5]
    if not fix and match[4].endswith("file not found"):
        fix = "name the header's folder with -I or a spec's `include`, or `exclude` this source"
    return InputError(Location(match[1], int(match[2]), int(match[3])), match[4], fix)


def located(location: Location | None, message: str, fix: str = "") -> str:
    lines = [printable(message), *(excerpt(location) if location else [])]
    if fix:
        lines.append(f"{margin(location)} = help: {printable(fix)}")
    return "\n".join(lines)


def margin(location: Location | None) -> str:
    return " " * len(str(location.line if location else 0))


def excerpt(location: Location) -> list[str]:
    """The place, and its source line with the word at that column underlined."""
    pad = margin(location)
    lines = [f"{pad}--> {place(location)}"]
    text = source_line(location.file, location.line)
    if text is None:
        return lines
    # Columns count bytes, as Clang's do.
    before = text.encode()[: max(location.column - 1, 0)].decode(errors="ignore")
    after = text[len(before) :]
    if len(before) > _WIDEST_LINE // 2 and len(text) > _WIDEST_LINE:
        before = "..." + before[-_WIDEST_LINE // 2 :]
    if len(after) > _WIDEST_LINE:
        after = after[:_WIDEST_LINE] + "..."
    before, after = printable(before), printable(after)
    lines += [f"{pad} |", f"{location.line} | {before}{after}".rstrip()]
    if location.column:
        word = next((i for i, c in enumerate(after) if not (c.isalnum() or c == "_")), len(after))
        lines.append(f"{pad} | {' ' * _width(before)}{'^' * max(word, 1)}")
    return lines


def place(location: Location) -> str:
    column = f":{location.column}" if location.column else ""
    return printable(f"{shown(location.file)}:{location.line}{column}")


def shown(file: str | Path) -> str:
    """A file's name for the terminal: relative to the working folder if that is no longer."""
    if not Path(file).is_absolute():
        return str(file)
    return min(os.path.relpath(file), str(file), key=lambda name: name.count("/"))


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


def printable(text: str) -> str:
    """Users' text must not drive the terminal."""
    text = text.replace("\t", _TAB).replace("\ufeff", "")
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


def suggestion(word: str, known: Iterable[str]) -> str:
    """Help for a name that is not among the known ones."""
    names = sorted(set(known))
    close = (
        [name for name in names if name.lower() == word.lower()]
        or difflib.get_close_matches(word[:200], names, 1)
        or [name for name in names if name.endswith(f"_{word}")]
    )
    if close:
        return f"did you mean `{close[0]}`?"
    return f"expected {listed(names, 'or')}" if 0 < len(names) <= _MOST_LISTED else ""


def similar_file(path: Path, candidates: Iterable[Path]) -> str:
    """Help for a missing file. Sharing a folder and a suffix makes no two names alike."""
    by_stem = {candidate.stem: candidate for candidate in sorted(candidates, reverse=True)}
    close = difflib.get_close_matches(path.stem[:200], by_stem, 1, cutoff=0.7)
    return f"did you mean `{by_stem[close[0]]}`?" if close and by_stem[close[0]] != path else ""


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    *first, last = (f"`{name}`" for name in names)
    return f"{', '.join(first)} {conjunction} {last}" if first else last
