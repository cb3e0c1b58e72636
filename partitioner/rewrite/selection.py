"""Works out which pieces of which units a half needs, starting from its roots."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from partitioner.base import lexer
from partitioner.base.source import Range
from partitioner.model import guards
from partitioner.model.program import Function, Global
from partitioner.rewrite.edits import Addition, Edit, Excerpt, Replace, parts
from partitioner.rewrite.index import DECLASSIFY, Define, Index, Target, UnitIndex
from partitioner.rewrite.outline import Piece

# Every C library has these, so they stay wherever their file does.
_BASIC_HEADERS = {"stddef.h", "stdint.h", "stdbool.h", "limits.h", "string.h"}
# These change the meaning of later text, even from a file that holds nothing else.
_LASTING_PRAGMAS = {"pack", "push_macro", "pop_macro", "target", "attribute", "weak"}
_DECLARED_IN = {
    DECLASSIFY: "split.h",
    guards.AT_MOST: guards.HEADER,
    guards.NOT_ZERO: guards.HEADER,
}


def covers(edit: Replace, inner: Range) -> bool:
    """Whether a replacement removes `inner`. An insertion at either end of it stays."""
    outer = edit.range
    return outer.holds(inner) and inner.start < outer.end and outer.start < inner.end


def applicable(edits: Iterable[Replace], within: Range) -> list[Replace]:
    """The edits inside a range, in order, without those in text that another replaces."""
    inside = [edit for edit in edits if within.holds(edit.range)]
    inside.sort(key=lambda e: (e.range.start, e.range.start != e.range.end, -e.range.end))
    result: list[Replace] = []
    for edit in inside:
        if not result or result[-1].range.end <= edit.range.start:
            result.append(edit)
        elif not covers(result[-1], edit.range):
            raise ValueError(f"edits overlap: {result[-1].range} and {edit.range}")
    return result


class Selection:
    """A piece of a header is kept for all units, so each must have what it needs there."""

    def __init__(
        self,
        index: Index,
        roots: Iterable[str],
        edits: Sequence[Edit],
        external: Collection[str],
    ) -> None:
        self.index = index
        self.units: dict[UnitIndex, set[Define]] = {}
        self.kept: set[Piece] = set()
        self.ids: set[str] = set()
        self.used: set[tuple[UnitIndex, str]] = set()
        self.whole_files: set[str] = set()  # fragments of a declaration
        # By file and header of ours: where new text first needs it.
        self.needs_header: dict[str, dict[str, int]] = defaultdict(dict)
        self.replacements: dict[str, list[Replace]] = defaultdict(list)
        self.additions: dict[Piece, Addition] = {}
        self._added: dict[str, list[Piece]] = defaultdict(list)
        self._external = set(external)
        self._kept_in: dict[str, list[Piece]] = defaultdict(list)
        self._pending: list[tuple[UnitIndex, Target]] = []
        self._done: set[tuple[UnitIndex, Target]] = set()
        self._spelled: set[tuple[UnitIndex, str]] = set()

        for edit in [*self._without_bodies(), *edits]:
            self._register(edit)
        for root in roots:
            self._use(self._home(root), root)
        self._settle()
        self._keep_what_is_free()

    def edits_in(self, excerpt: Excerpt) -> list[Replace]:
        shared = [edit for edit in self.replacements[excerpt.range.file] if edit.everywhere]
        return applicable([*excerpt.edits, *shared], excerpt.range)

    @property
    def files(self) -> list[str]:
        read = dict.fromkeys(file for unit in self.units for file in unit.files)
        emitted = [file for file in read if self.index.outlines[file].whole in self.kept]
        return [file for file in emitted if file not in self.index.split_h]

    def _without_bodies(self) -> Iterable[Replace]:
        for id in sorted(self._external):
            function = self.index.symbols.get(id)
            if isinstance(function, Function) and function.body:
                outline = self.index.outlines[function.body.file]
                head = outline.text[: function.body.start]
                last = outline.tokens[outline.token_from(function.body.start) - 1][1]
                start = len(head) if head[last:].strip() else last
                yield Replace(Range(function.body.file, start, function.body.end), ";")

    def _register(self, edit: Edit) -> None:
        if isinstance(edit, Replace):
            self.replacements[edit.range.file].append(edit)
            return
        beside = self.index.symbols[edit.beside].range
        anchor = beside and self.index.outlines[beside.file].declaration_at(beside.start)
        if not anchor:
            raise ValueError(f"`{edit.beside}` has no text for an addition to stand beside")
        piece = Piece("other", anchor.file, anchor.start, anchor.end, parent=anchor)
        self.additions[piece] = edit
        self._added[edit.id].append(piece)

    def _home(self, id: str) -> UnitIndex:
        if id in self._added:
            id = self.additions[self._added[id][0]].beside
        return self.index.units[self.index.symbols[id].unit]

    def _use(self, unit: UnitIndex, target: Target) -> None:
        if isinstance(target, str):
            self.used.add((unit, target))
        self._want(unit, target)

    def _want(self, unit: UnitIndex, target: Target) -> None:
        if (unit, target) not in self._done:
            self._done.add((unit, target))
            self._pending.append((unit, target))

    def _settle(self) -> None:
        self._drain()
        # A declaration that is kept for its type alone must still declare something.
        while bare := [
            piece
            for piece in self.kept
            if piece.declarators and self.kept.isdisjoint(piece.declarators)
        ]:
            for piece in bare:
                self._keep(piece.declarators[0])
            self._drain()

    def _drain(self) -> None:
        while self._pending:
            unit, target = self._pending.pop()
            if isinstance(target, str):
                self._need_symbol(unit, target)
                continue
            self._open(unit)
            if isinstance(target, Define):
                self.units[unit].add(target)
                self._keep_undefs(lexer.words(target.text)[0])
            else:
                self._keep(target)
                self._follow(unit, target)

    def _open(self, unit: UnitIndex) -> None:
        if unit in self.units:
            return
        self.units[unit] = set()
        for target in [self.index.outlines[unit.main].whole, *unit.always]:
            self._want(unit, target)
        for file in unit.files:
            outline = self.index.outlines[file]
            lasting = [
                piece
                for piece in [*outline.directives, *outline.declarations]
                if piece.kind == "pragma"
                and not piece.parent
                and (not piece.directives or _LASTING_PRAGMAS & set(piece.directives[0].words[:3]))
            ]
            for piece in [*self._kept_in[file], *lasting]:
                self._want(unit, piece)

    def _keep(self, piece: Piece) -> None:
        if piece in self.kept:
            return
        self.kept.add(piece)
        self._kept_in[piece.file].append(piece)
        for unit in self.units:
            if piece.file in unit.files:
                self._want(unit, piece)

    def _keep_undefs(self, name: str) -> None:
        for piece in self.index.undefs.get(name, []):
            self._keep(piece)

    def _need_symbol(self, unit: UnitIndex, id: str) -> None:
        self.ids.add(id)
        for piece in self._added.get(id, []):
            home = self._home(self.additions[piece].beside)
            self._want(unit if piece.file in unit.files else home, piece)
        symbol = self.index.symbols.get(id)
        declarations = unit.symbols.get(id, [])
        if id in self._external:
            declarations = [pair for pair in declarations if not pair[1].has_body] or declarations
        for piece, _ in declarations:
            self._want(unit, piece)
        if symbol is None or not symbol.defined or id in self._external:
            return
        is_local = isinstance(symbol, Global) and symbol.function is not None
        if not is_local and (symbol.linkage != "static" or not declarations):
            self._want(self.index.units[symbol.unit], id)

    def _follow(self, unit: UnitIndex, piece: Piece) -> None:
        outline = self.index.outlines[piece.file]
        self._want(unit, outline.whole)
        if piece.kind == "file":
            self._follow_file(unit, piece)
        elif piece in self.additions:
            self._follow_conditionals(unit, piece.file, piece.end - 1, piece.end)
            self._follow_edit(unit, self.additions[piece], piece)
        elif piece.directives:
            self._follow_directives(unit, piece)
        else:
            self._follow_declaration(unit, piece)

    def _follow_file(self, unit: UnitIndex, whole: Piece) -> None:
        for piece in unit.routes.get(whole.file, []):
            if piece not in unit.fragments or not piece.parent:
                self._want(unit, piece)
        if whole.file in self.index.split_h:
            return
        for line in whole.directives:
            for _, target in unit.needs(whole.file, (line.start, line.end)):
                self._want(unit, target)
        for piece in self.index.outlines[whole.file].directives:
            is_pragma = piece.kind == "pragma" and not piece.parent
            if is_pragma or piece.directives[0] in whole.directives:
                self._want(unit, piece)

    def _follow_directives(self, unit: UnitIndex, piece: Piece) -> None:
        self._follow_conditionals(unit, piece.file, piece.start, piece.start + 1)
        if piece.kind == "define":
            self._keep_undefs(piece.directives[0].subject)
            # Such an alias gets its arguments where it is used, so pruning leaves it.
            if self.index.annotations.get(piece.directives[0].words[-1]):
                self._need_header(piece, "split.h")
        if piece.kind in ("conditional", "pragma"):
            for line in piece.directives:
                for _, target in unit.needs(piece.file, (line.start, line.end)):
                    self._want(unit, target)
        for file in unit.fragments.get(piece, []):
            self.whole_files.add(file)
            outline = self.index.outlines[file]
            for inner in [outline.whole, *outline.varying, *outline.declarations]:
                self._want(unit, inner)

    def _follow_conditionals(self, unit: UnitIndex, file: str, start: int, end: int) -> None:
        for conditional in self.index.outlines[file].varying:
            if conditional.start < end and start < conditional.end:
                self._want(unit, conditional)

    def _follow_declaration(self, unit: UnitIndex, piece: Piece) -> None:
        if piece.parent:
            self._want(unit, piece.parent)
        for item in unit.items.get(piece, []):
            symbol = self.index.symbols.get(item.symbol or "")
            if symbol and (item.defines or symbol.linkage == "static"):
                self._want(unit, symbol.id)
        end = piece.declarators[0].start if piece.declarators else piece.end
        text = Range(piece.file, piece.start, end)
        self._follow_text(unit, text, applicable(self.replacements[piece.file], text), piece)

    def _follow_text(
        self, unit: UnitIndex, text: Range, edits: Sequence[Replace], within: Piece
    ) -> None:
        """`within` is the piece in whose place the text is emitted."""
        source = unit
        if text.file not in unit.files:
            source = next(other for other in self.index.units if text.file in other.files)
        self._follow_conditionals(source, text.file, text.start, text.end)
        outline = self.index.outlines[text.file]
        starts = [text.start, *(edit.range.end for edit in edits)]
        ends = [*(edit.range.start for edit in edits), text.end]
        for span in zip(starts, ends, strict=True):
            for offset, target in source.needs(text.file, span):
                if isinstance(target, str):
                    self._use(unit, target)
                elif not outline.is_resolved(offset):
                    self._want(source, target)
        for edit in edits:
            self._follow_edit(unit, edit, within)

    def _follow_edit(self, unit: UnitIndex, edit: Edit, within: Piece) -> None:
        for id in edit.references:
            self._use(unit, id)
        for part in parts(edit.text):
            if isinstance(part, Excerpt):
                self._follow_text(unit, part.range, self.edits_in(part), within)
                continue
            for word in lexer.words(part):
                self._spell(unit, word)
                if header := _DECLARED_IN.get(word):
                    self._need_header(within, header)

    def _need_header(self, within: Piece, header: str) -> None:
        needed = self.needs_header[within.file]
        needed[header] = min(needed.get(header, within.start), within.start)

    def _spell(self, unit: UnitIndex, word: str) -> None:
        """Keeps the types and macros that a word of new text may mean."""
        if (unit, word) in self._spelled:
            return
        self._spelled.add((unit, word))
        for target in unit.named.get(word, []):
            self._want(unit, target)
            if isinstance(target, Define):
                body = lexer.words(target.text)
            else:
                body = target.directives[0].words[2:] if target.kind == "define" else []
            for inner in body:
                self._spell(unit, inner)

    def _keep_what_is_free(self) -> None:
        """Keeps the #includes and static assertions that need nothing more."""
        emitted = set(self.files)
        for file in emitted:
            outline = self.index.outlines[file]
            units = [unit for unit in self.units if file in unit.files]
            closed = [piece for piece in outline.varying if piece not in self.kept]
            for piece in [*outline.directives, *outline.declarations]:
                if piece.parent or any(c.start < piece.start < c.end for c in closed):
                    continue
                if piece.kind == "include":
                    found = [each for unit in units for each in unit.includes.get(piece, [])]
                    free = bool(found) and all(
                        each.file in emitted if each.file else each.name in _BASIC_HEADERS
                        for each in found
                    )
                else:
                    free = piece.kind == "assertion" and all(
                        (unit, target) in self._done
                        for unit in units
                        for _, target in unit.needs(file, (piece.start, piece.end))
                    )
                if free:
                    self.kept.add(piece)
