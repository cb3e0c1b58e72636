"""Merges what the front end says of each translation unit into one Program."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from partitioner.model.layout import Unit
from partitioner.model.program import (
    Annotation,
    CType,
    Effect,
    Field,
    Function,
    Global,
    NamedType,
    Program,
    Route,
    Source,
)

Symbol = TypeVar("Symbol", Function, Global)


class Definition(Struct):
    """Of a struct, a union or an enum."""

    fields: list[Field]
    enumerators: list[tuple[str, int]]


class UnitFacts(Struct):
    """Its statics still have the names of the source."""

    functions: list[Function]
    globals: list[Global]
    types: list[NamedType]
    definitions: list[Definition]
    layout: Unit


Answer = list[tuple[UnitFacts, dict[str, str]]]  # each with the ids of its statics


def complete(types: Iterable[CType], definitions: Sequence[Definition]) -> None:
    """The front end describes each record once, and these get its fields."""
    inner = (field.type for each in definitions for field in each.fields)
    for root in (*types, *inner):
        for type in _with_elements(root):
            if type.definition is not None:
                found, type.definition = definitions[type.definition], None
                type.fields, type.enumerators = found.fields, found.enumerators


def merge(sources: Sequence[Source], answer: Answer) -> Program:
    units = [facts for facts, _ in answer]
    for index, (facts, ids) in enumerate(answer):
        facts.layout.symbols = ids
        _rename(facts, index)
        variables = [*facts.globals, *(v for f in facts.functions for v in f.variables)]
        roots = [each.type for each in variables] + [named.type for named in facts.types]
        complete(roots + [function.result for function in facts.functions], facts.definitions)
    types = [named for facts in units for named in facts.types]
    program = Program(
        sources=list(sources),
        functions=_unique([function for facts in units for function in facts.functions]),
        globals=_unique([variable for facts in units for variable in facts.globals]),
        types=list({(t.name, t.location, t.type.size): t for t in types}.values()),
        units=[facts.layout for facts in units],
    )
    _share_type_annotations(program)
    return program


def _rename(facts: UnitFacts, index: int) -> None:
    unit = facts.layout

    def id_of(name: str) -> str:
        return unit.symbols.get(name, name)

    def reached(route: Route) -> Route:
        return replace(route, root=id_of(route.root)) if isinstance(route.root, str) else route

    def renamed(effect: Effect) -> Effect:
        route = effect.route and reached(effect.route)
        return replace(effect, route=route, callee=id_of(effect.callee))

    # A static local in dead code has no symbol.
    absent = {g.id for g in facts.globals if g.function and g.id not in unit.symbols}
    facts.globals = [variable for variable in facts.globals if variable.id not in absent]
    symbols: list[Function | Global] = [*facts.functions, *facts.globals]
    for symbol in symbols:
        symbol.id = id_of(symbol.id)
        symbol.unit = index
        symbol.references = [id_of(name) for name in symbol.references if name not in absent]
    for function in facts.functions:
        for mention in function.mentions:
            mention.id = id_of(mention.id)
        for call in function.calls:
            call.callee = call.callee and id_of(call.callee)
        function.aliases = [(variable, reached(route)) for variable, route in function.aliases]
        for effects in [function.effects, *(o for u in function.unordered for o in u.operands)]:
            effects[:] = map(renamed, effects)
    for variable in facts.globals:
        variable.function = variable.function and id_of(variable.function)
    for item in unit.items:
        item.symbol = item.symbol and id_of(item.symbol)
    unit.mentions = [(file, offset, id_of(name)) for file, offset, name in unit.mentions]


def _unique(symbols: list[Symbol]) -> list[Symbol]:
    """One for each id: the definition that a linker would pick, with everyone's annotations."""
    copies: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        copies.setdefault(symbol.id, []).append(symbol)
    merged: list[Symbol] = []
    for group in copies.values():
        best = max(group, key=lambda s: (s.defined, s.linkage not in ("weak", "inline")))
        for other in group:
            _add(best.annotations, other.annotations)
            if isinstance(best, Function):
                _merge_parameters(best, other)
                best.comments = other.comments | best.comments
        merged.append(best)
    return merged


def _merge_parameters(function: Function, other: Function) -> None:
    for parameter, twin in zip(function.parameters, other.parameters, strict=False):
        _add(parameter.annotations, twin.annotations)
        if parameter.type.category == "pointer" and twin.type.count is not None:
            parameter.type = twin.type


def _add(annotations: list[Annotation], more: Sequence[Annotation]) -> None:
    for new in more:
        if all((a.name, a.text, a.number) != (new.name, new.text, new.number) for a in annotations):
            annotations.append(new)


def _share_type_annotations(program: Program) -> None:
    """A unit that sees only a declaration of a type learns what its definition says."""
    marks: dict[tuple[str | None, str], list[Annotation]] = {}
    for named in program.types:
        if named.type.annotations:
            key = (named.type.name, named.type.canonical)
            _add(marks.setdefault(key, []), named.type.annotations)
    if not marks:
        return
    for function in program.functions:
        for parameter in function.parameters:
            for type in _with_elements(parameter.type):
                _add(type.annotations, marks.get((type.name, type.canonical), []))


def _with_elements(type: CType | None) -> Iterator[CType]:
    while type is not None:
        yield type
        type = type.element
