"""Takes out what would let a half's compiler drop or move code that the analysis relies on.

`pure` and `const` always go. `restrict` stays only on a parameter of a function whose calls the
analysis has seen to keep it.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from partitioner.base.errors import InputError
from partitioner.base.source import Range
from partitioner.model.program import Program
from partitioner.rewrite.edits import Replace
from partitioner.rewrite.outline import Outline
from partitioner.rewrite.positionals import Unfixable

_LITERAL_OR_RESTRICT = re.compile(
    r"""(?P<literal>"(\\.|[^"\\])*"|'(\\.|[^'\\])*')|(?<=\W)(restrict|__restrict(__)?)\b"""
)


@dataclass(frozen=True, kw_only=True)
class _Stuck(Unfixable):
    def error(self) -> InputError:
        use = self.positional
        message = "this macro gives `pure`, `const` or `restrict`, and cannot be changed"
        return InputError(use.location, message, "drop the macro here, or write out its text")


def edits(
    program: Program, outlines: Mapping[str, Outline], unaliased: Collection[str]
) -> Iterator[Replace]:
    heads: dict[Range, bool] = {}
    for each in program.functions:
        if each.range and each.body:
            head = Range(each.range.file, each.range.start, each.body.start)
            heads[head] = heads.get(head, True) and each.id in unaliased
    kept = [head for head, is_kept in heads.items() if is_kept]
    uses = {use.token or use.expansion: use for unit in program.units for use in unit.promises}
    for where, use in uses.items():
        outline = outlines[where.file]
        following = outline.token_from(where.end)
        if not use.token:
            yield _Stuck(where, "", positional=use)
        elif use.value or not any(head.holds(where) for head in kept):
            yield Replace(where, use.value)
        # One on an inner pointer is part of the function's type, so it goes as in the prototypes.
        elif "*" in (outline.word(following), outline.word(following + 1)):
            yield Replace(where, "")


def in_define(text: str) -> str:
    """The name and the value of a `-D` flag, without `restrict` in the value."""
    return _LITERAL_OR_RESTRICT.sub(lambda found: found["literal"] or "", text)
