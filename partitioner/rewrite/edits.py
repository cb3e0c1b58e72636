"""Changes that the slicer applies while it emits a half.

What copied source text depends on is known to the slicer. New text names the functions and
globals that it needs in `references`; the types and macros that it spells are found by name.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from partitioner.base.source import Range


@dataclass(frozen=True)
class Excerpt:
    """Source text, with #if resolved and annotations stripped.

    Its own `edits` apply to it, and so do the half's edits that are marked `everywhere`.
    """

    range: Range
    edits: Sequence["Replace"] = ()


Text = str | Sequence[str | Excerpt]


@dataclass(frozen=True)
class Replace:
    """Puts `text` in the place of a range, whose needs lapse. An empty range inserts."""

    range: Range
    text: Text
    references: Sequence[str] = ()  # ids of functions, globals and additions
    everywhere: bool = False  # also in each excerpt that holds the range and does not replace it


@dataclass(frozen=True)
class Addition:
    """New text at file scope, emitted if `id` is a root or something emitted references it.

    It stands next to the definition of the function `beside`, which need not be emitted.
    Additions at one place keep their order. Several may share an id.
    """

    id: str
    beside: str
    text: Text
    references: Sequence[str] = ()
    before: bool = False
    # Otherwise, a unit that reads this text as another function does not get it.
    in_every_reading: bool = False


Edit = Replace | Addition


def insert(file: str, offset: int, text: Text, references: Sequence[str] = ()) -> Replace:
    return Replace(Range(file, offset, offset), text, references)


def parts(text: Text) -> Sequence[str | Excerpt]:
    return [text] if isinstance(text, str) else text
