"""The pointers in the structs that an external gets, and the members that give their lengths."""

import re
from collections.abc import Iterator

from partitioner.model import shapes
from partitioner.model.program import CType, Field, Program
from partitioner.model.request import Link

MOST_DEPTH = 3

_LENGTH = re.compile(r"(n|num)?_?(\w*?)_*(len|length|size|sz|count|cnt)?")
_COUNTS = ("count", "cnt", None)


def of(ctype: CType, program: Program, depth: int = 0) -> list[Link]:
    return list(_links(ctype, program, depth, 0, in_union=False)) if depth < MOST_DEPTH else []


def _links(
    ctype: CType, program: Program, depth: int, offset: int, *, in_union: bool
) -> Iterator[Link]:
    if ctype.category == "array" and ctype.element and shapes.pointer_bytes(ctype.element):
        for at in range(offset, offset + ctype.size, ctype.element.size):
            yield from _links(ctype.element, program, depth, at, in_union=in_union)
    in_union |= ctype.category == "union"
    for field in ctype.fields:
        yield from _links(field.type, program, depth, offset + field.offset, in_union=in_union)
        if not _is_to_data(field):
            continue
        element = _defined(field.type.element or shapes.BYTE, program)
        length, counts = _length_of(field, ctype, is_to_records=bool(element.fields))
        start = offset + length.offset if length else 0
        yield Link(
            pointer=offset + field.offset,
            length=(start, start + length.type.size) if length else None,
            scale=max(element.size, 1) if counts else 1,
            in_union=in_union,
            stride=max(element.size, 1),
            links=of(element, program, depth + 1),
        )


def _is_to_data(field: Field) -> bool:
    element = field.type.element
    return field.type.category == "pointer" and not (element and element.category == "function")


def _defined(ctype: CType, program: Program) -> CType:
    """A record behind a member lists no fields."""
    same = (each.type for each in program.types if each.type.canonical == ctype.canonical)
    return next((each for each in same if each.fields), ctype)


def _length_of(pointer: Field, record: CType, *, is_to_records: bool) -> tuple[Field | None, bool]:
    """The one member whose name says so, and whether it counts elements and not bytes."""
    own = pointer.name.lower().replace("_", "")
    buffers = [each for each in record.fields if _is_to_data(each) or each.type.category == "array"]
    found = []
    for field in record.fields if record.category == "struct" else []:
        words = _LENGTH.fullmatch(field.name.lower())
        if not words or not (words[1] or words[3]) or field.bits:
            continue
        stem = words[2].replace("_", "")
        is_its = own.startswith(stem) if stem else len(buffers) == 1
        if is_its and field.type.category == "integer" and field.type.size <= 8:
            counts = words[3] in _COUNTS or (is_to_records and words[3] in ("len", "length"))
            found.append((field, counts))
    return found[0] if len(found) == 1 else (None, False)
