"""Edits the statements of one copy of a function, keeping their comments and layout."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from partitioner.model.analysis import Note
from partitioner.model.interface import Side
from partitioner.model.program import Program, Range
from partitioner.placement.syntax import Syntax
from partitioner.placement.tree import Node
from partitioner.rewrite import zero
from partitioner.rewrite.edits import Edit, Excerpt, Replace, Text, parts

Line = tuple[str | Excerpt, ...]

_REST_OF_LINE = re.compile(r"[ \t]*(/\*((?!\*/).)*\*/[ \t]*|//[^\r\n]*)?(?=\r?\n)")
_BLANK_LINES = re.compile(r"([ \t]*\r?\n)*(?=\r?\n)")


class Standing:
    """Edits that hold in a function and in its copies: zeroed locals, and declassifications."""

    def __init__(self, program: Program, zeroed: list[Note], declassifying: list[Edit]) -> None:
        self._zeroing = [
            replace(each, everywhere=False) for each in zero.zero_locals(program, zeroed)
        ]
        self._declassifying = declassifying

    def edits(self, side: Side) -> list[Edit]:
        return [*self._zeroing, *(self._declassifying if side == "ta" else [])]

    def inside(self, where: Range, side: Side) -> list[Replace]:
        return [e for e in self.edits(side) if isinstance(e, Replace) and where.holds(e.range)]


class Body:
    """The edits of a function's body. Those made later enclose those made earlier."""

    def __init__(self, where: Range, syntax: Syntax, edits: Iterable[Replace]) -> None:
        self.range = where
        self._source = syntax.file(where.file)
        self._edits = list(edits)
        first = re.search(r"^([ \t]+)\S", self._source[where.start : where.end], re.MULTILINE)
        self.step = first[1] if first else "\t"  # one level of indentation

    def excerpt(self) -> Excerpt:
        return self.take(self.range)

    def take(self, where: Range) -> Excerpt:
        """The text of a range, which now owns the edits inside it."""
        inner = [edit for edit in self._edits if self._is_inside(edit.range, where)]
        self._edits = [edit for edit in self._edits if not self._is_inside(edit.range, where)]
        return Excerpt(where, tuple(sorted(inner, key=lambda edit: edit.range)))

    def put(self, where: Range, text: Text, references: Sequence[str] = ()) -> None:
        """Replaces a range, and with it any edits inside."""
        if where.start < where.end:
            self.take(where)
        self._edits.append(Replace(where, tuple(parts(text)), tuple(references)))

    def put_lines(self, node: Node, where: Range, lines: list[Line]) -> None:
        """Replaces a statement, or a run that begins with it, by several lines."""
        indent = self._indent(node)
        start = len(self._source[: where.start].rstrip(" \t"))
        opening = indent if self._source[start - 1] == "\n" else self._source[start : where.start]
        if node.is_arm and node.parent:
            indent = self._indent(node.parent)
            lines = [("{",), *self.indented(lines), ("}",)]
            head = self._source[:start].rstrip()
            last_line = head[head.rfind("\n") + 1 :]
            if not re.search(r"//|#", last_line):
                start, opening = len(head), " "
        pieces = [piece for line in lines for piece in (f"\n{indent}", *line)]
        self.put(Range(where.file, start, where.end), [opening, *pieces[1:]])

    def indented(self, lines: Iterable[Line]) -> list[Line]:
        return [(self.step, *line) for line in lines]

    def deeper(self, where: Range) -> Excerpt:
        """Like `take`, with each line after the first indented once more."""
        text = self._source[where.start : where.end]
        if not re.search(r"#\s*(if|el|endif)", text):
            for match in re.finditer(r"(?<![\\\r])\r?\n(?=[ \t]*\S)", text):
                at = Range(where.file, where.start + match.end(), where.start + match.end())
                if not any(e.range.start < at.start < e.range.end for e in self._edits):
                    self._edits.insert(0, Replace(at, (self.step,)))
        return self.take(where)

    def drop(self, nodes: list[Node], dropped: set[Node]) -> None:
        """Removes top-level statements with the comments before and beside them."""
        start = self._line_end(self.range.start + 1)
        is_first = True
        for position, node in enumerate(nodes):
            end = self._line_end(node.range.end)
            blank = _BLANK_LINES.match(self._source, start)
            gap = Range(self.range.file, start, blank.end() if blank else start)
            if node in dropped:
                following = nodes[position + 1 :]
                # The blank line that opens a paragraph stays while any of the paragraph does.
                keeps_gap = not is_first and self._continues(end, following, dropped)
                self.put(Range(gap.file, gap.end if keeps_gap else start, end), "")
            elif is_first and position and gap.start < gap.end:
                self.put(gap, "")
            is_first = is_first and node in dropped
            start = end

    def prepend(self, lines: list[str]) -> None:
        at = self._line_end(self.range.start + 1)
        text = "".join(f"\n{self.step}{line}" for line in lines) + "\n"
        self._edits.insert(0, Replace(Range(self.range.file, at, at), (text,)))

    def append(self, line: str) -> None:
        at = len(self._source[: self.range.end - 1].rstrip(" \t"))
        opening = "" if self._source[at - 1] == "\n" else "\n"
        self.put(Range(self.range.file, at, at), f"{opening}{self.step}{line}\n")

    def span(self, nodes: list[Node]) -> Range:
        """Consecutive statements, with the pragma before them and the comment beside them."""
        first, start = nodes[0], nodes[0].range.start
        around = first.parent.children if first.parent else first.frame.body
        outer = first.parent.range if first.parent else self.range
        gap = max([outer.start, *(each.range.end for each in around if each.index < first.index)])
        if pragma := re.search(r"#[ \t]*pragma|_Pragma", self._source[gap:start]):
            start = gap + pragma.start()
        return Range(outer.file, start, self._line_end(nodes[-1].range.end))

    def _indent(self, node: Node) -> str:
        line = self._source.rfind("\n", 0, node.range.start) + 1
        before = self._source[line : node.range.start]
        return before[: len(before) - len(before.lstrip(" \t"))] or self.step

    def _continues(self, start: int, following: list[Node], dropped: set[Node]) -> bool:
        """Whether a statement is kept before the next blank line."""
        for node in following:
            blank = _BLANK_LINES.match(self._source, start)
            if blank and blank.end() > start:
                return False
            if node not in dropped:
                return True
            start = self._line_end(node.range.end)
        return False

    def _line_end(self, offset: int) -> int:
        """Skips a comment that ends the line."""
        rest = _REST_OF_LINE.match(self._source, offset)
        return rest.end() if rest else offset

    @staticmethod
    def _is_inside(edit: Range, where: Range) -> bool:
        # An insertion at the very start belongs to what comes before.
        return where.holds(edit) and edit.end > where.start
