"""Edits the statements of one copy of a function, keeping their comments and layout."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from partitioner.base.source import Range
from partitioner.model.analysis import Note
from partitioner.model.interface import Side
from partitioner.model.program import Function, Statement, Variable
from partitioner.rewrite import zero
from partitioner.rewrite.edits import Edit, Excerpt, Replace, Text, parts
from partitioner.rewrite.index import Index
from partitioner.rewrite.outline import Outline

Line = tuple[str | Excerpt, ...]

_REST_OF_LINE = re.compile(r"[ \t]*(?=\r?\n)")
_BLANK_LINES = re.compile(r"([ \t]*\r?\n)*(?=\r?\n)")


class Standing:
    """Edits that hold in a function and in its copies: zeroed locals, and declassifications."""

    def __init__(self, index: Index, zeroed: list[Note], declassifying: list[Edit]) -> None:
        self._zeroing = [
            replace(each, everywhere=False) for each in zero.zero_locals(index, zeroed)
        ]
        self._declassifying = declassifying
        self._zeroed = {(each.location.file, each.location.line, each.text) for each in zeroed}

    def is_zeroed(self, variable: Variable) -> bool:
        return (variable.location.file, variable.location.line, variable.name) in self._zeroed

    def edits(self, side: Side) -> list[Edit]:
        return [*self._zeroing, *(self._declassifying if side == "ta" else [])]

    def inside(self, where: Range, side: Side) -> list[Replace]:
        return [e for e in self.edits(side) if isinstance(e, Replace) and where.holds(e.range)]


class Body:
    """The edits of a function's body. Those made later enclose those made earlier."""

    def __init__(self, function: Function, outline: Outline, edits: Iterable[Replace]) -> None:
        assert function.body
        self.range = where = function.body
        self.source = outline.text
        self._outline = outline
        self._top = function.statements
        self._parents = {child.index: each for each in function.walk() for child in each.children}
        self._edits = list(edits)
        first = re.search(r"^([ \t]+)\S", self.source[where.start : where.end], re.MULTILINE)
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

    def put_lines(self, statement: Statement, where: Range, lines: list[Line]) -> None:
        """Replaces a statement, or a run that begins with it, by several lines."""
        indent = self._indent(statement)
        start = len(self.source[: where.start].rstrip(" \t"))
        opening = indent if self.source[start - 1] == "\n" else self.source[start : where.start]
        parent = self._parents.get(statement.index)
        if parent and parent.kind == "if":
            indent = self._indent(parent)
            lines = [("{",), *self.indented(lines), ("}",)]
            head = self.source[:start].rstrip()
            if not self._ends_its_line(len(head)):
                start, opening = len(head), " "
        pieces = [piece for line in lines for piece in (f"\n{indent}", *line)]
        self.put(Range(where.file, start, where.end), [opening, *pieces[1:]])

    def indented(self, lines: Iterable[Line]) -> list[Line]:
        return [(self.step, *line) for line in lines]

    def deeper(self, where: Range) -> Excerpt:
        """Like `take`, with each line after the first indented once more."""
        text = self.source[where.start : where.end]
        lines = self._outline.directives_in(where.start, where.end)
        if not any(line.name.startswith(("if", "el", "endif")) for line in lines):
            for match in re.finditer(r"(?<![\\\r])\r?\n(?=[ \t]*\S)", text):
                at = Range(where.file, where.start + match.end(), where.start + match.end())
                if not any(e.range.start < at.start < e.range.end for e in self._edits):
                    self._edits.insert(0, Replace(at, (self.step,)))
        return self.take(where)

    def drop(self, dropped: set[int]) -> None:
        """Removes top-level statements with the comments before and beside them."""
        start = self._line_end(self.range.start + 1)
        is_first = True
        for position, statement in enumerate(self._top):
            end = self._line_end(statement.extent.end)
            blank = _BLANK_LINES.match(self.source, start)
            gap = Range(self.range.file, start, blank.end() if blank else start)
            if statement.index in dropped:
                following = self._top[position + 1 :]
                # The blank line that opens a paragraph stays while any of the paragraph does.
                keeps_gap = not is_first and self._continues(end, following, dropped)
                self.put(Range(gap.file, gap.end if keeps_gap else start, end), "")
            elif is_first and position and gap.start < gap.end:
                self.put(gap, "")
            is_first = is_first and statement.index in dropped
            start = end

    def prepend(self, lines: list[str]) -> None:
        at = self._line_end(self.range.start + 1)
        text = "".join(f"\n{self.step}{line}" for line in lines) + "\n"
        self._edits.insert(0, Replace(Range(self.range.file, at, at), (text,)))

    def append(self, line: str) -> None:
        at = len(self.source[: self.range.end - 1].rstrip(" \t"))
        opening = "" if self.source[at - 1] == "\n" else "\n"
        self.put(Range(self.range.file, at, at), f"{opening}{self.step}{line}\n")

    def span(self, statements: list[Statement]) -> Range:
        """Consecutive statements, with the pragma before them and the comment beside them."""
        first, start = statements[0], statements[0].extent.start
        parent = self._parents.get(first.index)
        around, outer = (parent.children, parent.extent) if parent else (self._top, self.range)
        gap = max([outer.start, *(each.extent.end for each in around if each.index < first.index)])
        outline = self._outline
        pragmas = [
            line.start for line in outline.directives_in(gap, start) if line.name == "pragma"
        ]
        between = range(outline.token_from(gap), outline.token_from(start))
        pragmas += [outline.tokens[i][0] for i in between if outline.word(i) == "_Pragma"]
        start = min([start, *pragmas])
        return Range(outer.file, start, self._line_end(statements[-1].extent.end))

    def _indent(self, statement: Statement) -> str:
        line = self.source.rfind("\n", 0, statement.extent.start) + 1
        before = self.source[line : statement.extent.start]
        return before[: len(before) - len(before.lstrip(" \t"))] or self.step

    def _continues(self, start: int, following: list[Statement], dropped: set[int]) -> bool:
        """Whether a statement is kept before the next blank line."""
        for statement in following:
            blank = _BLANK_LINES.match(self.source, start)
            if blank and blank.end() > start:
                return False
            if statement.index not in dropped:
                return True
            start = self._line_end(statement.extent.end)
        return False

    def _line_end(self, offset: int) -> int:
        """Skips a comment that ends the line."""
        end = self._outline.end_of_line(offset)
        rest = _REST_OF_LINE.match(self.source, end)
        return rest.end() if rest and "\n" not in self.source[offset:end] else offset

    def _ends_its_line(self, end: int) -> bool:
        """Whether what ends here is a directive or a `//` comment, which nothing may follow."""
        comments = self._outline.comments_in(self.source.rfind("\n", 0, end) + 1, end)
        in_comment = any(self.source.startswith("//", start) for start, _ in comments)
        return in_comment or self._outline.is_in_directive(end - 1)

    @staticmethod
    def _is_inside(edit: Range, where: Range) -> bool:
        # An insertion at the very start belongs to what comes before.
        return where.holds(edit) and edit.end > where.start
