"""Names and declares the copies of functions that a plan asks for."""

import posixpath
import re
from collections.abc import Hashable

from partitioner.base.names import numbered
from partitioner.model.copies import Copy
from partitioner.model.program import Function
from partitioner.rewrite.edits import Addition, Excerpt
from partitioner.rewrite.index import Index
from partitioner.rewrite.part import Clone, PartWriter
from partitioner.rewrite.statements import Standing

HEADER = "split_parts.h"
_LINE_LENGTH = 80


class Cloner:
    """Collects the copies of all entries. Copies with the same text are one function."""

    def __init__(self, index: Index, standing: Standing) -> None:
        program = index.program
        self.originals: dict[str, str] = {}
        self._index = index
        self._standing = standing
        self._functions = program.function_by_id
        self._clones: dict[Hashable, Clone] = {}
        self._additions: list[Addition] = []
        self._taken = {each.name for each in program.functions}
        self._taken |= {each.name for each in program.globals}
        self._taken |= {each.name for each in program.types}
        self._taken |= {v.name for function in program.functions for v in function.variables}

    def clone(self, copy: Copy) -> Clone:
        function = self._functions[copy.function]
        writer = PartWriter(copy, self._index, self._standing, self.clone)
        body = writer.write()
        result = function.result.spelling if copy.returns else "void"
        extra = writer.extra_parameters()
        parameters = [*(_parameter(function, n) for n in range(len(function.parameters))), *extra]
        key = (function.id, result, tuple(parameters), body)
        if key not in self._clones:
            suffix = copy.side if copy.is_split else "cached"
            name = numbered(f"{function.written_name or function.name}_{suffix}", self._taken)
            head = _head(function, result, name, parameters)
            self._taken.add(name)
            self.originals[name] = function.id
            self._clones[key] = Clone(name, function, f"{head};")
            text = (_opening(function, head, _summary(copy, function), writer.callees), body)
            self._add(name, function, text, needs_header=bool(extra))
        return self._clones[key]

    def additions(self) -> list[Addition]:
        """The copies, and for each file one #include that comes before them all."""
        first: dict[str, Function] = {}
        for function in (self._functions[each] for each in self.originals.values()):
            known = first.setdefault(function.location.file, function)
            first[function.location.file] = min(known, function, key=lambda each: each.location)
        includes = []
        for file, function in first.items():
            folder = posixpath.dirname(self._index.paths[file])
            text = f'#include "{posixpath.relpath(HEADER, folder or ".")}"'
            includes.append(
                Addition(_include_id(file), function.id, text, before=True, in_every_reading=True)
            )
        return includes + self._additions

    def _add(
        self, name: str, function: Function, text: tuple[str, Excerpt], needs_header: bool
    ) -> None:
        references = [_include_id(function.location.file)] if needs_header else []
        self._additions.append(Addition(name, function.id, text, references))


def _summary(copy: Copy, function: Function) -> str:
    name = f"{function.written_name or function.name}()"
    if not copy.is_split:
        return f"{name}, with the work that depends only on a handle done once."
    return f"The {'TA' if copy.side == 'ta' else 'host'}'s share of {name}."


def _opening(function: Function, head: str, summary: str, callees: list[Clone]) -> str:
    """What stands before a copy's body, with the prototypes that it lacks there."""
    here = function.location
    declarations = [
        callee.prototype
        for callee in callees
        if callee.function.location.file != here.file or callee.function.location > here
    ]
    if not _linkage(function):
        declarations.append(f"{head};")
    opening = "".join(f"{each}\n\n" for each in dict.fromkeys(declarations))
    return f"{opening}/* {summary} */\n{head}\n"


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
