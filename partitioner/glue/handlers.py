"""What the template of a TA's command needs to know, and the C expressions that it uses."""

import re
from collections.abc import Iterator
from itertools import combinations

from partitioner.glue import blocks, text, thunks
from partitioner.model import lengths, wire
from partitioner.model.lengths import Expression
from partitioner.model.wire import Spot, Transfer, Value


class Handler:
    """One command of an entry. Its locals are named `<what>_<value>`, so none can clash."""

    def __init__(self, service: wire.Layout, op: wire.Operation, position: int) -> None:
        self.service = service
        self.op = op
        self.command = op.commands[position]
        self.part = op.parts[self.command.part]
        self.several = len(op.commands) > 1
        self.first = position == 0
        self.last = position == len(op.commands) - 1
        self.next = None if self.last else op.commands[position + 1]
        shares = not self.several and any(kind.name == wire.CALL_KIND for kind in service.kinds)
        self.frame = "common_frame" if shares else "frame"

        values = op.values
        self.state = text.unused("state", [value.name for value in values])
        self.integers = [v for v in values if v.form == "integer" and v.flow == "in"]
        self.handles = [v for v in values if v.flow == "handle"]
        self.new = [v for v in values if v.flow == "new"]
        self.consumed = [v for v in self.handles if v.consumed]
        self.variable = [v for v in values if v.variable]
        self.measured = [v for v in values if v.length]
        self.fixed_end = 0
        if any(not blocks.is_word(value) and not value.variable for value in values):
            self.fixed_end = op.fixed_size

        copies = [(copy, op.value(copy.value)) for copy in self.command.inputs]
        self.word_inputs = [copy for copy, value in copies if blocks.is_word(value)]
        self.variable_inputs = [copy for copy, value in copies if value.variable]
        self.fixed_inputs = [c for c, v in copies if not blocks.is_word(v) and not v.variable]
        self.with_bools = [
            value
            for value in values
            if value.bools
            and (
                any(v is value for _, v in copies) or (value in self.integers and not self.several)
            )
        ]

        self.has_status = op.has_status and self.part.returns
        self.has_result = not op.has_status and thunks.returns_word(op, self.part)
        self.released_status = op.status_release is not None
        self.cleans = bool(self.new or self.fixed_end or self.variable or op.state_size)
        sets_length = bool(self.set_outputs(True) or self.set_outputs(False))
        fails_late = sets_length or op.saves_globals
        destructors = any(service.kind(value.kind).destructor for value in self.new)
        self.tracks_construction = destructors and fails_late and not self.several

    @property
    def offsets(self) -> list[tuple[str, int]]:
        found = [(value.name, value.offset) for value in self.op.values]
        found += [(self.state, self.op.size)] if self.op.state_size else []
        return sorted(found, key=lambda pair: pair[1])

    def made(self, value: Value) -> str:
        """Where a new handle is kept until the host has it."""
        return f"session->made[{self.new.index(value)}]" if self.several else f"new_{value.name}"

    def size_index(self, value: Value) -> int:
        return self.measured.index(value)

    @property
    def bad_handles(self) -> list[str]:
        conditions = [f"!object_{value.name}" for value in self.handles]
        for one, other in combinations(self.handles, 2):
            changed = one.written or one.consumed or other.written or other.consumed
            if one.kind == other.kind and changed:
                conditions.append(f"object_{one.name} == object_{other.name}")
        return conditions

    @property
    def stale_caches(self) -> list[tuple[Value, wire.Pool]]:
        written = [v for v in self.handles if v.written and not v.consumed]
        pairs = [(value, self.service.kind(value.kind)) for value in written]
        return [(value, kind) for value, kind in pairs if kind.cache_size]

    def _spell(self, read: Expression) -> str:
        return f"value_{read.value}"

    def refusals(self, value: Value) -> str:
        assert value.length
        return " || ".join(lengths.refusals(value.length, self._spell, value.maximum))

    def length(self, value: Value) -> str:
        assert value.length
        return lengths.in_bytes(value.length, self._spell, value.element)

    def _copies(self, value: Value) -> list[Transfer]:
        both = self.command.inputs + self.command.outputs
        return [copy for copy in both if copy.value == value.name]

    def extent(self, value: Value) -> str:
        """How many bytes of a value the call can touch."""
        exact = all(copy.extent == "length" for copy in self._copies(value))
        if value.length and exact:
            return f"size_{value.name}"
        return str(value.size)

    @property
    def zeroed(self) -> list[Value]:
        """Values of variable length that no input fills. A held frame starts as zeros."""
        filled = {copy.value for copy in self.variable_inputs if copy.extent == "length"}
        exact = {value.name for value in self.variable if self.extent(value).startswith("size_")}
        return [] if self.several else [v for v in self.variable if v.name not in filled & exact]

    def at(self, copy: Transfer) -> str:
        return _sum(f"at_{copy.value}", copy.offset - self.op.value(copy.value).offset)

    def size(self, copy: Transfer) -> str:
        if copy.extent == "fixed":
            return str(copy.size)
        if copy.extent == "length":
            return f"size_{copy.value}"
        element = self.op.value(copy.value).element
        return f"set_{copy.value}" + (f" * {element}" if element > 1 else "")

    def outputs(self, always: bool) -> list[tuple[Transfer, Value]]:
        pairs = [(copy, self.op.value(copy.value)) for copy in self.command.outputs]
        return [(copy, value) for copy, value in pairs if value.on_failure == always]

    def set_outputs(self, always: bool) -> list[Value]:
        return [value for copy, value in self.outputs(always) if copy.extent == "set"]

    def spots(self, value: Value, spots: list[Spot]) -> Iterator[tuple[str, str, int]]:
        """For each spot: the loops that visit it in every element, its offset and its size."""
        for spot in spots:
            loops, at = [], _sum(f"at_{value.name}", spot.offset)
            bounds = [(str(count), stride) for count, stride in spot.repeats]
            if value.maximum > 1 or value.variable:
                extent = self.extent(value)
                count = f"{extent} / {value.element}" if value.element > 1 else extent
                bounds.insert(0, (str(value.maximum) if extent.isdigit() else count, value.element))
            for depth, (bound, stride) in enumerate(bounds):
                i = f"i{depth or ''}"
                loops.append(f"for (size_t {i} = 0; {i} < {bound}; {i}++)")
                at += f" + {i}" + (f" * {stride}" if stride > 1 else "")
            yield " ".join(loops), at, spot.size

    @property
    def arguments(self) -> list[str]:
        found = []
        for slot in thunks.slots(self.op, self.part):
            name = slot.value.name if slot.value else self.state
            if slot.passes == "cache" and slot.value:
                found.append(f"object_{name} + {self.service.kind(slot.value.kind).cache_offset}")
            elif slot.passes in ("value", "object"):
                found.append(f"{slot.passes}_{name}")
            else:
                found.append(f"{self.frame} + at_{name}")
        return found


def without_dead_results(function: str) -> str:
    """Drop each `res = X;` that another replaces before a jump or a return can see it."""
    lines = function.split("\n")
    unseen = None
    for index, line in enumerate(lines):
        if "goto out" in line or line == "out:":
            unseen = None
        elif setting := re.fullmatch(r"\t(TEE_Result )?res = (\w+);", line):
            if unseen is None:
                unseen = index
            else:
                lines[unseen] = re.sub(r"\w+;$", f"{setting[2]};", lines[unseen])
                lines[index] = "\0"
    return "\n".join(line for line in lines if line != "\0").replace("{\n\n", "{\n")


def _sum(name: str, offset: int) -> str:
    return f"{name} + {offset}" if offset else name
