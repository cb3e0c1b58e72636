"""Makes up the inputs of a call: ones that are likely to be valid, and spoilt ones."""

import itertools
import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from partitioner.emulator.blocks import Block
from partitioner.model import lengths
from partitioner.model.wire import Operation, Value

_USUAL_LENGTH = 45  # elements: more than a block of most ciphers, and no multiple of one
_MOST_SOURCES = 3  # for one parameter
_NUMBERS = (1, 0, 2, 3, 16, 255, -1)


class _Seen(NamedTuple):
    value: Value
    data: bytes
    is_output: bool


def takes(value: Value) -> bool:
    return value.flow in ("in", "inout") and value.form != "handle"


class Inputs:
    def __init__(self, generator: random.Random) -> None:
        self._generator = generator
        self._calls: list[list[_Seen]] = []

    def remember(self, request: Block, reply: Block) -> None:
        values = [value for value in request.operation.values if value.form == "bytes"]
        outputs = [_Seen(v, reply.get(v), True) for v in values if v.flow in ("out", "inout")]
        self._calls.append(outputs + [_Seen(v, request.get(v), False) for v in values if takes(v)])

    @staticmethod
    def suits(source: Value, value: Value) -> bool:
        if value.variable:
            return source.variable or source.name == value.name
        return source.size == value.size

    def fed(self, value: Value) -> list[bytes]:
        """Earlier bytes that fit: namesakes first, then other outputs, then other inputs."""
        fitting = self._fitting(value, itertools.chain(*self._calls))
        return list(dict.fromkeys(seen.data for seen in fitting))[:_MOST_SOURCES]

    def _fitting(self, value: Value, among: Iterable[_Seen]) -> list[_Seen]:
        fitting = [
            seen
            for seen in among
            if len(seen.data) == value.size
            or (value.variable and self.suits(seen.value, value) and len(seen.data) < value.size)
        ]
        return sorted(fitting, key=lambda seen: (seen.value.name != value.name, not seen.is_output))

    def _replies(self, buffers: list[Value]) -> list[list[bytes | None]]:
        """Inputs that each come from one earlier call, as a message comes with its signature."""
        scored = []
        for call in self._calls:
            best = [next(iter(self._fitting(value, call)), None) for value in buffers]
            found = [(seen, v) for seen, v in zip(best, buffers, strict=True) if seen]
            namesakes = [seen for seen, value in found if seen.value.name == value.name]
            if any(seen.is_output for seen, _ in found):
                score = sum(seen.is_output for seen in namesakes), len(namesakes), len(found)
                scored.append((score, [seen.data if seen else None for seen in best]))
        scored.sort(key=lambda item: item[0], reverse=True)
        return [contents for _, contents in scored[:_MOST_SOURCES]]

    def fill(self, op: Operation) -> Iterator[Block]:
        """Blocks without their handles, the most promising first."""
        buffers = _buffers(op)
        sources = [[*self.fed(value), self._fresh(value)] for value in buffers]
        for reply in self._replies(buffers):
            found = zip(reply, sources, strict=True)
            yield self._block(op, [source[0] if data is None else data for data, source in found])
        ranks = itertools.islice(itertools.product(*(range(len(s)) for s in sources)), 4096)
        for rank in sorted(ranks, key=sum)[:6]:
            yield self._block(op, [source[i] for source, i in zip(sources, rank, strict=True)])
        yield self._block(op, [bytes(len(source[-1])) for source in sources])
        if any(value.variable for value in buffers):
            pairs = zip(buffers, sources, strict=True)
            yield self._block(op, [b"" if value.variable else s[0] for value, s in pairs])
        for number in _NUMBERS[1:] if numbers(op) else ():
            yield self._block(op, [source[0] for source in sources], number)

    def made_of(self, op: Operation, number: int) -> Iterator[Block]:
        """Every integer is `number`, and the buffers repeat it. Then it is every length too."""
        unit = number.to_bytes(max(1, (number.bit_length() + 7) // 8), "little")
        sizes = (len(self._fresh(value)) for value in _buffers(op))
        block = self._block(op, [(unit * size)[:size] for size in sizes], number)
        yield block.copy()
        if counts := {v.name: min(number, v.maximum) * v.element for v in op.values if v.length}:
            block.fit(counts)
            yield block

    def spoil(self, accepted: Block, thorough: bool) -> Iterator[Block]:
        made = {bytes(accepted.data)}
        for block in self._variants(accepted) if thorough else self._flips(accepted):
            if bytes(block.data) not in made and block.lengths_are_valid:
                made.add(bytes(block.data))
                yield block

    def _flips(self, accepted: Block) -> Iterator[Block]:
        for value in _buffers(accepted.operation):
            if not value.secret and (data := bytearray(accepted.get(value))):
                data[-1] ^= 1
                block = accepted.copy()
                block.put(value, bytes(data))
                yield block

    def _variants(self, accepted: Block) -> Iterator[Block]:
        op = accepted.operation
        yield from self._flips(accepted)
        buffers = [value for value in _buffers(op) if not value.secret]
        for value in buffers:
            for data in self.fed(value):
                block = accepted.copy()
                block.put(value, data)
                yield block
        random_bytes = self._generator.randbytes(op.size)
        for filling in (random_bytes, bytes(op.size), b"\xff" * op.size):
            block = accepted.copy()
            for value in buffers:
                block.put(value, filling)
            yield block
        variable = [value for value in op.values if value.length]
        for sizes in ({v.name: 0 for v in variable}, {v.name: v.size for v in variable}):
            block = accepted.copy()
            block.fit(sizes)
            yield block
        for value, number in itertools.product(numbers(op), _NUMBERS):
            block = accepted.copy()
            block.put_number(value, number)
            yield block

    def _fresh(self, value: Value) -> bytes:
        usual = _USUAL_LENGTH * value.element if value.variable else value.size
        return self._generator.randbytes(min(usual, value.size))

    def _block(self, op: Operation, contents: list[bytes], number: int = _NUMBERS[0]) -> Block:
        block = Block(op)
        sizes = {v.name: _USUAL_LENGTH * v.element for v in op.values if v.length and not takes(v)}
        for value, data in zip(_buffers(op), contents, strict=True):
            block.put(value, data + self._generator.randbytes(value.size - len(data)))
            sizes[value.name] = len(data)
        for value in numbers(op):
            block.put_number(value, number)
        block.offer_room()
        block.fit(sizes)
        return block


def _buffers(op: Operation) -> list[Value]:
    rooms = {value.set_through for value in op.values}
    return [v for v in op.values if takes(v) and v.form != "integer" and v.name not in rooms]


def numbers(op: Operation) -> list[Value]:
    """Integers that are not lengths."""
    read = {leaf.value for v in op.values if v.length for leaf in lengths.reads(v.length)}
    return [v for v in op.values if takes(v) and v.form == "integer" and v.name not in read]
