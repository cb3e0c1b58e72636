"""The bools and integers that outlive a call, and the bounds that they keep between calls.

Bounds are guessed. Each case starts from any value within them, and must end within them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import prod

from partitioner.model import storage, wire
from partitioner.model.program import CType
from partitioner.model.ranges import round_up

Bounds = tuple[int, int]  # the least value and the greatest
Repeats = tuple[tuple[int, int], ...]  # count and stride, the outermost first

MOST_COPIES = 1024  # Eva narrows one at a time, so a scalar with more is left at any value


@dataclass(frozen=True, eq=False)
class Scalar:
    name: str
    offset: int
    size: int = 1
    signed: bool = False
    is_bool: bool = True
    repeats: Repeats = ()
    likely: tuple[int, ...] = ()  # upper bounds

    @property
    def c_type(self) -> str:
        return f"{'' if self.signed else 'u'}int{8 * self.size}_t"

    @property
    def copies(self) -> int:
        return prod(count for count, _ in self.repeats)

    def place(self, base: str, copy: str) -> str:
        """C for the address of a copy, given its number."""
        terms, inner = [base, str(self.offset)], self.copies
        for count, stride in self.repeats:
            inner //= count
            terms.append(f"{copy} / {inner} % {count} * {stride}")
        return f"({self.c_type} *)({' + '.join(terms)})"

    def widen(self, old: Bounds, seen: Bounds, exactly: bool) -> Bounds | None:
        """Bounds that hold both. None if it seems to take any value."""
        low, high = min(old[0], seen[0]), max(old[1], seen[1])
        if exactly or (low, high) == old:
            return low, high
        above = [bound for bound in self.likely if bound >= high]
        return (low, min(above)) if above and low == old[0] else None


def _parts(c_type: CType) -> Iterator[CType]:
    yield c_type
    inner = [c_type.element] if c_type.category == "array" else [f.type for f in c_type.fields]
    for part in inner:
        yield from _parts(part) if part else ()


def holds_pointer(c_type: CType) -> bool:
    return any(part.category == "pointer" for part in _parts(c_type))


def likely_bounds(types: Iterable[CType]) -> set[int]:
    """An integer that is kept is most often an index, a length or an enumerator."""
    parts = [part for each in types for part in _parts(each)]
    counts = {part.count for part in parts if part.count}
    enumerators = {max(n for _, n in part.enumerators) for part in parts if part.enumerators}
    return counts | {count - 1 for count in counts} | enumerators


def within(c_type: CType, name: str, neighbours: Iterable[CType] = ()) -> list[Scalar]:
    """Arrays of integers are data, and the bytes of a union or a bit-field have no one type."""
    likely = tuple(sorted(likely_bounds([c_type, *neighbours])))

    def walk(part: CType, path: str, offset: int, repeats: Repeats) -> Iterator[Scalar]:
        if part.category in ("bool", "integer", "enum") and part.size <= wire.WORD:
            is_bool = part.category == "bool"
            yield Scalar(path, offset, part.size, part.signed, is_bool, repeats, likely)
        elif part.category == "struct":
            for member in (member for member in part.fields if not member.bits):
                inner = f"{path}.{member.name}" if member.name else path
                yield from walk(member.type, inner, offset + member.offset, repeats)
        elif part.element and part.count and part.element.category != "integer":
            yield from walk(part.element, path, offset, (*repeats, (part.count, part.element.size)))

    return [each for each in walk(c_type, name, 0, ()) if each.copies <= MOST_COPIES]


def in_cache(kind: wire.Pool, record: storage.Record) -> Iterator[Scalar]:
    """Members have no types, so any of a word's size is taken for an integer."""
    offset = 0
    for member in storage.packed(record.members):
        offset = round_up(offset, member.align)
        if member.size in (1, 2, 4, 8) and not member.is_flag:
            name = f"{kind.name}'s cached {member.name}"
            yield Scalar(name, kind.cache_offset + offset, member.size, is_bool=False)
        offset += member.size


def bools_of(value: wire.Value) -> list[Scalar]:
    """At their offsets in the frame."""
    elements = (value.maximum, value.element)
    found = [
        Scalar(
            value.name,
            value.offset + spot.offset,
            repeats=(elements, *spot.repeats, (spot.size, 1)),
        )
        for spot in value.bools
        if value.form == "bytes"
    ]
    return [each for each in found if each.copies <= MOST_COPIES]
