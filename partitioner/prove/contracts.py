"""The ACSL conditions of an entry's command, derived from the wire model and nothing else.

They speak of `watch`, one arbitrary offset in the block and the frame, so they need no quantifier.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations

from partitioner.glue import blocks, thunks
from partitioner.model import lengths, wire
from partitioner.model.lengths import Expression
from partitioner.model.wire import Transfer, Value

Clause = tuple[str, str]  # a name in claims.WORDS, and a predicate


def either(conditions: Iterable[str]) -> str:
    return "(" + (" || ".join(f"({c})" for c in conditions) or r"\false") + ")"


def both(conditions: Iterable[str]) -> str:
    return "(" + (" && ".join(f"({c})" for c in conditions) or r"\true") + ")"


def span(offset: int | str, size: int | str) -> str:
    return f"{offset} <= watch < {offset} + {size}"


def any_of(copies: Iterable[Transfer]) -> str:
    return either(span(copy.offset, copy.size) for copy in copies)


class Thunk:
    """The function through which the glue calls a part of an entry."""

    def __init__(self, op: wire.Operation, part: wire.Part) -> None:
        self.name = part.thunk
        self.slots = thunks.slots(op, part)
        self.returns_word = thunks.returns_word(op, part)

    def prototype(self, name: str) -> str:
        parameters = ", ".join(slot.declaration for slot in self.slots) or "void"
        return f"{'uint64_t' if self.returns_word else 'void'} {name}({parameters})"


class EntryContract:
    """For an entry that is one call into the TA."""

    def __init__(self, service: wire.Wire, op: wire.Operation) -> None:
        self.service, self.op = service, op
        (self.command,) = op.commands
        self.part = op.parts[self.command.part]
        self.thunk = Thunk(op, self.part)
        self.has_status = op.has_status and self.part.returns
        self.is_guarded = self.part.thunk in service.guards
        self.handles = [value for value in op.values if value.flow == "handle"]
        self.new = [value for value in op.values if value.flow == "new"]

    def _word(self, value: Value) -> str:
        return f"first_read({value.offset}, {value.size})"

    def _number(self, node: Expression) -> str:
        return lengths.to_c(node, lambda read: self._word(self.op.value(read.value)), True)

    def _is_exact(self, node: Expression) -> Iterator[str]:
        """Every value on the way is one on which C and mathematics agree."""
        for operand in node.operands:
            yield from self._is_exact(operand)
        if node.operator in ("/", "%"):
            yield f"{self._number(node.operands[1])} != 0"
        if node.operator != "number":
            yield f"0 <= {self._number(node)} <= {lengths.LIMIT if node.operands else node.number}"

    def _bytes(self, value: Value) -> str:
        """How much of a value the service may touch."""
        return (
            f"{self._number(value.length)} * {value.element}" if value.length else f"{value.size}"
        )

    def _copied(self, copy: Transfer) -> str:
        value = self.op.value(copy.value)
        if copy.extent == "set" and value.set_through:
            count = self.op.value(value.set_through)
            size = f"left_in_frame({count.offset}, {count.size}) * {value.element}"
            return f"{span(copy.offset, size)} && {size} <= {value.size}"
        return span(copy.offset, self._bytes(value) if copy.extent == "length" else copy.size)

    @property
    def touched(self) -> str:
        given = [s.value for s in self.thunk.slots if s.passes == "bytes" and s.value]
        spans = [span(value.offset, self._bytes(value)) for value in given]
        state = [span(self.op.size, self.op.state_size)] if self.op.state_size else []
        return either(spans + state)

    def _found(self, value: Value) -> str:
        """The arguments of object_at() for a handle."""
        kind = self.service.kind(value.kind).number
        if value.flow == "new":
            count = self.new.index(value) + 1
            return f"{count}, {kind}, new_handle({count})"
        return f"0, {kind}, {self._word(value)}"

    def _arguments(self) -> Iterator[Clause]:
        for slot in self.thunk.slots:
            value, pointer = slot.value, f"(char *){slot.name}"
            if value is None:
                yield "private_copies", f"{pointer} == FRAME + {self.op.size}"
            elif slot.passes == "bytes":
                yield "private_copies", f"{pointer} == FRAME + {value.offset}"
                yield "bounds", f"{value.offset + value.size} <= FRAME_BYTES"
            elif slot.passes == "value":
                yield "private_copies", f"{slot.name} == {self._word(value)}"
                if value.bools:
                    yield "lengths", f"{slot.name} <= 1"
            elif slot.passes == "object":
                yield "right_object", f"IS_OBJECT({slot.name}, {self._found(value)})"
            else:
                cache = self.service.kind(value.kind).cache_offset
                yield "right_object", f"IS_OBJECT({pointer} - {cache}, {self._found(value)})"

    def call_conditions(self) -> list[Clause]:
        """What must hold when the service's code is entered."""
        clauses = [*self._arguments(), ("not_stale", "closes == 0 && ran == 0")]
        for one, other in combinations(self.handles, 2):
            if one.kind == other.kind and any(v.written or v.consumed for v in (one, other)):
                apart = f"object_at({self._found(one)}) != object_at({self._found(other)})"
                clauses.append(("right_object", apart))
        for value in self.op.values:
            if value.length:
                fits = f"{self._bytes(value)} <= {value.size}"
                clauses.append(("lengths", both([*self._is_exact(value.length), fits])))
        inputs = [c for c in self.command.inputs if not blocks.is_word(self.op.value(c.value))]
        filled = either(map(self._copied, inputs))
        clauses.append(("inputs_or_zeros", f"held == ({filled} ? HOLDS_INPUT : HOLDS_ZERO)"))
        names = [caller.name for caller in self.service.callers]
        if self.op.callers:
            allowed = either(f"is_caller({names.index(name)})" for name in self.op.callers)
            clauses.append(("callers", allowed))
        grouped = {name: [c for n, c in clauses if n == name] for name, _ in clauses}
        return [(name, both(conditions)) for name, conditions in grouped.items()]

    def _is_due(self, value: Value) -> str:
        failed = self.has_status and not value.on_failure
        return r"\result == 0" + (" && returned == 0" if failed else "")

    def _content(self, value: Value) -> str:
        if blocks.is_word(value):
            new = value.flow == "new"
            word = f"new_handle({self.new.index(value) + 1})" if new else "returned"
            return f"sent == HOLDS_WORD && sent_at == {value.offset} && sent_word == {word}"
        if value.padding:
            return "sent == HOLDS_RESULT || sent == HOLDS_ZERO"
        return f"sent == ({self.touched} ? HOLDS_RESULT : HOLDS_ZERO)"

    def _reply(self) -> Iterator[Clause]:
        may, must, contents = [], [], []
        if self.has_status:
            status = span(wire.STATUS_OFFSET, wire.WORD)
            may.append(status)
            must.append(rf"\result == 0 && {status}")
            contents.append(f"{status} ==> sent == HOLDS_WORD && sent_word == returned")
        for copy in self.command.outputs:
            value = self.op.value(copy.value)
            due = f"{self._is_due(value)} && {self._copied(copy)}"
            may.append(self._copied(copy) if value.on_failure else due)
            must.append(due)
            contents.append(f"{span(copy.offset, copy.size)} ==> ({self._content(value)})")
        yield "only_outputs", f"written != 0 ==> ran == 1 && {either(may)}"
        yield "right_reply", f"written != 0 ==> {both(contents)}"
        yield "whole_reply", rf"(\result == 0 ==> ran == 1) && ({either(must)} ==> written == 1)"
        if self.op.saves_globals:
            yield "saved_first", r"written != 0 || \result == 0 ==> saved == 1"
        if self.is_guarded:
            yield "ends_there", r"ran == 1 && halted ==> written == 0 && \result != 0"

    def outcomes(self) -> Iterator[Clause]:
        """What must hold when the command returns."""
        words = [value for value in self.op.values if blocks.is_word(value) and value.flow == "in"]
        inputs = any_of([*self.command.inputs, *map(blocks.whole, words)])
        yield "only_inputs", f"fetched != 0 ==> {inputs}"
        yield from self._reply()
        yield "wiped", "held == HOLDS_ZERO"
        spent = [f"ran == 1 && token == {self._word(v)}" for v in self.handles if v.consumed]
        halted = "halted" if self.is_guarded else r"\false"
        written = [v for v in self.handles if v.written and self.is_guarded]
        discarded = [f"ran == 1 && halted && token == {self._word(v)}" for v in written]
        dropped = [
            f"made >= {count} && token == new_handle({count}) && !({self._is_due(value)})"
            for count, value in enumerate(self.new, 1)
        ]
        closed = f"token_closed == 1 <==> {either(spent + dropped + discarded)}"
        yield "handles_released", f"made <= {len(self.new)} && ({closed})"
        if spent:
            yield "destroyed", f"{either(spent)} && !{either(discarded)} ==> token_destroyed == 1"
        caches = []
        for value in self.handles:
            kind = self.service.kind(value.kind)
            if (value.written or self.is_guarded) and not value.consumed and kind.cache_size:
                due = f"!{halted}" if value.written else halted
                at = f"pool_watch - object_at({self._found(value)})"
                caches.append(
                    f"ran == 1 && {due} && {kind.cache_offset} <= {at} < {kind.slot_size}"
                )
        yield "caches", f"pool_wiped == 1 <==> {either(caches)}"
