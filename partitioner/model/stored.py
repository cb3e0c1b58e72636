"""What a service keeps in secure storage, field by field. See docs/reference/formats.md."""

from typing import Literal

from msgspec import Struct

from partitioner.model import ranges
from partitioner.model.ranges import ByteRange, Ranges

FILE_HEADER = 16
GENERATION = 8
FIELD_HEADER = 12
MAX_NAME = 255

Type = Literal["unsigned", "signed", "exact"]  # the last cannot widen


class Field(Struct, kw_only=True, omit_defaults=True):
    """A scalar, or that scalar in each element of the arrays around it.

    An enumerator is a field with no elements, whose `shape` stands for its value.
    """

    name: str
    type: Type
    bits: int
    shape: int  # a hash of what must not change
    count: int
    offset: int
    shift: int = 0  # of a bit-field, within its first byte
    dimensions: list[tuple[int, int]] = []  # count and stride, the innermost first
    secrecy: Literal["none", "all", "some"] = "none"
    variable: int = 0  # the number of its global from 1, or 0 in an object

    @property
    def width(self) -> int:
        return (self.bits + 7) // 8

    @property
    def encoded_size(self) -> int:
        element = self.width * (2 if self.secrecy == "some" else 1)
        return FIELD_HEADER + len(self.name.encode()) + self.count * element

    @property
    def bytes(self) -> Ranges:
        """Those that its elements lie in."""
        size = (self.shift + self.bits + 7) // 8
        found: Ranges = ((self.offset, self.offset + size),) if self.count else ()
        for count, stride in self.dimensions if found else []:
            if found == ((self.offset, self.offset + stride),):
                found = ((self.offset, self.offset + count * stride),)
            else:
                steps = range(0, count * stride, stride)
                found = ranges.union((start + by, end + by) for by in steps for start, end in found)
        return found

    def offsets(self) -> list[int]:
        """Of its elements, in their order in a file."""
        found = [self.offset] if self.count else []
        for count, stride in self.dimensions:
            found = [offset + index * stride for index in range(count) for offset in found]
        return found


class Variable(Struct, frozen=True):
    """A whole global, which is all that format 1 knows of one. If dropped, it has no size."""

    name: str
    offset: int
    size: int
    type: Type


class Schema(Struct, kw_only=True, omit_defaults=True):
    """The stored fields of `size` bytes of memory."""

    size: int
    fields: list[Field]
    secret: list[ByteRange] = []
    # The rest is for format 1.
    positions: list[ByteRange] = []  # that an object's bytes fill in turn, if they may
    variables: list[Variable] = []  # the globals that may be read
    padding: list[ByteRange] = []  # of either, which is cleared
    assumed: list[str] = []  # fields that are taken to have been public
    exposed: list[str] = []  # public fields that keep it out, since they may get a secret


class Migration(Struct, kw_only=True):
    thunk: str
    old: Schema  # of what its function takes


class Limit(Struct, kw_only=True):
    """A row of integers that are loaded only if they are within a range."""

    name: str
    offset: int
    size: int
    count: int
    stride: int
    least: int
    most: int


class Format(Struct, kw_only=True, omit_defaults=True):
    """How a kind, or the globals end to end, are stored, and how older data is read."""

    schema: Schema
    aliases: dict[str, int] = {}  # former names, each with its index in `schema.fields`
    dropped: list[str] = []
    migrations: list[Migration] = []
    limits: list[Limit] = []

    @property
    def schemas(self) -> list[Schema]:
        return [self.schema, *(migration.old for migration in self.migrations)]

    def field_of(self, limit: Limit) -> int:
        """The index in `schema.fields` of the field that it limits."""
        first = ((limit.offset, limit.offset + 1),)
        return next(i for i, f in enumerate(self.schema.fields) if ranges.common(f.bytes, first))

    @property
    def encoded_size(self) -> int:
        return FILE_HEADER + GENERATION + sum(field.encoded_size for field in self.schema.fields)


def is_within(name: str, outer: str) -> bool:
    return name == outer or name.startswith((f"{outer}.", f"{outer}@"))
