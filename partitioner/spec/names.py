"""Finds what the names and constant expressions of a spec mean in the C sources."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from partitioner.analyzer import frontend
from partitioner.base import lexer
from partitioner.base.errors import InputError
from partitioner.base.excerpt import place
from partitioner.base.source import Location, source_lines
from partitioner.base.wording import suggestion
from partitioner.model.program import CType, Function, Global, NamedType, Program
from partitioner.model.ranges import ByteRange
from partitioner.spec.syntax import UNDECIDED, Expression, Name, Range

_Symbol = TypeVar("_Symbol", Function, Global)

_DECIMAL = re.compile(r"0|[1-9][0-9]{0,17}")


class Names:
    def __init__(self, program: Program, expressions: Iterable[Expression] = ()) -> None:
        self.program = program
        # Each evaluation parses a whole unit again, so all of them are asked for at once.
        self._expected = sorted({e.text for e in expressions if not _DECIMAL.fullmatch(e.text)})
        self._values: dict[tuple[int, str], int | None] = {}
        self._defined_in: dict[str, dict[str, str]] = {}

    def function(self, name: Name, also: Iterable[str] = ()) -> Function:
        """`also` are other names that the user may have meant."""
        if function := self.find_function(name) or self._through_macro(
            name, self.program.functions
        ):
            return function
        known = [f for f in self.program.functions if not f.system]
        names = [f.written_name or f.name for f in known] + [f.name for f in known]
        raise unknown("function", name, [*names, *also])

    def find_function(self, name: Name) -> Function | None:
        functions = self.program.functions
        return _only(name, [f for f in functions if f.name == name.text]) or _only(
            name, [f for f in functions if f.written_name == name.text]
        )

    def defined_function(self, name: Name) -> Function:
        function = self.function(name)
        if not function.defined:
            raise InputError(
                name.location,
                f"`{name.text}` is declared, but no source defines it",
                "add its file to `sources`",
            )
        return function

    def variable(self, name: Name) -> Global:
        """A global, or a static local as `function.name`."""
        owner, _, member = name.text.rpartition(".")
        function = self.function(Name(owner, name.location, name.file)).id if owner else None
        scope = [g for g in self.program.globals if g.function == function]
        found = _only(name, [g for g in scope if g.name == member])
        if found := found or self._through_macro(name, scope):
            return found
        raise unknown("global", Name(member, name.location), [g.name for g in scope])

    def _through_macro(self, name: Name, symbols: Sequence[_Symbol]) -> _Symbol | None:
        """What a macro renames, or passes its arguments on to."""
        for unit in range(len(self.program.sources)):
            if (arguments := self.macros(unit).get(name.text)) is not None:
                expanded = frontend.expand(self.program, name.text + arguments, unit) or ""
                # After the name may come a macro that rewrites the arguments.
                target = re.split(r"[\s(]", expanded.strip())[0]
                if found := _only(name, [symbol for symbol in symbols if symbol.name == target]):
                    return found
        return None

    def find_type(self, name: str) -> NamedType | None:
        spellings = (name, f"struct {name}", f"union {name}")
        found = [t for s in spellings for t in self.program.types if t.name == s]
        return next((t for t in found if t.type.size), found[0] if found else None)

    def type_names(self) -> list[str]:
        return [named.name.split()[-1] for named in self.program.types]

    def completed(self, c_type: CType) -> CType:
        """A type that one unit leaves opaque, as another defines it."""
        if c_type.size:
            return c_type
        types = (named.type for named in self.program.types)
        return next((t for t in types if t.size and t.canonical == c_type.canonical), c_type)

    def value(self, text: str, unit: int) -> int | None:
        if _DECIMAL.fullmatch(text):
            return int(text)
        if (unit, text) not in self._values:
            wanted = [e for e in {text, *self._expected} if (unit, e) not in self._values]
            values = frontend.evaluate(self.program, sorted(wanted), unit)
            self._values |= {(unit, e): v for e, v in zip(sorted(wanted), values, strict=True)}
        return self._values[unit, text]

    def constant(self, expression: Expression, unit: int, least: int, most: int) -> int:
        value = self.value(expression.text, unit)
        if value is None:
            raise self.not_constant(expression.text, expression.location, unit)
        if not least <= value <= most:
            raise InputError(
                expression.location,
                f"`{expression.text}` is {value:,}, but must be from {least:,} to {most:,}",
            )
        return value

    def byte_range(self, bounds: Range, unit: int, size: int) -> ByteRange:
        start = self.constant(bounds.start, unit, 0, max(size - 1, 0))
        return start, self.constant(bounds.end, unit, start + 1, size)

    def not_constant(
        self, text: str, location: Location, unit: int, others: Iterable[str] = ()
    ) -> InputError:
        if UNDECIDED in re.findall(r"\w+", text):
            return undecided(location, "this size")
        words = {*others, *self.type_names(), *self.macros(unit), "sizeof", "offsetof"}
        strangers = [word for word in re.findall(r"\b[^\W\d]\w*", text) if word not in words]
        hints = [suggestion(word, words) for word in strangers[:3]]
        file = Path(self.program.sources[unit].path).name
        return InputError(
            location,
            f"`{text}` is not an integer constant in {file}",
            next((hint for hint in hints if hint.startswith("did")), ""),
        )

    def macros(self, unit: int) -> dict[str, str]:
        """The macros that a unit may define, each with its parameter list if it has one."""
        facts = self.program.units[unit]
        macros = lexer.defines("".join(f"#define {line}\n" for line in facts.defines))
        for file in (inclusion.file for inclusion in facts.inclusions):
            if file not in self._defined_in:
                self._defined_in[file] = lexer.defines(
                    lexer.to_latin("\n".join(source_lines(file)))
                )
            macros |= self._defined_in[file]
        return macros


def parameter_index(function: Function, name: Name) -> int:
    """A parameter that the prototype leaves unnamed is `arg1`, `arg2` and so on."""
    names = [p.name or f"arg{index + 1}" for index, p in enumerate(function.parameters)]
    if name.text not in names:
        raise InputError(
            name.location,
            f"`{spoken(function)}` has no parameter `{name.text}`",
            suggestion(name.text, names),
        )
    return names.index(name.text)


def spoken(function: Function) -> str:
    """The name that its author knows it by."""
    return function.written_name or function.name


def unknown(what: str, name: Name, known: Iterable[str]) -> InputError:
    where = f" in {name.file}" if name.file else ""
    return InputError(
        name.location, f"there is no {what} `{name.text}`{where}", suggestion(name.text, known)
    )


def undecided(location: Location, what: str) -> InputError:
    return InputError(
        location,
        f"{what} is still to be chosen",
        f"replace `{UNDECIDED}`; the comments in the spec list the choices",
    )


def _only(name: Name, candidates: Sequence[_Symbol]) -> _Symbol | None:
    if name.file is not None:
        ending = "/" + re.sub(r"^(\.\.?/)+", "", name.file).lstrip("/")
        candidates = [c for c in candidates if c.location.file.endswith(ending)]
    if len(candidates) > 1:
        first, second = (candidate.location for candidate in candidates[:2])
        raise InputError(
            name.location,
            f"`{name.text}` may be the one at {place(first)} or the one at {place(second)}",
            f'choose one, as in `"{Path(first.file).name}":{name.text}`',
        )
    return candidates[0] if candidates else None
