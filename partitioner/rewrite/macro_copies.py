"""Gives one invocation its own copies of macros, in which chosen words are constants.

Nothing can be defined anew in the middle of an invocation, but each macro in it can be another.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from partitioner.base.source import Range
from partitioner.model.layout import Positional
from partitioner.model.program import Program
from partitioner.rewrite.edits import Excerpt, Replace
from partitioner.rewrite.outline import Outline


class _Impossible(Exception):
    pass


class MacroCopier:
    def __init__(self, program: Program, outlines: Mapping[str, Outline]) -> None:
        self._outlines = outlines
        self._numbers = itertools.count(1)
        self._readings = Counter(each.file for unit in program.units for each in unit.inclusions)

    def fix(self, where: Range, uses: Sequence[Positional]) -> list[Replace] | None:
        """The edits that give these uses, all of the invocation at `where`, their values."""
        outline = self._outlines[where.file]
        if outline.is_in_directive(where.start):
            return None
        definitions: list[str | Excerpt] = []
        try:
            edits = self._replace(uses, 0, definitions)
        except _Impossible:
            return None
        # In another reading of the file, the same name may be another macro.
        readings = Counter(path for path, _ in {(use.path, use.includers) for use in uses})
        if min(readings.values()) < self._readings[where.file]:
            return None
        if any(edit.range.file != where.file for edit in edits):
            return None
        return [Replace(where, (*definitions, f"\n{outline.indent_at(where.start)}")), *edits]

    def _replace(
        self, uses: Sequence[Positional], depth: int, definitions: list[str | Excerpt]
    ) -> list[Replace]:
        """Replaces the tokens at one depth of the paths, and adds the macros that this needs."""
        by_token: dict[Range | None, list[Positional]] = defaultdict(list)
        for use in uses:
            by_token[use.path[depth]].append(use)
        edits = []
        for token, through in by_token.items():
            if token is None:
                raise _Impossible
            if all(len(use.path) > depth + 1 for use in through):
                text = self._copy(self._replace(through, depth + 1, definitions), definitions)
            elif len({(use.path, use.value) for use in through}) > 1:
                raise _Impossible
            elif through[0].is_called:
                text = self._define("VALUE", f"() {through[0].value}", definitions)
            else:
                text = through[0].value
            edits.append(Replace(token, text))
        return edits

    def _copy(self, edits: list[Replace], definitions: list[str | Excerpt]) -> str:
        """Copies the macro whose body holds these edits, and gives the copy's name."""
        first = edits[0].range
        piece = self._outlines[first.file].directive_at(first.start)
        if piece is None or piece.kind != "define":
            raise _Impossible
        line = piece.directives[0]
        rest = Range(first.file, line.tokens[1][1], line.tokens[-1][1])
        # A macro's own name is not expanded in it, but it would be in a copy.
        if line.subject in line.words[2:] or not all(rest.holds(edit.range) for edit in edits):
            raise _Impossible
        return self._define(line.subject, Excerpt(rest, tuple(edits)), definitions)

    def _define(self, stem: str, rest: str | Excerpt, definitions: list[str | Excerpt]) -> str:
        name = f"SPLIT_COPY_{next(self._numbers)}_{stem}"
        definitions += [f"\n#undef {name}\n#define {name}", rest]
        return name
