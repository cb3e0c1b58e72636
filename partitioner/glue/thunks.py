"""The thin functions through which the glue calls a service's own code.

Each stands at the end of the unit that defines what it calls, so it sees that unit's types and
statics. It names nothing else but with the prefix `split_`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from partitioner.glue import blocks, formats, records
from partitioner.glue.source_half import SourceHalf
from partitioner.model import wire
from partitioner.model.interface import Entry
from partitioner.model.program import CType, Function
from partitioner.model.ranges import round_up


@dataclass
class Thunk:
    unit: str
    prototype: str
    statements: list[str]
    assertions: list[str] = field(default_factory=list)
    declared: bool = True  # in split_calls.h, and not by the source
    # These are set if it may need a guard, which has the same parameters.
    name: str = ""
    parameters: list[str] = field(default_factory=list)
    guard_prototype: str = ""

    @property
    def returns(self) -> bool:
        return not self.prototype.startswith("void ")


@dataclass(frozen=True)
class Slot:
    """A parameter of an entry's thunk. A "value" is a word; the others are addresses."""

    passes: str  # "value", "bytes", "object", "cache" or "state"
    value: wire.Value | None = None

    @property
    def name(self) -> str:
        if self.value is None:
            return "split_state"
        return f"split_{'cache' if self.passes == 'cache' else 'arg'}_{self.value.name}"

    @property
    def declaration(self) -> str:
        return f"uint64_t {self.name}" if self.passes == "value" else f"void *{self.name}"


def slots(operation: wire.Operation, part: wire.Part) -> list[Slot]:
    """The entry's own parameters, caches and state; then the slices and a result in memory."""
    passing = {"integer": "value", "bytes": "bytes", "handle": "object"}
    own = [v for v in operation.values if v.form != "slice" and v.name != blocks.RESULT]
    found = [Slot(passing[value.form], value) for value in own]
    found += [Slot("cache", operation.value(name)) for name in part.caches]
    found += [Slot("state")] if operation.state_size else []
    found += [Slot("bytes", operation.value(n)) for n in dict.fromkeys(part.loads + part.saves)]
    if part.returns and not returns_word(operation, part):
        found.append(Slot("bytes", operation.value(blocks.RESULT)))
    return found


def lay_out_local(service: wire.Layout, operation: wire.Operation) -> tuple[dict[str, int], int]:
    """The host's own memory for a call: the sizes, then the state and stand-ins.

    Gives the offsets by the slots' names, and the size.
    """
    variable = sum(value.variable for value in operation.values if value.form != "slice")
    end = round_up(wire.WORD * variable, service.alignment)
    offsets: dict[str, int] = {}
    for part in operation.parts:
        for slot in slots(operation, part) if part.side == "host" else []:
            if slot.passes in ("value", "bytes") or slot.name in offsets:
                continue
            offsets[slot.name] = end
            if slot.value is None:
                end += operation.state_size
            else:
                kind = service.kind(slot.value.kind)
                end += kind.cache_size if slot.passes == "cache" else kind.cache_offset
    return offsets, end


def returns_word(operation: wire.Operation, part: wire.Part) -> bool:
    if not part.returns:
        return False
    return operation.has_status or operation.value(blocks.RESULT).form == "integer"


def _slice_address(value: wire.Value, state_type: str) -> str:
    base = f"split_arg_{value.handle}"
    if value.member:
        base = "&" + value.member.replace("state", f"(({state_type} *)split_state)", 1)
    return f"(char *){base}" + (f" + {value.start}" if value.start else "")


def _for_part(half: SourceHalf, operation: wire.Operation, part: wire.Part) -> Thunk:
    entry, plan = half.inputs.entry(operation.name), half.inputs.plan(operation.name)
    parameters = slots(operation, part)
    by_value = {p.name: p.type.spelling for p in entry.parameters if p.by_value}
    arguments = []
    for slot in parameters:
        if slot.value and (slot.value.form == "slice" or slot.value.name == blocks.RESULT):
            continue
        spelling = by_value.get(slot.value.name) if slot.value and slot.passes == "bytes" else None
        arguments.append(f"*({spelling} *){slot.name}" if spelling else slot.name)
    call = f"{part.function}({', '.join(arguments)})"

    def move(name: str, pattern: str) -> str:
        value = operation.value(name)
        place = _slice_address(value, plan.state.type if plan.state else "")
        return f"__builtin_memcpy({pattern.format(place, f'split_arg_{name}')}, {value.size});"

    loads = [move(name, "{0}, {1}") for name in part.loads]
    saves = [move(name, "{1}, {0}") for name in part.saves]
    word = returns_word(operation, part)
    if word and saves:
        body = [f"uint64_t split_result = {call};", *saves, "return split_result;"]
    elif word:
        body = [f"return {call};"]
    elif part.returns and entry.result:
        kept = "__builtin_memcpy(split_arg_return, &split_result, sizeof(split_result));"
        body = [f"{entry.result.type.spelling} split_result = {call};", kept, *saves]
    else:
        body = [f"{call};", *saves]

    declared = (slot.declaration for slot in parameters)
    storages = [*([plan.state] if plan.state else []), *(plan.caches[n] for n in part.caches)]
    return Thunk(
        unit=half.unit_with(half.inputs.halves.entries[entry.name].file),
        prototype=f"{'uint64_t' if word else 'void'} {part.thunk}({', '.join(declared) or 'void'})",
        statements=loads + body,
        name=part.thunk,
        parameters=[slot.name for slot in parameters],
        assertions=[f"sizeof({storage.type}) <= {storage.size}" for storage in storages]
        + _record_sizes(entry),
    )


def _record_sizes(entry: Entry) -> list[str]:
    """An array parameter may have its type from a declaration in another unit."""
    given = [each.type for each in (*entry.parameters, entry.result) if each]
    types = [each.element if each.category == "pointer" else each for each in given]
    records = (
        each for each in types if each and each.name and each.category in ("struct", "union")
    )
    return [f"sizeof({each.spelling}) == {each.size}" for each in records]


def _portable(ctype: CType) -> str:
    """A spelling that needs no header but <stdint.h> and <stddef.h>."""
    if ctype.element and ctype.category in ("pointer", "array"):
        return f"{'const ' * ctype.element.const}{_portable(ctype.element)} *"
    return ctype.spelling if records.is_standard(ctype.spelling) else ctype.canonical


def _for_random(half: SourceHalf, function: Function) -> Thunk:
    form = half.inputs.interface.random[function.id]
    names = {form.bytes: "split_bytes", form.size: "split_size"}
    result = "split_size" if form.success is None else form.success
    declared = (
        f"{_portable(each.type)} {names.get(i, f'split_unused{i} __attribute__((unused))')}"
        for i, each in enumerate(function.parameters)
    )
    return Thunk(
        unit=half.unit_of(function.unit, function.location.file),
        prototype=f"{_portable(function.result)} {function.name}({', '.join(declared)})",
        statements=["split_random(split_bytes, split_size);"]
        + ([] if function.result.category == "void" else [f"return {result};"]),
        declared=False,
    )


def _for_hook(half: SourceHalf, called: str, name: str, parameters: list[str]) -> Thunk:
    """It gives 1 if the function refuses."""
    function = half.inputs.functions[called]
    call = f"{function.name}({', '.join(parameters)})"
    is_void = function.result.category == "void"
    return Thunk(
        half.unit_of(function.unit, function.location.file),
        f"int {name}({', '.join(f'void *{each}' for each in parameters)})",
        [f"{call};", "return 0;"] if is_void else [f"return {call} != 0;"],
        name=name,
        parameters=parameters,
    )


def _for_kinds(half: SourceHalf, service: wire.Layout) -> Iterator[Thunk]:
    for kind in half.inputs.interface.kinds:
        pool = service.kind(kind.name)
        if kind.destructor and pool.destructor:
            function = half.inputs.functions[kind.destructor]
            yield Thunk(
                half.unit_of(function.unit, function.location.file),
                f"void {pool.destructor}(void *split_object)",
                [f"{function.name}(split_object);"],
                name=pool.destructor,
                parameters=["split_object"],
            )
        if kind.restore and pool.restore:
            yield _for_hook(half, kind.restore, pool.restore, ["split_object"])
        for each in kind.evolution.migrations:
            name = formats.thunk_of(each, kind.name)
            yield _for_hook(half, each.function, name, ["split_object", "split_before"])


def _for_globals(half: SourceHalf, service: wire.Layout) -> Iterator[Thunk]:
    for each in half.inputs.interface.evolution.migrations:
        yield _for_hook(half, each.function, formats.thunk_of(each, "globals"), ["split_before"])
    for name, kept in zip(half.inputs.interface.persistent, service.persistent, strict=True):
        variable = half.inputs.globals[name]
        yield Thunk(
            half.unit_of(variable.unit, variable.location.file),
            f"void *{kept.thunk}(void)",
            [f"return (void *)&{variable.name};"],
            [f"sizeof({variable.name}) == {kept.size}"],
        )


def random_sources(half: SourceHalf) -> list[Function]:
    functions = (half.inputs.functions[name] for name in half.inputs.interface.random)
    return [function for function in functions if half.calls(function)]


def collect(half: SourceHalf, service: wire.Layout) -> list[Thunk]:
    thunks = [
        _for_part(half, operation, part)
        for operation in service.entries
        for part in operation.parts
        if part.side == half.side
    ]
    if half.side == "ta":
        thunks += [*_for_kinds(half, service), *_for_globals(half, service)]
    for thunk in thunks:
        if thunk.name in service.interruptible:
            thunk.guard_prototype = thunk.prototype.replace(
                thunk.name, service.callee(thunk.name), 1
            )
    return thunks + [_for_random(half, function) for function in random_sources(half)]
