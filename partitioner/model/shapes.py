"""Where the integers, the bools, the pointers and the padding lie in a C type."""

from itertools import product

from partitioner.model import ranges
from partitioner.model.interface import Parameter
from partitioner.model.program import CType
from partitioner.model.ranges import Ranges
from partitioner.model.wire import Spot

BYTE = CType(category="integer", spelling="uint8_t", canonical="unsigned char", size=1)


def is_integer(ctype: CType) -> bool:
    return ctype.category in ("integer", "enum", "bool") and ctype.size <= 8


def pointer_bytes(ctype: CType, offset: int = 0) -> Ranges:
    """The bytes that may hold an address. An array counts whole."""
    in_elements = ctype.category == "array" and ctype.element and pointer_bytes(ctype.element)
    if ctype.category == "pointer" or in_elements:
        return ((offset, offset + ctype.size),)
    return ranges.union(*(pointer_bytes(each.type, offset + each.offset) for each in ctype.fields))


def element(parameter: Parameter) -> CType:
    """The type of which a plain parameter is one or several."""
    if parameter.by_value or parameter.type.element is None:
        return parameter.type
    return parameter.type.element if parameter.type.element.size else BYTE


def _moved(spots: list[Spot], offset: int) -> list[Spot]:
    return [Spot(spot.offset + offset, spot.size, spot.repeats) for spot in spots]


def _repeated(spots: list[Spot], array: CType) -> list[Spot]:
    assert array.element
    if not array.count or array.count == 1:
        return spots if array.count else []
    repeat = (array.count, array.element.size)
    return [Spot(spot.offset, spot.size, (repeat, *spot.repeats)) for spot in spots]


def offsets(spot: Spot) -> list[int]:
    steps = (range(0, count * stride, stride) for count, stride in spot.repeats)
    return [spot.offset + sum(each) for each in product(*steps)]


def integers(ctype: CType, name: str = "") -> list[tuple[str, CType, Spot]]:
    """Those that are in no union and are no bit-fields, each with its path."""
    if is_integer(ctype):
        return [(name, ctype, Spot(0, ctype.size))]
    if ctype.category == "array" and ctype.element:
        inner = integers(ctype.element, name)
        return [(path, own, each) for path, own, spot in inner for each in _repeated([spot], ctype)]
    return [
        (path, own, _moved([spot], field.offset)[0])
        for field in (ctype.fields if ctype.category == "struct" else [])
        if field.bits is None
        for path, own, spot in integers(field.type, ".".join(filter(None, (name, field.name))))
    ]


def bools(ctype: CType) -> list[Spot]:
    """Those in a union are left out: their bytes may belong to another member."""
    if ctype.category == "bool":
        return [Spot(0, 1)]
    if ctype.category == "array" and ctype.element:
        return _repeated(bools(ctype.element), ctype)
    if ctype.category != "struct":
        return []
    plain = (field for field in ctype.fields if field.bits is None)
    return [spot for field in plain for spot in _moved(bools(field.type), field.offset)]


def padding(ctype: CType) -> list[Spot]:
    """Whole bytes that belong to no field, where a compiler may leave anything."""
    if ctype.category == "array" and ctype.element:
        return _repeated(padding(ctype.element), ctype)
    if ctype.category not in ("struct", "union"):
        return []
    spots, end = [], 0
    for field in ctype.fields:
        start, stop = field.offset, field.offset + field.type.size
        if field.bits:
            start, stop = field.bits[0] // 8, (sum(field.bits) + 7) // 8
        elif ctype.category == "struct":
            spots += _moved(padding(field.type), start)
        if start > end:
            spots.append(Spot(end, start - end))
        end = max(end, stop)
    return [*spots, Spot(end, ctype.size - end)] if end < ctype.size else spots


def meaning(ctype: CType) -> str:
    """All that gives its bytes their sense. The names of types do not count."""
    if ctype.element and ctype.category in ("array", "vector"):
        return f"{meaning(ctype.element)}[{ctype.count}]"
    members = (f"{f.name}@{f.bits or f.offset}:{meaning(f.type)}" for f in ctype.fields)
    values = (f"{name}={value}" for name, value in sorted(ctype.enumerators))
    sign = "signed " if ctype.signed else ""
    return f"{sign}{ctype.category} {ctype.size} {{{','.join([*members, *values])}}}"
