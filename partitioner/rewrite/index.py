"""The outlines of a program's files, and the dependencies between their pieces in each unit."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from partitioner.base import cache, lexer, source
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.base.files import annotations_dir
from partitioner.base.lexer import Span
from partitioner.model.layout import COMMAND_LINE, Include, Item, Unit
from partitioner.model.program import Function, Global, Program
from partitioner.rewrite import paths, positionals, promises
from partitioner.rewrite.outline import Outline, Piece

DECLASSIFY = "SPLIT_DECLASSIFY"


@dataclass(frozen=True)
class Define:
    """A macro from the command line, as it would follow `#define`."""

    text: str


Target = Piece | Define | str  # a string is the id of a function, a global or an addition


class UnitIndex:
    def __init__(self, unit: Unit, outlines: dict[str, Outline], split_h: set[str]) -> None:
        self.unit = unit
        self.main = unit.inclusions[0].file
        self.files = list(dict.fromkeys(inclusion.file for inclusion in unit.inclusions))
        self.always: list[Target] = []
        self.includes: dict[Piece, list[Include]] = defaultdict(list)
        self.routes: dict[str, list[Piece]] = defaultdict(list)  # the #includes that read a file
        self.fragments: dict[Piece, list[str]] = defaultdict(list)  # read inside a declaration
        self.symbols: dict[str, list[tuple[Piece, Item]]] = defaultdict(list)
        self.items: dict[Piece, list[Item]] = defaultdict(list)
        self.named: dict[str, list[Piece | Define]] = defaultdict(list)
        self._outlines = outlines
        self._split_h = split_h
        self._needs: dict[str, list[tuple[int, Target]]] = defaultdict(list)
        self._hosts: dict[int, tuple[str, int]] = {}  # where a fragment's text counts as being
        self._index_includes()
        self._index_names()
        self._index_needs()

    def needs(self, file: str, span: Span) -> list[tuple[int, Target]]:
        needs = self._needs[file]
        first, last = (bisect_left(needs, offset, key=lambda need: need[0]) for offset in span)
        return needs[first:last]

    def _outline(self, inclusion: int) -> Outline:
        return self._outlines[self.unit.inclusions[inclusion].file]

    def _index_includes(self) -> None:
        for include in self.unit.includes:
            if piece := self._outline(include.inclusion).directive_at(include.offset):
                self.includes[piece].append(include)
        for index, inclusion in enumerate(self.unit.inclusions):
            if inclusion.parent is None:
                continue
            piece = self._outline(inclusion.parent).directive_at(inclusion.offset)
            if piece is None:
                continue
            self.routes[inclusion.file].append(piece)
            if piece.parent or inclusion.parent in self._hosts:
                host = self._hosts.get(inclusion.parent, (piece.file, inclusion.offset))
                self._hosts[index] = host
                self.fragments[piece].append(inclusion.file)
                self._needs[host[0]].append((host[1], piece))

    def _index_names(self) -> None:
        for item in self.unit.items:
            piece = self._provider(item.inclusion, item.position)
            if piece is None:
                continue
            self.items[piece].append(item)
            if item.symbol:
                self.symbols[item.symbol].append((piece, item))
            for name in item.names:
                self.named[name].append(piece)
        for text in self.unit.defines:
            self.named[lexer.words(text)[0]].append(Define(text))
        for file in self.files:
            for piece in self._outlines[file].directives:
                if piece.kind == "define" and file not in self._split_h:
                    self.named[piece.directives[0].subject].append(piece)

    def _provider(self, inclusion: int, offset: int) -> Piece | None:
        outline = self._outline(inclusion)
        piece = outline.provider_at(offset)
        if piece and piece.kind == "include" and piece.parent:
            return piece.parent
        if piece is None and inclusion in self._hosts:
            file, offset = self._hosts[inclusion]
            return self._outlines[file].declaration_at(offset)
        if piece and piece.file in self._split_h:
            wanted = piece.kind == "define" and piece.directives[0].subject == DECLASSIFY
            return outline.whole if wanted else None
        return piece

    def _edges(self) -> Iterator[tuple[int, int, Target | None]]:
        for inclusion, offset, where, at in self.unit.needs:
            if where == COMMAND_LINE:
                yield inclusion, offset, Define(self.unit.defines[at])
            else:
                yield inclusion, offset, self._provider(where, at)
        yield from self.unit.mentions

    def _index_needs(self) -> None:
        for inclusion, offset, target in self._edges():
            if target is None:
                continue
            if inclusion == COMMAND_LINE:
                self.always.append(target)
                continue
            outline = self._outline(inclusion)
            if isinstance(target, Piece) and target.kind == "include":
                # This is how new text that spells `uint8_t` finds its system header.
                providers = self.named[outline.word(outline.token_from(offset))]
                if not providers:
                    providers.append(target)
            file, offset = self._hosts.get(inclusion, (outline.file, offset))
            if file not in self._split_h:
                self._needs[file].append((offset, target))
        for needs in self._needs.values():
            needs.sort(key=lambda need: need[0])


class Index:
    def __init__(self, program: Program, unaliased: Collection[str] = ()) -> None:
        self.program = program
        self.outlines = _read_outlines(program)
        self.split_h = {file for unit in program.units for file in unit.split_h}
        # The macros that pruning removes, and whether each takes arguments.
        self.annotations = {
            line.subject: outline.text[line.tokens[1][1]] == "("
            for outline in (self.outlines[file] for file in self.split_h)
            for line in outline.scan.directives
            if line.name == "define" and line.subject.startswith("SPLIT_")
            if line.subject != DECLASSIFY and line not in outline.conditionals.guard
        }
        self.positionals = positionals.edits(program, self.outlines)
        for edit in promises.edits(program, self.outlines, unaliased):
            self.positionals[edit.range.file].append(edit)
        self.units = [UnitIndex(unit, self.outlines, self.split_h) for unit in program.units]
        symbols: list[Function | Global] = [*program.functions, *program.globals]
        self.symbols = {symbol.id: symbol for symbol in symbols}
        self.undefs: dict[str, list[Piece]] = defaultdict(list)
        for outline in self.outlines.values():
            for piece in outline.directives:
                if piece.kind == "undef":
                    self.undefs[piece.directives[0].subject].append(piece)

        files = self.outlines.keys() - self.split_h
        homes = (annotations_dir(), cache.of_adapters())
        ours = {file for file in files if any(map(Path(file).is_relative_to, homes))}
        self.paths = paths.assign(files, loose=ours)
        self.unit_paths: list[str] = []
        for unit in self.units:
            # A file that is read in two ways cannot itself hold the defines of either.
            shared = sum(unit.main in other.files for other in self.units) > 1
            taken = [*self.paths.values(), *self.unit_paths] if shared else []
            self.unit_paths.append(paths.unused(self.paths[unit.main], taken))


def _read_outlines(program: Program) -> dict[str, Outline]:
    readings: dict[str, list[list[Span]]] = defaultdict(list)
    items: dict[str, list[Item]] = defaultdict(list)
    digests: dict[str, str] = {}
    for unit in program.units:
        digests |= unit.digests
        for inclusion in unit.inclusions:
            readings[inclusion.file].append(inclusion.skipped)
        for item in unit.items:
            items[unit.inclusions[item.inclusion].file].append(item)
    return {
        file: Outline(file, _read(file, digests[file]), readings[file], items[file])
        for file in readings
    }


def _read(file: str, expected: str) -> str:
    content = source.content(file)
    if digest(content) != expected:
        raise UsageError(f"{file} changed while it was being analysed: run the command again")
    # A lone CR ends a line too, and this keeps every offset.
    return re.sub("\r(?!\n)", "\n", content.decode("latin-1"))
