"""What a spec says about calls: contracts of externals, and declassifications."""

import math

from msgspec.structs import replace

from partitioner.base import lexer
from partitioner.base.errors import InputError
from partitioner.model.interface import Access, Declassification, External
from partitioner.model.program import CType, Function
from partitioner.spec import lengths, shapes, store, syntax
from partitioner.spec.kinds import Kinds
from partitioner.spec.loader import Spec, existing, one_of
from partitioner.spec.marks import SIDES, Marks
from partitioner.spec.names import Names, parameter_index, spoken
from partitioner.spec.shapes import MAX_OBJECT_BYTES
from partitioner.spec.syntax import Clause, Expression, Name


def externals(spec: Spec, names: Names, kinds: Kinds) -> list[External]:
    found: dict[str, tuple[Function, External]] = {}
    for statement in spec.all(syntax.External):
        name = statement.name
        if name.location.file in spec.imported and not names.find_function(name):
            continue
        function = names.function(name)
        fresh = External(name=function.id, location=name.location)
        _, external = found.setdefault(function.id, (function, fresh))
        if any(option.keyword.text in ("reads", "writes", "twin") for option in statement.options):
            external.reads, external.writes, external.twin = [], [], None
            external.location = name.location
        for option in statement.options:
            _apply(option, external, function, names, kinds)
    for function, external in found.values():
        _check_complete(external, function)
    return [external for _, external in found.values()] + _storage(names, kinds)


def _storage(names: Names, kinds: Kinds) -> list[External]:
    """The functions of split_store.h may use a kind that no entry takes."""
    for function, _, kind in store.functions(names.program):
        if not kinds.named(Name(kind, function.location), function.unit).stored:
            raise InputError(
                function.location,
                f"`{function.name}` needs the kind `{kind}` to have stored fields",
                f"add `kind {kind} {{ store; }}` to the spec",
            )
    return store.contracts(names.program, list(kinds.used.values()))


def _apply(
    option: Clause, external: External, function: Function, names: Names, kinds: Kinds
) -> None:
    match option.keyword.text:
        case "reads" | "writes" as verb:
            accesses = external.reads if verb == "reads" else external.writes
            accesses += [
                _access(item, function, names, kinds, written=verb == "writes")
                for item in option.items
                if isinstance(item, syntax.Parameter)
            ]
        case "returns":
            external.result = one_of(option.names[0], ("flow", "secret", "public", "forged"))
        case "stateful":
            external.stateful = True
        case "silent":
            external.silent = True
        case "twin":
            external.twin = _twin(option.names[0], function, names)
        case "body":
            for side in option.modifiers:
                external.bodies[one_of(side, SIDES)] = [str(existing(t)) for t in option.texts]


def _twin(name: Name, function: Function, names: Names) -> str:
    def shape(of: Function) -> list[str]:
        types = [of.result, *(parameter.type for parameter in of.parameters)]
        return ["*" if t.category in shapes.POINTERS else t.canonical for t in types]

    twin = names.defined_function(name)
    if twin is function:
        raise InputError(name.location, f"`{name.text}` cannot be its own twin")
    if shape(twin) != shape(function):
        raise InputError(
            name.location, f"`{name.text}` does not have the type of `{spoken(function)}`"
        )
    return twin.id


def _access(
    item: syntax.Parameter, function: Function, names: Names, kinds: Kinds, *, written: bool
) -> Access:
    index = parameter_index(function, item.name)
    declared = function.parameters[index].type
    element = _target(declared, item.name)
    if written and shapes.is_const(element):
        raise InputError(item.name.location, f"`{item.name.text}` points to `const`")
    access = Access(parameter=index, size=_declared_size(declared))
    for word in item.words:
        allowed = ("secret", "public", "forged", "kind") if written else ("public",)
        match one_of(word.name, allowed), word.arguments:
            case "kind", (Expression() as name,):
                kind = kinds.named(Name(name.text, name.location), function.unit)
                access.kind, access.size = kind.name, kind.size
            case "kind", _:
                raise InputError(word.name.location, "expected `kind(name)`")
            case _, () if access.label == "flow":
                access.label = one_of(word.name, ("secret", "public", "forged"))
            case _:
                raise InputError(word.name.location, "expected one label, without arguments")
    if item.count:
        count = lengths.parse(item.count.text, item.count.location, function, names)
        factors = count.operands if count.operator == "*" else [count]
        used = [factor.value for factor in factors if factor.operator == "read"]
        scale = math.prod(factor.number for factor in factors if factor.operator == "number")
        if len(used) > 1 or any(f.operands for f in factors) or not 0 <= scale <= MAX_OBJECT_BYTES:
            raise InputError(
                item.count.location,
                "a size in a contract is a constant, a parameter, or their product",
                "with no size, it reaches to the end of the array",
            )
        access.size = scale * (element.size or 1)
        if used:
            access.count = parameter_index(function, Name(used[0], item.count.location))
    return access


def _target(declared: CType, name: Name) -> CType:
    if declared.category not in shapes.POINTERS or declared.element is None:
        raise InputError(name.location, f"`{name.text}` is not a pointer")
    return declared.element


def _declared_size(declared: CType) -> int | None:
    """The size of an array, or of one struct. A pointer to a scalar may point to any number."""
    if declared.element and declared.category == "array":
        return declared.element.size * declared.count if declared.count else None
    return declared.element.size if declared.element and declared.element.fields else None


def _check_complete(external: External, function: Function) -> None:
    accesses = external.reads + external.writes
    if external.twin:
        if accesses:
            raise InputError(external.location, "an external has a twin or a contract, not both")
        return
    described = {access.parameter for access in accesses}
    for index, parameter in enumerate(function.parameters):
        target = parameter.type.element if parameter.type.category in shapes.POINTERS else None
        # A pointer to an incomplete type is a token of the callee's, not memory of the caller's.
        if target and target.category != "incomplete" and index not in described:
            name = parameter.name or f"arg{index + 1}"
            raise InputError(
                external.location,
                f"the contract of `{spoken(function)}` says nothing about `{name}`",
                f"list it under `reads` or `writes`; `reads {name}[0];` says that it is unused",
            )


def declassifications(spec: Spec, names: Names, marks: Marks) -> list[Declassification]:
    statements = spec.all(syntax.Declassify)
    return [each for s in statements for each in _declassifications(s, names, marks)]


def _linear(end: Expression, callee: Function, names: Names) -> tuple[int, int, int] | None:
    """The constant, the parameter and its factor, if the end of a range names a parameter."""
    if {each.name for each in callee.parameters}.isdisjoint(lexer.words(end.text)):
        return None
    length = lengths.parse(end.text, end.location, callee, names)
    terms = length.operands if length.operator == "+" else [length]
    constant = sum(term.number for term in terms if term.operator == "number")
    variable = [term for term in terms if term.operator != "number"]
    factors = variable[0].operands if variable and variable[0].operator == "*" else variable[:1]
    reads = [factor.value for factor in factors if factor.operator == "read"]
    scale = math.prod(factor.number for factor in factors if factor.operator == "number")
    if len(variable) != 1 or len(reads) != 1 or any(factor.operands for factor in factors):
        raise InputError(
            end.location, "a range ends at a constant, a multiple of a parameter, or their sum"
        )
    if not 0 < scale <= MAX_OBJECT_BYTES or constant > MAX_OBJECT_BYTES:
        raise InputError(end.location, f"a range has from 1 to {MAX_OBJECT_BYTES:,} bytes")
    return constant, parameter_index(callee, Name(reads[0], end.location)), scale


def _declassifications(
    statement: syntax.Declassify, names: Names, marks: Marks
) -> list[Declassification]:
    caller, name = names.defined_function(statement.caller), statement.parameter
    callee = names.function(statement.name)
    if callee.id not in caller.references:
        users = [spoken(f) for f in names.program.functions if callee.id in f.references]
        raise InputError(
            statement.name.location,
            f"`{statement.caller.text}` does not call `{statement.name.text}` itself",
            f"it is called by `{'`, `'.join(users[:6])}`" if users else "",
        )
    size: int | None
    if name.text == "return":
        index, size = None, callee.result.size
        if not size:
            raise InputError(name.location, f"`{statement.name.text}` has no result")
    else:
        index = parameter_index(callee, name)
        _target(callee.parameters[index].type, name)
        size = _declared_size(callee.parameters[index].type)
    linear = statement.bytes and index is not None and _linear(statement.bytes.end, callee, names)
    if statement.bytes and linear:
        bounds = names.constant(statement.bytes.start, caller.unit, 0, MAX_OBJECT_BYTES), linear[0]
        if bounds[0] > bounds[1]:
            fix = f"add its start to its end, as in `{bounds[0]} .. {bounds[0]} + size`"
            raise InputError(statement.bytes.location, "this range may end before it starts", fix)
    elif statement.bytes:
        bounds = names.byte_range(statement.bytes, caller.unit, size or MAX_OBJECT_BYTES)
    elif size:
        bounds = (0, size)
    else:
        raise InputError(
            name.location,
            f"the size of `{name.text}` is unknown",
            f"say which bytes are public, as in `{name.text}[0 .. 32]`",
        )
    fixed = Declassification(
        location=statement.name.location,
        caller=caller.id,
        callee=callee.id,
        parameter=index,
        bytes=bounds,
        why=marks.reason(statement.why.text, statement.why.location),
        export=statement.export,
    )
    if not linear:
        return [fixed]
    rest = replace(fixed, bytes=(bounds[1], bounds[1]), count=linear[1], scale=linear[2])
    return [fixed, rest] if bounds[0] < bounds[1] else [rest]
