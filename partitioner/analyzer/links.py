"""The pointers in the structs that an external gets, and the members that give their lengths."""

import itertools
import re
from collections.abc import Iterator

from msgspec.structs import replace

from partitioner.base.errors import UsageError
from partitioner.model import shapes
from partitioner.model.interface import Owner
from partitioner.model.program import CType, Field, Program
from partitioner.model.request import DeclaredLink, Link

MOST_DEPTH = 3
MOST_LINKS = 100_000

_LENGTH = re.compile(r"(?P<of>\w*?)(?P<word>len|length|size|sz|count|cnt)")
_NUMBER = re.compile(r"(?P<word>n|num)(_(?P<of>\w+))?")
_COUNTS = ("count", "cnt", "n", "num")


def of(ctype: CType, program: Program, outer: tuple[str, ...] = ()) -> list[Link]:
    """`outer` has the types that led here."""
    if len(outer) == MOST_DEPTH:
        return []
    found, count = [], 0
    for link in _links(ctype, program, (*outer, ctype.canonical), in_union=False):
        found.append(link)
        count += _count(link)
        if count > MOST_LINKS:
            raise UsageError(
                f"an external gets a `{(*outer, ctype.canonical)[0]}`, which leads to more than "
                f"{MOST_LINKS:,} pointers",
                "pass it only the part that it uses",
            )
    return found


def declared(program: Program) -> list[DeclaredLink]:
    return [
        DeclaredLink(field.name, field.location, _link(field, record, program))
        for record in program.records
        for field in filter(_is_to_data, record.fields)
    ]


def owned(owners: list[Owner], program: Program) -> list[DeclaredLink]:
    found: dict[object, DeclaredLink] = {}
    for owner, record in itertools.product(owners, program.records if owners else []):
        fields = {field.name: field for field in record.fields}
        if record.canonical == owner.record and {owner.pointer, owner.count} <= fields.keys():
            pointer = fields[owner.pointer]
            element = _pointee(pointer, program)
            link = _measured(pointer, element, fields[owner.count], counts=True)
            link.stride = record.size
            found[pointer.name, pointer.location] = DeclaredLink(
                pointer.name, pointer.location, link
            )
    return list(found.values())


def _links(
    ctype: CType, program: Program, outer: tuple[str, ...], *, in_union: bool
) -> Iterator[Link]:
    if ctype.category == "array" and ctype.element:
        for link in _links(ctype.element, program, outer, in_union=in_union):
            yield from (_moved(link, at) for at in range(0, ctype.size, ctype.element.size))
    in_union |= ctype.category == "union"
    for field in ctype.fields:
        inner = _links(field.type, program, outer, in_union=in_union)
        yield from (_moved(link, field.offset) for link in inner)
        if not _is_to_data(field):
            continue
        element = _defined(field.type.element or shapes.BYTE, program)
        own = _link(field, ctype, program)
        yield replace(own, in_union=in_union, links=of(element, program, outer))


def _count(link: Link) -> int:
    return 1 + sum(map(_count, link.links))


def _pointee(pointer: Field, program: Program) -> CType:
    """Another unit may define what this one leaves opaque."""
    element = pointer.type.element or shapes.BYTE
    return _defined(element, program) if element.category == "incomplete" else element


def _link(pointer: Field, record: CType, program: Program) -> Link:
    element = _pointee(pointer, program)
    is_to_records = element.category in ("struct", "union")
    length, counts = _length_of(pointer, record, is_to_records=is_to_records)
    return _measured(pointer, element, length, counts=counts)


def _measured(pointer: Field, element: CType, length: Field | None, *, counts: bool) -> Link:
    return Link(
        pointer=pointer.offset,
        length=(length.offset, length.offset + length.type.size) if length else None,
        scale=max(element.size, 1) if counts else 1,
        in_union=False,
        stride=max(element.size, 1),
        links=[],
    )


def _moved(link: Link, by: int) -> Link:
    length = (link.length[0] + by, link.length[1] + by) if link.length else None
    return replace(link, pointer=link.pointer + by, length=length)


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
        name = field.name.lower()
        words = _LENGTH.fullmatch(name) or _NUMBER.fullmatch(name)
        if not words or field.bits:
            continue
        stem, word = (words["of"] or "").replace("_", ""), words["word"]
        is_its = own.startswith(stem) if stem else len(buffers) == 1
        if is_its and field.type.category == "integer" and field.type.size <= 8:
            counts = word in _COUNTS or (is_to_records and word in ("len", "length"))
            found.append((field, counts))
    return found[0] if len(found) == 1 else (None, False)
