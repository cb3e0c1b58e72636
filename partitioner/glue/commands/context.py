"""What the steps of one command share: its values by role, and the C that names them."""

from collections.abc import Iterator

from partitioner.glue import blocks, spelling, text
from partitioner.glue.steps import Loop
from partitioner.model import wire
from partitioner.model.wire import Spot, Transfer, Value


class Context:
    """An entry of `several` commands keeps its frame with the session, which also cleans it."""

    def __init__(self, service: wire.Layout, op: wire.Operation, command: wire.Command) -> None:
        self.service, self.op, self.command = service, op, command
        position = op.commands.index(command)
        self.several = len(op.commands) > 1
        self.first = position == 0
        self.next = next(iter(op.commands[position + 1 :]), None)
        self.frame = "call_frame" if self.several else "frame"
        self.state = text.unused("state", [value.name for value in op.values])

        self.integers = [v for v in op.values if v.form == "integer" and v.flow == "in"]
        self.handles = [v for v in op.values if v.flow == "handle"]
        self.new = [v for v in op.values if v.flow == "new"]
        self.consumed = [v for v in self.handles if v.consumed]
        self.fixed = [v for v in op.values if not blocks.is_word(v) and not v.variable]
        self.variable = [v for v in op.values if v.variable]
        self.measured = [v for v in op.values if v.length]
        self.inputs = [(copy, op.value(copy.value)) for copy in command.inputs]
        self.outputs = [(copy, op.value(copy.value)) for copy in command.outputs]

    @property
    def part(self) -> wire.Part:
        return self.op.parts[self.command.part]

    @property
    def has_status(self) -> bool:
        return self.op.has_status and self.part.returns

    @property
    def needs_session(self) -> bool:
        return bool(self.several or self.handles or self.new or self.op.callers or self.op.kind)

    @property
    def needs_block(self) -> bool:
        return bool(self.inputs or self.outputs or self.has_status)

    @property
    def may_drop_constructed(self) -> bool:
        """Whether the command can fail after the service has made an object with a destructor."""
        sets_length = any(copy.extent == "set" for copy in self.command.outputs)
        destructors = any(self.service.kind(value.kind).destructor for value in self.new)
        return destructors and (sets_length or self.op.saves_globals) and not self.several

    @property
    def constants(self) -> list[str]:
        op, lines = self.op, spelling.constants(self.op)
        if self.fixed and self.variable and not self.several:
            lines.append(f"enum {{ fixed_bytes = {op.fixed_size} }};")
        if op.state_size:
            state = f"at_{self.state} = {op.size}, bytes_{self.state} = {op.state_size}"
            lines.append(f"enum {{ {state} }};")
        return lines

    def made(self, value: Value) -> str:
        """Where a new handle is kept until the host has it."""
        return f"session->made[{self.new.index(value)}]" if self.several else f"new_{value.name}"

    def private(self, value: Value) -> str:
        return f"{self.frame} + {spelling.at(value)}"

    def is_exact(self, value: Value) -> bool:
        """Whether the call touches no more of a value than its length on entry."""
        copies = (copy for copy, copied in self.inputs + self.outputs if copied is value)
        return bool(value.length) and all(copy.extent == "length" for copy in copies)

    def extent(self, value: Value) -> str:
        """How many bytes of a value the call can touch."""
        return f"length_{value.name}" if self.is_exact(value) else spelling.size(value)

    def _copy(self, to: str, source: str, copy: Transfer) -> str:
        value = self.op.value(copy.value)
        at = spelling.at(value, copy.offset - value.offset)
        size = {
            "fixed": spelling.size(value) if copy.size == value.size else str(copy.size),
            "length": f"length_{value.name}",
            "set": spelling.in_bytes(f"set_{value.name}", value),
        }[copy.extent]
        return f"split_copy({to} + {at}, {source} + {at}, {size});"

    def copy_in(self, copy: Transfer) -> str:
        return self._copy(self.frame, "shared", copy)

    def copy_out(self, copy: Transfer) -> str:
        return self._copy("shared", self.frame, copy)

    def spots(
        self, value: Value, spots: list[Spot], invariant: str, assigns: str
    ) -> Iterator[tuple[tuple[Loop, ...], str, int]]:
        """For each spot: the loops that visit it in every element, its address and its size."""
        for spot in spots:
            bounds = [(str(count), stride) for count, stride in spot.repeats]
            if value.maximum > 1 or value.variable:
                per_element = f" / {value.element}" if value.element > 1 else ""
                bounds.insert(0, (self.extent(value) + per_element, value.element))
            loops, address = [], f"{self.frame} + {spelling.at(value, spot.offset)}"
            for depth, (bound, stride) in enumerate(bounds):
                counter = f"i{depth or ''}"
                loops.append(Loop(counter, bound, invariant, assigns))
                address += f" + {counter}" + (f" * {stride}" if stride > 1 else "")
            yield tuple(loops), address, spot.size
