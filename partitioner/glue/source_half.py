"""What one half's emitted source holds, and what it needs from outside."""

import os
import posixpath
from collections.abc import Iterator
from functools import cached_property

from partitioner.analyzer import libc
from partitioner.base import lexer
from partitioner.glue.inputs import Inputs
from partitioner.model.halves import Half
from partitioner.model.interface import Side
from partitioner.model.program import Function

HEAP_FUNCTIONS = ("malloc", "calloc", "realloc", "free")


class SourceHalf:
    def __init__(self, inputs: Inputs, side: Side) -> None:
        self.inputs = inputs = (inputs.in_host or inputs) if side == "host" else inputs
        self.side = side
        self.half: Half = inputs.halves.ta if side == "ta" else inputs.halves.host

    @cached_property
    def words(self) -> set[str]:
        """Its tokens, for what a macro would clash with."""
        return {word for file in self.half.files.values() for word in lexer.words(file)}

    @cached_property
    def _symbols(self) -> set[str]:
        return set(self.half.symbols)

    @cached_property
    def includes(self) -> dict[str, list[str]]:
        return {name: lexer.includes(code) for name, code in self.half.files.items()}

    @cached_property
    def placed(self) -> list[Function]:
        """The functions that have code in this half."""
        functions = self.inputs.functions
        here = {f.id for f in self.inputs.halves.functions if f.side in (self.side, "both")}
        for plan in self.inputs.halves.plan.entries:
            if any(part.side == self.side for part in plan.parts):
                here.add(self.inputs.entry(plan.name).function)
        return [functions[name] for name in sorted(here) if name in functions]

    def calls(self, function: Function) -> bool:
        return function.id in self._symbols

    def undefined(self) -> Iterator[tuple[Function, Function]]:
        """Each function without a body that this half names, and its caller."""
        for caller in self.placed:
            for name in caller.references:
                callee = self.inputs.functions.get(name)
                if callee and not callee.defined and self.calls(callee):
                    yield callee, caller

    @cached_property
    def library(self) -> list[libc.Definition]:
        """What it carries of partitioner/libc. The host prints as it always would."""
        interface = self.inputs.interface
        wanted = self._symbols - {*interface.random, *(each.name for each in interface.externals)}
        return [
            each
            for each in libc.called_by(self.inputs.program)
            if each.name in wanted and (self.side == "ta" or each.file != libc.LOG)
        ]

    @cached_property
    def heap_functions(self) -> list[str]:
        called = {callee.name for callee, _ in self.undefined()}
        duplicates = any(each.file == libc.WITH_HEAP for each in self.library)
        return list(HEAP_FUNCTIONS) if duplicates or called & set(HEAP_FUNCTIONS) else []

    def _includes(self, file: str, target: str, seen: set[str]) -> bool:
        if file == target:
            return True
        if file in seen or file not in self.half.files:
            return False
        seen.add(file)
        folder = posixpath.dirname(file)
        return any(
            self._includes(posixpath.normpath(posixpath.join(folder, name)), target, seen)
            for name in self.includes[file]
        )

    def unit_with(self, file: str) -> str:
        """The unit at whose end the emitted `file`'s declarations are visible."""
        units = sorted(self.half.units, key=lambda unit: unit != file)
        return next(unit for unit in units if self._includes(unit, file, set()))

    def unit_of(self, source_index: int, file: str) -> str:
        """The emitted unit for a translation unit, or else one that includes the source `file`."""
        emitted = {os.path.realpath(origin): name for name, origin in self.half.origins.items()}
        path = os.path.realpath(self.inputs.program.sources[source_index].path)
        if emitted.get(path) in self.half.units:
            return emitted[path]
        return self.unit_with(emitted[file]) if file in emitted else self.half.units[0]
