"""Emitted text that knows which source line each part of it comes from."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from partitioner.base import lexer

# Stands where text was removed, until the lines that this emptied are gone. It is not Latin-1.
GAP = "\ue000"


class Fragment(NamedTuple):
    text: str
    line: int = 0  # where it starts in the source, or which line it edits; 0 if it has none
    is_copied: bool = False


class Rendered(NamedTuple):
    text: str
    lines: list[tuple[int, ...]]  # as in Half.lines


def assemble(fragments: Iterable[Fragment]) -> Rendered:
    """Joins them, less the lines that were emptied and any second blank line."""
    lines: list[str] = []
    origins: list[tuple[int, ...]] = []
    for line, origin in _lines(fragments):
        continues = bool(lines) and lines[-1].endswith("\\")
        if GAP in line:
            line = line.replace(GAP, "").rstrip(" \t\r")
            if not line and not continues:
                continue
        if line.strip(" \t\f") or (lines and lines[-1]):
            lines.append(line if line.strip(" \t\f") else "")
            origins.append(origin)
    text = "\n".join(lines).rstrip("\n") + "\n"
    return Rendered(lexer.from_latin(text), origins[: text.count("\n")] or [()])


def _lines(fragments: Iterable[Fragment]) -> Iterator[tuple[str, tuple[int, ...]]]:
    line = ""
    copied: list[int] = []
    edited: list[int] = []
    for fragment in [*fragments, Fragment("\n")]:
        for count, part in enumerate(fragment.text.split("\n")):
            if count:
                yield line.removesuffix("\r"), tuple(dict.fromkeys(copied or edited))
                line, copied, edited = "", [], []
            line += part
            if not (fragment.line and part.strip(f" \t\f\r{GAP}")):
                continue
            if fragment.is_copied:
                copied.append(fragment.line + count)
            else:
                edited.append(fragment.line)
