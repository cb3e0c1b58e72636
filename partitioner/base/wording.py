"""Puts names, counts and hints into words."""

import difflib
import os
from collections.abc import Iterable
from pathlib import Path

_TAB = "    "
_MOST_LISTED = 12


def printable(text: str) -> str:
    """Users' text must not drive the terminal."""
    text = text.replace("\t", _TAB).replace("\ufeff", "")
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def shown(file: str | Path) -> str:
    """A file's name for the terminal: relative to the working folder if that is no longer."""
    if not Path(file).is_absolute():
        return str(file)
    return min(os.path.relpath(file), str(file), key=lambda name: name.count("/"))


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


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
