"""Lays out the block of one operation and lists what each of its commands copies."""

import msgspec

from partitioner.glue import text
from partitioner.model import lengths, shapes, wire
from partitioner.model.interface import Entry, Parameter
from partitioner.model.plan import Crossing, EntryPlan
from partitioner.model.ranges import round_up
from partitioner.model.wire import Command, Operation, Transfer, Value

RESULT = "return"


def is_word(value: Value) -> bool:
    return value.form in ("integer", "handle")


def place(values: list[Value], alignment: int) -> tuple[int, int]:
    """Give each value its offset. Returns the block's fixed size and its whole size."""
    end = wire.HEADER_SIZE
    for value in filter(is_word, values):
        value.offset, end = end, end + wire.WORD
    ends = []
    for variable in (False, True):
        end = round_up(end, alignment)
        for value in values:
            if not is_word(value) and value.variable == variable:
                value.offset, end = end, round_up(end + value.size, alignment)
        ends.append(end)
    return ends[0], ends[1]


def whole(value: Value) -> Transfer:
    return Transfer(value.name, value.offset, value.size)


def _hash(*described: object) -> int:
    return text.tag(msgspec.json.encode(described).decode())


def signature(entry: Entry) -> int:
    """Of the names, types and roles of its parameters and its result."""
    result = entry.result and shapes.meaning(entry.result.type)
    parameters = [
        (p.name, p.flow, p.by_value, p.consumed, p.on_failure, p.length)
        + ((p.kind,) if p.kind else (p.size, shapes.meaning(shapes.element(p))))
        for p in entry.parameters
    ]
    return _hash(parameters, result, entry.result_is_status)


def command_id(operation: Operation, command: Command) -> int:
    """Even, and clear of the fixed numbers. Host and TA agree on it only if they agree on all."""
    shape = [
        (v.name, v.form, v.offset, v.size, v.kind, v.member, v.handle, v.start)
        for v in operation.values
    ]
    copies = [
        [(t.offset, t.size, t.extent) for t in ts] for ts in (command.inputs, command.outputs)
    ]
    parts = [part.side for part in operation.parts]
    described = _hash(command.name, operation.signature, operation.size, parts, shape, copies)
    return described & 0x3FFFFFFE | 0x40000000


def alignment_of(entry: Entry, plan: EntryPlan) -> int:
    """Of its own block, which nothing outside the entry may change."""
    wanted = [shapes.element(p).align for p in entry.parameters if not p.kind]
    wanted += [entry.result.type.align] if entry.result else []
    return max([32, *wanted, plan.state.align if plan.state else 1])


def _value(parameter: Parameter) -> Value:
    value = Value(
        name=parameter.name or RESULT,
        form="handle",
        flow=parameter.flow if parameter.name else "out",
        offset=0,
        size=wire.WORD,
        chosen=parameter.chosen,
        release=parameter.release,
        on_failure=parameter.on_failure,
        kind=parameter.kind,
        consumed=parameter.consumed,
    )
    if parameter.flow in ("new", "handle"):
        return value
    by_value = parameter.by_value or not parameter.name
    element = parameter.type if by_value else shapes.element(parameter)
    value.form = "integer" if by_value and shapes.is_integer(element) else "bytes"
    value.size, value.secret, value.signed = parameter.size, parameter.secret, element.signed
    value.element = element.size if element.size and value.size % element.size == 0 else 1
    if value.element == element.size:
        value.bools = shapes.bools(element) if value.flow != "out" else []
        value.padding = shapes.padding(element) if value.flow != "in" else []
    if parameter.length and parameter.length.expression:
        value.length = parameter.length.expression
    elif parameter.length:
        value.set_through = parameter.length.set_through
    return value


class _EntryLayout:
    def __init__(self, entry: Entry, plan: EntryPlan) -> None:
        self.plan = plan
        results = [entry.result] if entry.result and not entry.result_is_status else []
        declared = [_value(item) for item in entry.parameters + results]
        self.values = {value.name: value for value in declared}
        for value in declared:
            if value.set_through and value.on_failure:
                self.values[value.set_through].on_failure = True
        self.slices: dict[tuple[str | None, str | None, int, int], Value] = {}
        for part in plan.parts if len(plan.parts) > 1 else []:
            self.slices_of(part.inputs, "in")
            self.slices_of(part.outputs, "out")

    def slices_of(self, crossings: list[Crossing], flow: str) -> list[Value]:
        """The values that carry bytes of the state or of objects, made on first use."""
        found = []
        for crossing in crossings:
            owner = self.values.get(crossing.parameter or "")
            if not crossing.bytes or not (crossing.member or (owner and owner.form == "handle")):
                continue
            start, end = crossing.bytes
            key = (crossing.member, crossing.parameter, start, end)
            if key not in self.slices:
                name = text.unused(f"slice_{len(self.slices)}", self.values)
                self.values[name] = self.slices[key] = Value(
                    name=name,
                    form="slice",
                    flow="in" if flow == "in" else "out",
                    offset=0,
                    size=end - start,
                    member=crossing.member,
                    handle=crossing.parameter,
                    start=start,
                )
            if self.slices[key].flow != flow:
                self.slices[key].flow = "inout"
            if owner and flow == "in":
                owner.written = True
            found.append(self.slices[key])
        return found

    def ranges(self, index: int, flow: str) -> list[tuple[Value, tuple[int, int] | None]]:
        """The plain parameters that cross into or out of a TA part."""
        part = self.plan.parts[index]
        plain = [v for v in self.values.values() if v.form in ("integer", "bytes")]
        if len(self.plan.parts) == 1:
            return [(v, None) for v in plain if v.flow in (flow, "inout") and v.name != RESULT]
        return [
            (value, crossing.bytes)
            for crossing in (part.inputs if flow == "in" else part.outputs)
            for value in plain
            if value.name == crossing.parameter
        ]

    def inputs(self, index: int, first: bool) -> list[Transfer]:
        # What decides a length or an object is read in the first part and never again.
        deciding = {v.name for v in self.values.values() if v.flow == "handle"}
        deciding |= {read.value for v in self.values.values() for read in lengths.reads(v.length)}
        copies = [whole(v) for v in self.values.values() if v.name in deciding and first]
        for value, span in self.ranges(index, "in"):
            if value.name in deciding:
                continue
            if span and value.form == "bytes":
                copies.append(Transfer(value.name, value.offset + span[0], span[1] - span[0]))
            elif value.length:
                copies.append(Transfer(value.name, value.offset, value.size, "length"))
            else:
                copies.append(whole(value))
        copies += map(whole, self.slices_of(self.plan.parts[index].inputs, "in"))
        return sorted(set(copies), key=lambda copy: copy.offset)

    def outputs(self, index: int, last: bool) -> list[Transfer]:
        part = self.plan.parts[index]
        crossing = self.ranges(index, "out")
        names = {value.name for value, _ in crossing}
        copies = [whole(v) for v in self.values.values() if v.flow == "new" and last]
        if part.returns and RESULT in self.values:
            copies.append(whole(self.values[RESULT]))
        for value, span in crossing:
            if span and span != (0, value.size):
                copies.append(Transfer(value.name, value.offset + span[0], span[1] - span[0]))
            elif value.set_through in names:
                copies.append(Transfer(value.name, value.offset, value.size, "set"))
            elif value.length:
                copies.append(Transfer(value.name, value.offset, value.size, "length"))
            else:
                copies.append(whole(value))
        copies += map(whole, self.slices_of(part.outputs, "out"))
        return sorted(set(copies), key=lambda copy: copy.offset)

    def part(self, index: int, name: str, function: str) -> wire.Part:
        parts = self.plan.parts
        part = parts[index]
        if len(parts) == 1:
            loads, saves = [], []
        elif part.side == "ta":
            loads, saves = self.slices_of(part.inputs, "in"), self.slices_of(part.outputs, "out")
        else:
            loads = self.slices_of(parts[index - 1].outputs if index else [], "out")
            saves = self.slices_of(parts[index + 1].inputs if parts[index + 1 :] else [], "in")
        return wire.Part(
            side=part.side,
            thunk=f"split_call_{name}" if len(parts) == 1 else f"split_part{index + 1}_{name}",
            function=function,
            returns=part.returns,
            caches=part.caches,
            loads=[value.name for value in loads],
            saves=[value.name for value in saves],
        )


def lay_out(
    entry: Entry,
    plan: EntryPlan,
    functions: list[str],
) -> Operation:
    """The operation for an entry, without what depends on the rest of the service.

    `functions` names the C function of each part.
    """
    layout, alignment = _EntryLayout(entry, plan), alignment_of(entry, plan)
    values = list(layout.values.values())
    fixed_size, size = place(values, alignment)
    in_ta = [index for index, part in enumerate(plan.parts) if part.side == "ta"]
    operation = Operation(
        name=entry.name,
        function="",
        signature=signature(entry),
        size=size,
        fixed_size=fixed_size,
        values=values,
        has_status=entry.result_is_status,
        status_release=entry.result.release if entry.result and entry.result_is_status else None,
        state_size=round_up(plan.state.size, alignment) if plan.state else 0,
        batch=entry.batch,
        callers=entry.callers,
    )
    for index, function in enumerate(functions):
        part = layout.part(index, entry.name, function)
        part.returns &= operation.has_status or RESULT in layout.values
        operation.parts.append(part)
    for position, index in enumerate(in_ta, 1):
        command = Command(
            name=entry.name if len(in_ta) == 1 else f"{entry.name}_call{position}",
            id=0,
            part=index,
            inputs=layout.inputs(index, index == in_ta[0]),
            outputs=layout.outputs(index, index == in_ta[-1]),
        )
        command.id = command_id(operation, command)
        operation.commands.append(command)
    return operation
