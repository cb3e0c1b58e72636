"""Cuts one file into the pieces that the slicer keeps or drops."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal

from partitioner.base import lexer
from partitioner.base.lexer import Directive, Span
from partitioner.base.source import Lines
from partitioner.model.layout import Item
from partitioner.rewrite import conditionals

Kind = Literal[
    "file", "declaration", "declarator", "assertion", "conditional",
    "define", "undef", "include", "pragma", "other",
]  # fmt: skip

_DIRECTIVE_KINDS: dict[str, Kind] = {
    "define": "define",
    "undef": "undef",
    "include": "include",
    "include_next": "include",
    "import": "include",
    "pragma": "pragma",
}


@dataclass(eq=False)
class Piece:
    kind: Kind
    file: str
    start: int
    end: int
    directives: list[Directive] = field(default_factory=list)
    declarators: list["Piece"] = field(default_factory=list)  # if a declaration has several
    parent: "Piece | None" = None  # the declaration around a declarator or a directive


class Outline:
    """A file as all its readings together saw it."""

    def __init__(
        self, file: str, text: str, readings: Sequence[Sequence[Span]], items: Sequence[Item]
    ) -> None:
        self.file = file
        self.text = text
        self.scan = lexer.scan(text)
        self.conditionals = conditionals.classify(self.scan, readings)
        self.dead = bytearray(len(text) + 1)
        for start, end in self.conditionals.dead:
            self.dead[start:end] = b"\1" * (end - start)
        self.tokens = [token for token in self.scan.tokens if not self.dead[token[0]]]

        self.whole = Piece("file", file, 0, len(text), self.conditionals.guard)
        self.declarations = self._declarations(items)
        self.varying = [
            Piece("conditional", file, chain[0].start, chain[-1].end, chain)
            for chain in self.conditionals.varying
        ]
        self.directives = self._directives()

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text.encode("latin-1"))

    def declaration_at(self, offset: int) -> Piece | None:
        return _piece_at(self.declarations, offset)

    def directive_at(self, offset: int) -> Piece | None:
        return _piece_at(self.directives, offset)

    def provider_at(self, offset: int) -> Piece | None:
        """What to keep for the sake of a name that is declared or defined at `offset`."""
        piece = self.directive_at(offset) or self.declaration_at(offset)
        if piece and piece.declarators:
            return _piece_at(piece.declarators, offset) or piece
        return piece

    def token_from(self, offset: int) -> int:
        return bisect_left(self.tokens, (offset, 0))

    def word(self, index: int) -> str:
        return self.text[slice(*self.tokens[index])] if index < len(self.tokens) else ""

    def is_in_directive(self, offset: int) -> bool:
        lines = self.scan.directives
        index = bisect_right(lines, offset, key=lambda line: line.start) - 1
        return index >= 0 and offset < lines[index].end

    def is_resolved(self, offset: int) -> bool:
        """Whether `offset` lies in a directive whose macros the emitted text no longer asks for."""
        if not self.is_in_directive(offset):
            return False
        piece = self.directive_at(offset)
        return piece is None or piece.kind == "other"

    def indent_at(self, offset: int) -> str:
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def comments_in(self, start: int, end: int) -> list[Span]:
        comments = self.scan.comments
        return comments[bisect_left(comments, (start, 0)) : bisect_left(comments, (end, 0))]

    def directives_in(self, start: int, end: int) -> list[Directive]:
        lines = self.scan.directives
        first, last = (bisect_left(lines, at, key=lambda line: line.start) for at in (start, end))
        return lines[first:last]

    def end_of_line(self, offset: int) -> int:
        """Steps over a comment that follows `offset` on its line."""
        comments = self.scan.comments
        for start, end in comments[bisect_left(comments, (offset, 0)) :][:1]:
            if not self.text[offset:start].strip(" \t"):
                return end
        return offset

    def separator_after(self, offset: int) -> tuple[int, str]:
        """The end of a declarator with its attributes, and the `,` or `;` that follows it."""
        depth = 0
        for index in range(self.token_from(offset), len(self.tokens)):
            word = self.word(index)
            if depth <= 0 and word in (",", ";"):
                return self.tokens[index - 1][1], word
            depth += (word in "([{") - (word in ")]}")
        return offset, ""

    def _declarations(self, items: Sequence[Item]) -> list[Piece]:
        groups: list[list[Item]] = []
        reach = -1
        for item in sorted(items, key=lambda item: item.start):
            if item.start >= reach:
                groups.append([])
            groups[-1].append(item)
            reach = max(reach, item.end)
        pieces: list[Piece] = []
        for index, group in enumerate(groups):
            limit = groups[index + 1][0].start if index + 1 < len(groups) else len(self.text)
            # Clang leaves attributes and empty macros out of a declaration's range.
            first = self.token_from(pieces[-1].end if pieces else 0)
            start = min([group[0].start] + [token[0] for token in self.tokens[first : first + 1]])
            piece = Piece(_kind_of(group), self.file, start, self._end_of(group, limit))
            piece.declarators = self._declarators(piece, group)
            pieces.append(piece)
        return pieces

    def _end_of(self, group: Sequence[Item], limit: int) -> int:
        last = max(group, key=lambda item: item.end)
        following = range(self.token_from(last.end), self.token_from(limit))
        if last.pragma and self.text[last.start : last.end] == "_Pragma" and len(following) > 2:
            return self.tokens[following[2]][1]
        if last.has_body or last.pragma:
            following = following[:1]
        return next((self.tokens[i][1] for i in following if self.word(i) == ";"), last.end)

    def _declarators(self, declaration: Piece, group: Sequence[Item]) -> list[Piece]:
        spans = sorted({item.declarator for item in group if item.declarator})
        made_by_macro = any(item.symbol and not item.declarator for item in group)
        if len(spans) < 2 or made_by_macro or self.text[declaration.end - 1] != ";":
            return []
        ends = []
        for (_, end), (start, _) in pairwise(spans):
            comma = self.token_from(start) - 1
            if start < end or self.word(comma) != ",":
                return []
            ends.append(self.tokens[comma][0])
        ends.append(declaration.end - 1)
        return [
            Piece("declarator", self.file, start, end, parent=declaration)
            for (start, _), end in zip(spans, ends, strict=True)
        ]

    def _directives(self) -> list[Piece]:
        chains = [*self.conditionals.varying, *self.conditionals.resolved]
        structural = {line for chain in chains for line in chain}
        structural.update(self.conditionals.guard[::2])
        pieces = []
        for line in self.scan.directives:
            if line in structural or self.dead[line.start]:
                continue
            kind = _DIRECTIVE_KINDS.get(line.name, "other")
            around = self.declaration_at(line.start) or self.declaration_at(line.end - 1)
            pieces.append(Piece(kind, self.file, line.start, line.end, [line], parent=around))
        return pieces


def _kind_of(group: Sequence[Item]) -> Kind:
    if any(item.symbol or item.names for item in group):
        return "declaration"
    return "pragma" if all(item.pragma for item in group) else "assertion"


def _piece_at(pieces: Sequence[Piece], offset: int) -> Piece | None:
    index = bisect_right(pieces, offset, key=lambda piece: piece.start) - 1
    return pieces[index] if index >= 0 and offset < pieces[index].end else None
