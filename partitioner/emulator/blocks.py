"""Fills and reads the block of one call, keeping its lengths and booleans valid."""

import itertools
from collections.abc import Iterator, Mapping

from partitioner.model import lengths, wire
from partitioner.model.lengths import Expression
from partitioner.model.wire import Operation, Value

_SMALL = (1, 0, 2, 3, 4, 8, 16, 32, 64)


class Block:
    def __init__(self, operation: Operation, data: bytes | None = None) -> None:
        self.operation = operation
        self.data = bytearray(operation.size if data is None else data)
        # Declassified bytes to put in the place of the true ones, by their order in the call.
        self.forced: dict[int, bytes] = {}

    def copy(self) -> "Block":
        return Block(self.operation, bytes(self.data))

    @property
    def status(self) -> int:
        word = self.data[wire.STATUS_OFFSET : wire.STATUS_OFFSET + wire.WORD]
        return int.from_bytes(word, "little") if self.operation.has_status else 0

    @status.setter
    def status(self, status: int) -> None:
        word = (status % 256**wire.WORD).to_bytes(wire.WORD, "little")
        self.data[wire.STATUS_OFFSET : wire.STATUS_OFFSET + wire.WORD] = word

    def put(self, value: Value, data: bytes, start: int = 0) -> None:
        data = data[: value.size - start]
        self.data[value.offset + start : value.offset + start + len(data)] = data
        for spot in value.bools:
            for offset in offsets(value, spot):
                self.data[offset] &= 1

    def put_number(self, value: Value, number: int) -> None:
        self.put(value, (number % 256**wire.WORD).to_bytes(wire.WORD, "little"))

    def number(self, value: Value) -> int:
        return self._read(value.offset, min(value.size, wire.WORD))

    def get(self, value: Value) -> bytes:
        """A value at its actual length."""
        count: int | None = value.maximum
        if value.set_through:
            count = self.number(self.operation.value(value.set_through))
        elif value.length:
            count = self._length(value.length)
        size = min(value.size, (count or 0) * value.element) if value.variable else value.size
        return bytes(self.data[value.offset : value.offset + size])

    @property
    def lengths_are_valid(self) -> bool:
        counts = ((self._length(v.length), v.maximum) for v in self.operation.values if v.length)
        return all(count is not None and count <= maximum for count, maximum in counts)

    def room(self, value: Value) -> int:
        """How many elements this request lets an output have."""
        setter = self.operation.value(value.set_through) if value.set_through else None
        is_given = setter is not None and setter.flow != "out"
        return min(self.number(setter), value.maximum) if setter and is_given else value.maximum

    def offer_room(self) -> None:
        """Tells an entry that asks how long an output may be that it may be the longest."""
        for value in self.operation.values:
            if (
                value.set_through
                and (room := self.operation.value(value.set_through)).flow != "out"
            ):
                self.put_number(room, value.maximum)

    def fit(self, wanted: Mapping[str, int]) -> None:
        """Sets what lengths are computed from, to approach these sizes. Later ones win."""
        variable = [(v, v.length) for v in self.operation.values if v.length]
        leaves = [leaf for _, length in variable for leaf in lengths.reads(length)]
        nodes = (node for _, length in variable for node in length.walk())
        for number in (*_SMALL, *(node.number for node in nodes if node.operator == "number")):
            for leaf in leaves:
                self._set(leaf, number)
            if self.lengths_are_valid:
                break
        for name, size in wanted.items():
            if length := (value := self.operation.value(name)).length:
                self._approach(length, size // value.element)

    def _approach(self, length: Expression, count: int) -> None:
        """Lengths mostly grow with what they read, so that is bisected. No step makes it worse."""

        def miss() -> tuple[bool, int]:
            return not self.lengths_are_valid, abs((self._length(length) or 0) - count)

        for leaf in lengths.reads(length):
            misses = {self._fetch(leaf): miss()}
            low, high = self._fetch(leaf), leaf.number
            if (self._length(length) or 0) > count:
                low, high = 0, low
            while low <= high:
                self._set(leaf, middle := (low + high) // 2)
                misses[middle] = miss()
                if not self.lengths_are_valid:
                    too_long = middle > next(iter(misses))
                else:
                    too_long = (self._length(length) or 0) > count
                low, high = (low, middle - 1) if too_long else (middle + 1, high)
            self._set(leaf, min(misses, key=misses.__getitem__))

    def _length(self, length: Expression) -> int | None:
        return lengths.evaluate(length, self._fetch)

    def _fetch(self, leaf: Expression) -> int:
        return self._read(self.operation.value(leaf.value).offset, leaf.size)

    def _set(self, leaf: Expression, number: int) -> None:
        data = min(number, leaf.number).to_bytes(leaf.size, "little")
        self.put(self.operation.value(leaf.value), data)

    def _read(self, offset: int, size: int) -> int:
        return int.from_bytes(self.data[offset : offset + size], "little")


def offsets(value: Value, spot: wire.Spot) -> Iterator[int]:
    steps = [range(0, count * stride, stride) for count, stride in spot.repeats]
    elements = range(0, value.size, value.element if value.form == "bytes" else value.size)
    for parts in itertools.product(elements, *steps):
        if spot.offset + sum(parts) < value.size:
            yield value.offset + spot.offset + sum(parts)
