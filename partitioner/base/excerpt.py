"""Shows a place in a file, with its line."""

import unicodedata

from partitioner.base.source import Location, source_line
from partitioner.base.wording import printable, shown

_WIDEST_LINE = 160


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


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )
