"""How a call ended, as its caller can see it."""

from typing import Literal, NamedTuple

from partitioner.emulator.blocks import Block, offsets
from partitioner.emulator.inputs import takes
from partitioner.model.wire import Operation, Value

_SHOWN_BYTES = 24


class Outcome(NamedTuple):
    # "overflowed": the entry set a length above its maximum, or an integer that the host cannot
    # hold. "guarded": a guard ended it.
    # "broke": the halves gave an error that is not the entry's own.
    end: Literal["succeeded", "failed", "aborted", "overflowed", "broke", "guarded"]
    block: Block  # with the outputs
    status: int = 0
    error: str = ""

    def __str__(self) -> str:
        return {
            "succeeded": "succeeds",
            "failed": f"fails with status {self.status}",
            "aborted": "aborts",
            "guarded": "is ended by a guard",
            "overflowed": "sets a length above its maximum",
        }.get(self.end, f"gives {self.error}")

    def gives(self, value: Value) -> bool:
        return self.end == "succeeded" or (self.end == "failed" and value.on_failure)


def parameters(op: Operation) -> list[Value]:
    """The entry's own, and last its result unless that is a status."""
    return [value for value in op.values if value.form != "slice"]


def outputs(op: Operation) -> list[Value]:
    return [value for value in parameters(op) if value.flow in ("out", "inout")]


def signed(word: int) -> int:
    """An `int` from the register that holds it."""
    return (word + 2**31) % 2**32 - 2**31


def as_in_host(block: Block, value: Value) -> int:
    """What is left of an integer that has been in a host whose own type for it is narrower."""
    number = block.number(value)
    if not 0 < value.host_size < value.size:
        return number
    return (signed(number) if value.signed else number % 2**32) % 2**64


def difference(source: Outcome, halves: Outcome) -> str | None:
    if (source.end, source.status) != (halves.end, halves.status):
        return f"the source {source}, and the built service {halves}"
    # A length comes before the buffer that it measures.
    for value in sorted(outputs(source.block.operation), key=lambda each: each.variable):
        expected, found = _content(source.block, value), _content(halves.block, value)
        if source.gives(value) and expected != found:
            at = next(i for i in range(value.size) if expected[i : i + 1] != found[i : i + 1])
            name = "the result" if value.name == "return" else f"`{value.name}`"
            return (
                f"from byte {at}, {name} is {_hex(expected[at:])} in the source "
                f"and {_hex(found[at:])} in the built service"
            )
    return None


def describe(block: Block, handles: dict[int, str]) -> str:
    """A call with its inputs, and the names of its handles."""
    shown = []
    for value in parameters(block.operation):
        if value.form == "handle" and block.number(value) in handles:
            shown.append(f"{value.name} = {handles[block.number(value)]}")
        elif takes(value):
            is_number = value.form == "integer"
            content = block.number(value) if is_number else _hex(block.get(value))
            shown.append(f"{value.name} = {content}")
    return f"{block.operation.name}({', '.join(shown)})"


def _content(block: Block, value: Value) -> bytes:
    """Without padding, which means nothing."""
    data = bytearray(block.get(value))
    for spot in value.padding:
        for start in (offset - value.offset for offset in offsets(value, spot)):
            data[start : start + spot.size] = bytes(len(data[start : start + spot.size]))
    return bytes(data)


def _hex(data: bytes) -> str:
    more = f"... ({len(data):,} bytes)" if len(data) > _SHOWN_BYTES else ""
    return f"{data[:_SHOWN_BYTES].hex()}{more}" or "empty"
