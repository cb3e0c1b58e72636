"""Makes the copies of functions that run one part of an entry, or that use a cache."""

import posixpath
import re
from collections.abc import Hashable
from dataclasses import dataclass, field

from partitioner.model.interface import Entry
from partitioner.model.program import Function, Program
from partitioner.placement.caches import Slot
from partitioner.placement.cuts import Cut
from partitioner.placement.facts import Place
from partitioner.placement.groups import Group, Local
from partitioner.placement.schedule import side_of
from partitioner.placement.storage import Record, unused_name
from partitioner.placement.syntax import Syntax
from partitioner.placement.tree import Invocation
from partitioner.rewrite import slice
from partitioner.rewrite.edits import Addition, Excerpt
from partitioner.rewrite.statements import Standing

HEADER = "split_parts.h"
_LINE_LENGTH = 80


@dataclass
class Rewriting:
    """All that changes in one entry."""

    entry: Entry
    cut: Cut | None
    slots: dict[Group, Slot]
    state: Record | None = None
    held: dict[Place, str] = field(default_factory=dict)  # the member of the state for each local


@dataclass(frozen=True)
class Clone:
    name: str
    function: Function
    returns: bool
    handles: list[str]  # whose caches it takes
    takes_state: bool
    borrowed: list[Local]  # callers' locals whose addresses it takes, to save and restore them
    prototype: str


class Cloner:
    """Collects the copies of all entries. Copies with the same text are one function."""

    def __init__(self, program: Program, syntax: Syntax, standing: Standing) -> None:
        self.program = program
        self.syntax = syntax
        self.standing = standing
        self.originals: dict[str, str] = {}
        self._names: dict[Hashable, str] = {}
        self._additions: list[Addition] = []
        self._taken = {each.name for each in program.functions}
        self._taken |= {each.name for each in program.globals}
        self._taken |= {each.name for each in program.types}
        self._taken |= {v.name for function in program.functions for v in function.variables}

    def clone(self, frame: Invocation, phase: int, rewriting: Rewriting) -> Clone:
        from partitioner.rewrite.part import PartWriter

        writer = PartWriter(frame, phase, rewriting, self)
        body = writer.write()
        function = frame.function
        result = function.result.spelling if writer.returns else "void"
        parameters = [_parameter(function, n) for n in range(len(function.parameters))]
        parameters += writer.extra_parameters()
        key = (function.id, result, tuple(parameters), body)
        if key not in self._names:
            suffix = side_of(phase) if writer.is_split else "cached"
            self._names[key] = unused_name(
                f"{function.written_name or function.name}_{suffix}", self._taken
            )
        name = self._names[key]
        head = _head(function, result, name, parameters)
        if name not in self._taken:
            self._taken.add(name)
            self.originals[name] = function.id
            self._add(
                name,
                function,
                head,
                body,
                writer.callees,
                writer.summary(),
                bool(writer.extra_parameters()),
            )
        return Clone(
            name,
            function,
            writer.returns,
            writer.handles,
            writer.takes_state,
            writer.borrowed,
            f"{head};",
        )

    def additions(self) -> list[Addition]:
        """The copies, and for each file one #include that comes before them all."""
        first: dict[str, Function] = {}
        for function in (self.syntax.functions[each] for each in self.originals.values()):
            known = first.setdefault(function.location.file, function)
            first[function.location.file] = min(known, function, key=lambda each: each.location)
        includes = []
        for file, function in first.items():
            folder = posixpath.dirname(slice.emitted_path(self.program, file))
            text = f'#include "{posixpath.relpath(HEADER, folder or ".")}"'
            includes.append(Addition(_include_id(file), function.id, text, before=True))
        return includes + self._additions

    def _add(
        self,
        name: str,
        function: Function,
        head: str,
        body: Excerpt,
        callees: list[Clone],
        summary: str,
        needs_header: bool,
    ) -> None:
        here = function.location
        declarations = [
            callee.prototype
            for callee in callees
            if callee.function.location.file != here.file or callee.function.location > here
        ]
        if not _linkage(function):
            declarations.append(f"{head};")
        opening = "".join(f"{each}\n\n" for each in dict.fromkeys(declarations))
        text = (f"{opening}/* {summary} */\n{head}\n", body)
        references = [_include_id(here.file)] if needs_header else []
        self._additions.append(Addition(name, function.id, text, references))


def _include_id(file: str) -> str:
    return f"{HEADER} in {file}"


def _parameter(function: Function, index: int) -> str:
    variable = function.parameters[index]
    # A borrowed address may alias a parameter, which `restrict` would forbid.
    return re.sub(r"\b(__)?restrict(__)?\b ?", "", variable.declare(variable.name) or "")


def _linkage(function: Function) -> str:
    if function.linkage == "external":
        return ""
    return "static " if function.location.file.endswith(".c") else "static inline "


def _head(function: Function, result: str, name: str, parameters: list[str]) -> str:
    attributes = "".join(
        f"{each}\n" for each in function.attributes if "target" in each or "noinline" in each
    )
    opening = f"{_linkage(function)}{result}{'' if result.endswith('*') else ' '}{name}("
    hanging = "\t" * (len(opening) // 8) + " " * (len(opening) % 8)
    lines = [opening + (parameters[0] if parameters else "void")]
    for parameter in parameters[1:]:
        if len(lines[-1].expandtabs()) + len(parameter) + 4 <= _LINE_LENGTH:
            lines[-1] += f", {parameter}"
        else:
            lines[-1] += ","
            lines.append(hanging + parameter)
    return attributes + "\n".join(lines) + ")"
