"""Checks that the generated code makes at run time, in place of a proof."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from partitioner.base.source import Location, Range

HEADER = "split_bounds.h"
# Its functions. Each gives back its first argument, or ends the call.
AT_MOST, NOT_ZERO = "split_at_most", "split_not_zero"
FAILURE = "split_out_of_bounds"  # what they call to do so


class Wrapper(Struct, frozen=True):
    """Text around an operand."""

    operand: Range
    location: Location  # of the operand's start
    before: str
    after: str


class Guard(Struct, kw_only=True):
    location: Location
    functions: list[str]  # Function.id; several if a header's function compiles in several ways
    text: str  # of the expression
    wrappers: list[Wrapper]
    repeats_text: bool  # it spells an offset again, which a copy of the function might not rename


def insertions(guards: Iterable[Guard]) -> dict[Range, str]:
    """All that goes at each place, which is an empty range."""
    wrappers = dict.fromkeys(each for guard in guards for each in guard.wrappers)
    found: dict[Range, str] = defaultdict(str)
    for each in sorted(wrappers, key=lambda each: each.operand.end - each.operand.start):
        file, start, end = each.operand.file, each.operand.start, each.operand.end
        found[Range(file, start, start)] = each.before + found[Range(file, start, start)]
        found[Range(file, end, end)] += each.after
    return dict(sorted(found.items()))
