"""Writes the text of the files that a selection keeps."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from partitioner.base import lexer
from partitioner.base.errors import UsageError
from partitioner.base.source import Range
from partitioner.rewrite import promises, pruning
from partitioner.rewrite.edits import Excerpt, Replace, insert, parts
from partitioner.rewrite.index import UnitIndex
from partitioner.rewrite.outline import Outline, Piece
from partitioner.rewrite.positionals import Unfixable, needed
from partitioner.rewrite.selection import Selection, applicable
from partitioner.rewrite.text import GAP, Fragment, Rendered, assemble

_RUNS = re.compile(rb"\x00+|\x01+|\x02+")
_SPLIT_H = '#include "split.h"'
_UNUSED_WARNINGS = ("unused-function", "unused-variable", "unused-const-variable")


class Renderer:
    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._index = selection.index
        self._kept = selection.kept
        self._masks: dict[str, bytearray] = {}

    def file(self, file: str, prologue: str = "") -> Rendered:
        outline = self._index.outlines[file]
        mask = self._code_mask(file)
        if file not in self._selection.whole_files:
            mask = pruning.file_mask(outline, self._kept, mask)
        edits = [
            *self._prologue(outline, prologue),
            *self._additions(outline),
            *self._excuses(outline),
            *self._directive_edits(outline),
        ]
        changes = [*self._selection.replacements[file], *self._realignments(outline)]
        edits += [edit for edit in changes if self._is_live(outline, edit)]
        edits += needed(self._positionals(file, mask), edits)
        whole = Range(file, 0, len(outline.text))
        return assemble(self._copy(whole, applicable(edits, whole), mask))

    def prologue(self, unit: UnitIndex, path: str) -> str:
        """What the command line said, for the top of the file at `path`."""
        needed = {define.text for define in self._selection.units[unit]}
        lines = [f"#define {promises.in_define(text)}" for text in sorted(needed)]
        # The analysis relies on each `assert` that it saw, whatever the build defines.
        kept = (
            each for piece in unit.includes.keys() & self._kept for each in unit.includes[piece]
        )
        if any(each.name == "assert.h" for each in kept):
            lines.insert(0, "#undef NDEBUG")
        if any(unit in self._only_for(piece) for piece in self._selection.additions):
            lines.append(f"#define {self._flag(unit)}")
        forced = [each.file for each in unit.unit.inclusions[1:] if each.parent is None]
        lines += [
            self.include(file, path)
            for file in forced
            if self._index.outlines[file].whole in self._kept
        ]
        return "".join(line + "\n" for line in lines)

    def include(self, file: str, path: str) -> str:
        """The directive with which the emitted file at `path` reaches a source file."""
        if file in self._index.split_h:
            return _SPLIT_H
        relative = posixpath.relpath("/" + self._index.paths[file], "/" + posixpath.dirname(path))
        return f'#include "{relative}"'

    def _code_mask(self, file: str) -> bytearray:
        if file not in self._masks:
            outline = self._index.outlines[file]
            self._masks[file] = pruning.code_mask(outline, self._kept, self._index.annotations)
        return self._masks[file]

    def _realignments(self, outline: Outline) -> Iterator[Replace]:
        for span, indent in pruning.realignments(outline, self._code_mask(outline.file)):
            yield Replace(Range(outline.file, *span), indent)

    def _is_live(self, outline: Outline, edit: Replace) -> bool:
        start = edit.range.start
        piece = outline.declaration_at(start) or outline.declaration_at(start - 1)
        return piece in self._kept or outline.file in self._selection.whole_files

    def _positionals(self, file: str, mask: bytearray) -> list[Replace]:
        edits = self._index.positionals.get(file, [])
        return [edit for edit in edits if mask[edit.range.start] == pruning.KEEP]

    def _copy(self, source: Range, edits: Sequence[Replace], mask: bytearray) -> Iterator[Fragment]:
        outline = self._index.outlines[source.file]
        at = source.start
        for edit in edits:
            if isinstance(edit, Unfixable):
                raise edit.error()
            yield from _masked(outline, mask, at, edit.range.start)
            for part in parts(edit.text):
                if isinstance(part, Excerpt):
                    yield from self._excerpt(part)
                else:
                    yield Fragment(lexer.to_latin(part), _edited_line(outline, edit.range))
            at = edit.range.end
            # A macro outlives the statements among which it is defined.
            for piece in outline.directives:
                inside = edit.range.start < piece.start and piece.end < at
                if inside and piece in self._kept and piece.kind in ("define", "undef"):
                    macro = Excerpt(Range(piece.file, piece.start, piece.end))
                    yield from (Fragment("\n"), *self._excerpt(macro), Fragment("\n"))
            if not edit.text:
                yield Fragment(GAP)
        yield from _masked(outline, mask, at, source.end)

    def _excerpt(self, excerpt: Excerpt) -> Iterator[Fragment]:
        file = excerpt.range.file
        outline, mask = self._index.outlines[file], self._code_mask(file)
        edits = [*self._selection.edits_in(excerpt), *self._directive_edits(outline)]
        edits += needed(self._positionals(file, mask), edits)
        return self._copy(excerpt.range, applicable(edits, excerpt.range), mask)

    def _directive_edits(self, outline: Outline) -> Iterator[Replace]:
        for piece in outline.directives:
            line = piece.directives[0]
            if piece.kind == "include" and piece in self._kept:
                wanted = self._include_line(piece)
                if lexer.words(wanted)[1:] != line.words:
                    yield Replace(Range(piece.file, line.start, line.tokens[-1][1]), wanted)
            elif line.words[:2] == ["pragma", "clang"] and (piece.parent or piece) in self._kept:
                yield insert(piece.file, piece.start, "#ifdef __clang__\n")
                yield insert(piece.file, piece.end, "\n#endif")

    def _include_line(self, piece: Piece) -> str:
        """Sources are named by relative paths, so that a half needs no -I."""
        units = [unit for unit in self._selection.units if piece in unit.includes]
        path = self._index.paths[piece.file]
        lines = {
            self.include(each.file, path) if each.file else f"#include <{each.name}>"
            for unit in units or self._index.units
            for each in unit.includes.get(piece, [])
        }
        if len(lines) != 1:
            line = self._index.outlines[piece.file].lines.at(piece.start)
            raise UsageError(
                f"{piece.file}:{line}: this #include finds different files at different times, "
                "which is not supported: name each of them under an #if"
            )
        return lines.pop()

    def _prologue(self, outline: Outline, prologue: str) -> Iterator[Replace]:
        top = pruning.opening_comment_end(outline)
        if prologue:
            yield insert(outline.file, top, f"\n\n{prologue}\n")
        for header, needed_at in sorted(self._selection.needs_header[outline.file].items()):
            yield from self._new_include(outline, f'#include "{header}"', needed_at)

    def _new_include(self, outline: Outline, line: str, needed_at: int) -> Iterator[Replace]:
        earlier = [
            piece
            for piece in outline.directives
            if piece.kind == "include" and piece in self._kept and not piece.parent
            if piece.end < needed_at
            if not any(each.start < piece.start < each.end for each in outline.varying)
        ]
        if not earlier:
            yield insert(outline.file, pruning.opening_comment_end(outline), f"\n\n{line}\n\n")
        elif all(self._include_line(piece) != line for piece in earlier):
            yield insert(outline.file, earlier[-1].end, f"\n{line}")

    def _additions(self, outline: Outline) -> Iterator[Replace]:
        for piece, addition in self._selection.additions.items():
            if piece.file != outline.file or piece not in self._kept:
                continue
            text = parts(addition.text)
            if readers := self._only_for(piece):
                test = " || ".join(f"defined({self._flag(unit)})" for unit in readers)
                text = [f"#if {test}\n", *text, "\n#endif"]
            if addition.before:
                start = pruning.comments_above(outline, piece.start)
                start = max(start, pruning.opening_comment_end(outline))
                yield insert(piece.file, start, ["\n", *text, "\n\n"])
            else:
                yield insert(piece.file, outline.end_of_line(piece.end), ["\n\n", *text, "\n"])

    def _only_for(self, piece: Piece) -> list[UnitIndex]:
        """The units that get an addition, unless all that read its file do."""
        addition = self._selection.additions[piece]
        if addition.in_every_reading or piece not in self._kept:
            return []
        readers = [unit for unit in self._selection.units if piece.file in unit.files]
        own = [
            unit
            for unit in readers
            if any(
                item.symbol == addition.beside for item in unit.items.get(piece.parent or piece, [])
            )
        ]
        return own if len(own) < len(readers) else []

    def _flag(self, unit: UnitIndex) -> str:
        return f"SPLIT_UNIT_{self._index.units.index(unit)}"

    def _excuses(self, outline: Outline) -> Iterator[Replace]:
        """A static may be kept for another unit's sake, or for one that shares its macro."""
        unused = {
            piece.parent or piece: item
            for unit in self._selection.units
            for piece, items in unit.items.items()
            if piece.file == outline.file and piece in self._kept
            for item in items
            if item.defines and item.may_be_unused
            if (unit, item.symbol) not in self._selection.used
        }
        for piece, item in unused.items():
            if item.declarator:
                yield insert(piece.file, piece.start, "__attribute__((unused)) ")
                continue
            ignored = "".join(f'#pragma GCC diagnostic ignored "-W{w}"\n' for w in _UNUSED_WARNINGS)
            yield insert(piece.file, piece.start, f"\n#pragma GCC diagnostic push\n{ignored}")
            yield insert(piece.file, piece.end, "\n#pragma GCC diagnostic pop\n")


def _masked(outline: Outline, mask: bytearray, start: int, end: int) -> Iterator[Fragment]:
    for run in _RUNS.finditer(mask, start, end):
        part = outline.text[run.start() : run.end()]
        if mask[run.start()] == pruning.BLANK:
            yield Fragment((GAP + "\n") * part.count("\n") + GAP)
        elif mask[run.start()] == pruning.CUT:
            yield Fragment(GAP)
        else:
            yield Fragment(part, outline.lines.at(run.start()), is_copied=True)


def _edited_line(outline: Outline, where: Range) -> int:
    """The line that new text counts as, or 0 if it stands between declarations."""
    piece = outline.declaration_at(where.start)
    if where.start == where.end:
        return outline.lines.at(where.start) if piece and piece.start < where.start else 0
    first = outline.tokens[(index := outline.token_from(where.start)) : index + 1]
    return outline.lines.at(first[0][0] if first and first[0][0] < where.end else where.start)
