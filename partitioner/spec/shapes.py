"""Questions about the bytes of a C type."""

import re
from collections.abc import Collection, Iterable, Iterator

from partitioner.base.errors import InputError
from partitioner.base.wording import suggestion
from partitioner.model import ranges
from partitioner.model.interface import SecretObject
from partitioner.model.program import Annotation, CType, Field
from partitioner.model.ranges import ByteRange
from partitioner.spec.syntax import Name

MAX_OBJECT_BYTES = 16 << 20
_MOST_RANGES = 1 << 16

INTEGERS = ("integer", "enum", "bool")
POINTERS = ("pointer", "array")  # as a parameter
NAMED_LIKE_A_LENGTH = re.compile(r"len|size|bytes|count|^n$", re.IGNORECASE)


def find(annotations: Iterable[Annotation], name: str) -> Annotation | None:
    return next((annotation for annotation in annotations if annotation.name == name), None)


def is_const(c_type: CType) -> bool:
    return c_type.const or (
        c_type.category == "array" and bool(c_type.element and is_const(c_type.element))
    )


def field_bytes(field: Field) -> ByteRange:
    if field.bits:
        first, width = field.bits
        return first // 8, (first + width + 7) // 8
    return field.offset, field.offset + field.type.size


def secret_bytes(
    c_type: CType, secrets: Collection[SecretObject], count: int = 1
) -> list[ByteRange]:
    """The bytes of `count` objects of a type that lie in secret fields."""
    whole = [(0, c_type.size)]
    if c_type.category == "array" and c_type.element:
        one = secret_bytes(c_type.element, secrets, c_type.count or 0)
    else:
        one = ranges.merged(
            bounds
            for field in c_type.fields
            for bounds in (
                [field_bytes(field)]
                if SecretObject(field.name, field.location) in secrets
                else _shifted(secret_bytes(field.type, secrets), field.offset)
            )
        )
    if not one:
        return []
    if one == whole or len(one) * count > _MOST_RANGES:
        return ranges.merged([(0, c_type.size * count)])  # more than was asked for is safe
    return ranges.merged(bounds for i in range(count) for bounds in _shifted(one, i * c_type.size))


def _shifted(spans: list[ByteRange], offset: int) -> list[ByteRange]:
    return [(start + offset, end + offset) for start, end in spans]


def addresses(c_type: CType, path: str, offset: int = 0) -> Iterator[tuple[str, ByteRange]]:
    """The members that hold an address, which means nothing to another world or a later boot."""
    if c_type.category in ("pointer", "function"):
        yield path, (offset, offset + c_type.size)
    elif c_type.category == "array" and c_type.element:
        for inner, _ in addresses(c_type.element, f"{path}[0]"):
            yield inner, (offset, offset + c_type.size)
    for field in c_type.fields:
        member = f"{path}.{field.name}" if field.name else path
        yield from addresses(field.type, member, offset + field.offset)


def flexible_member(c_type: CType) -> Field | None:
    last = c_type.fields[-1] if c_type.fields else None
    return last if last and last.type.category == "array" and not last.type.count else None


def member(c_type: CType, path: Name) -> tuple[Field, ByteRange]:
    """The field that `a.b.c` names, and its bytes in the outermost type."""
    base = 0
    for name in path.text.split("."):
        members = dict(_members(c_type, base))
        if name not in members:
            raise InputError(
                path.location,
                f"`{c_type.spelling}` has no field `{name}`",
                suggestion(name, members),
            )
        field, record = members[name]
        c_type, base = field.type, record + field.offset
    return field, _shifted([field_bytes(field)], record)[0]


def _members(c_type: CType, base: int) -> Iterator[tuple[str, tuple[Field, int]]]:
    """Each field with the offset of its record, looking through anonymous ones."""
    for field in c_type.fields:
        if field.name:
            yield field.name, (field, base)
        else:
            yield from _members(field.type, base + field.offset)
