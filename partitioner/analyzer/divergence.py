"""Finds C to which GCC, which builds the halves, gives another meaning than the analysis saw."""

import re
from collections.abc import Collection, Iterator, Mapping

from partitioner.analyzer import order
from partitioner.base import lexer
from partitioner.base.diagnostics import Diagnostic
from partitioner.base.source import Location
from partitioner.model.halves import Half
from partitioner.model.interface import Interface
from partitioner.model.program import Program

_PACK = re.compile(r'\b(\w+)[\s("]+pack\s*\(([^)]*)\)')
_DEFINE = re.compile(r"#\s*define\s+(\w+)((?:.*\\\r?\n)*.*)")
_STORAGE_ORDER = re.compile(r"(?<![a-z])scalar_storage_order(?!\s+default)")
_UNDOING = re.compile(
    r'\b_*optimize_*[\s(]*(?:"[^"]*"[\s,]*)*"(?:[^"]*,)?(?:-f)?'
    r"(no-wrapv|trapv|strict-overflow|strict-aliasing|delete-null-pointer-checks)"
)


def in_source(program: Program, interface: Interface) -> list[Diagnostic]:
    """Of the functions that the host can make run."""
    found = {
        (place.file, place.line): Diagnostic.at(
            place, message, fix, rule="unsupported", function=function.name
        )
        for function in order.reachable(program, interface)
        for place, message, fix in function.divergences
    }
    return [*order.check(program, interface), *found.values()]


def in_half(half: Half) -> Iterator[Diagnostic]:
    """Clang passes over these, or reads them its own way, so only the text shows them."""
    texts = {name: lexer.without_comments(text) for name, text in half.files.items()}
    macros = dict(pair for text in texts.values() for pair in _DEFINE.findall(text))
    constants = {name for name, rest in macros.items() if not rest.startswith("(")}
    pragmas = _makers_of_pragmas(macros)
    for name, text in texts.items():
        for at, message, fix in _in_text(text, pragmas, constants):
            lines = half.source_lines(name, text.count("\n", 0, at) + 1)
            place = Location(half.origins[name], lines[0]) if lines else None
            yield Diagnostic.at(place, message, fix, rule="unsupported")


def _makers_of_pragmas(macros: Mapping[str, str]) -> set[str]:
    found = {"pragma", "_Pragma"}
    words = {name: set(re.findall(r"\w+", rest)) for name, rest in macros.items()}
    while more := {name for name in words.keys() - found if words[name] & found}:
        found |= more
    return found


def _in_text(
    text: str, pragmas: Collection[str], constants: Collection[str]
) -> Iterator[tuple[int, str, str]]:
    for match in _PACK.finditer(text):
        if match[1] in pragmas and any(word in constants for word in lexer.words(match[2])):
            message = "GCC does not expand a macro in `#pragma pack`, and Clang does"
            yield match.start(), message, "write the number there"
    for match in _STORAGE_ORDER.finditer(text):
        message = "GCC obeys `scalar_storage_order`, and the analysis cannot"
        yield match.start(), message, "load and store the bytes with shifts"
    for match in _UNDOING.finditer(text):
        message = f"`optimize` turns on `{match[1]}`, and the analysis relies on the opposite"
        yield match.start(), message, "drop that option"
