"""Declares the source's types again for the host library's header, with the TA's layout."""

import re
from dataclasses import dataclass

from partitioner.base.names import identifier
from partitioner.glue import text
from partitioner.model.program import CType, Field
from partitioner.model.ranges import round_up

_STANDARD = re.compile(
    r"void|bool|size_t|ptrdiff_t|u?int(8|16|32|64|ptr)_t|float|double"
    r"|((un)?signed|char|short|int|long)( (char|short|int|long))*"
)
_VARIES = re.compile(r"size_t|ptrdiff_t|u?intptr_t|((un)?signed |int )*long( (un)?signed| int)*")


def is_standard(spelling: str) -> bool:
    return _STANDARD.fullmatch(spelling) is not None


@dataclass(frozen=True)
class Record:
    name: str
    definition: str
    size: int


def varies(ctype: CType) -> bool:
    """Whether it is spelt as a type that is as wide as a pointer."""
    return _VARIES.fullmatch(ctype.spelling) is not None


def integer(ctype: CType, *, exact: bool) -> str:
    """With `exact`, a type that has this size on a 32-bit host too."""
    if ctype.category == "bool":
        return "bool"
    if is_standard(ctype.spelling) and not (exact and varies(ctype)):
        return ctype.spelling
    if ctype.canonical == "char":
        return "char"
    return f"{'' if ctype.signed else 'u'}int{8 * ctype.size}_t"


def _lies_naturally(record: CType) -> bool:
    end, align = 0, 1
    for field in record.fields:
        wanted = 0 if record.category == "union" else round_up(end, field.type.align)
        if field.bits or field.offset != wanted or not field.type.size:
            return False
        end, align = max(end, wanted + field.type.size), max(align, field.type.align)
    return record.align == align and record.size == round_up(end, align)


class Records:
    """Collects definitions, each before its first use."""

    def __init__(self, prefix: str, taken: set[str]) -> None:
        self.prefix = prefix
        self.taken = taken
        self.defined: list[Record] = []
        self._names: dict[tuple[str, str], str] = {}

    def declare(self, ctype: CType, declarator: str) -> str:
        if ctype.category == "array" and ctype.element:
            return self.declare(ctype.element, f"{declarator}[{ctype.count}]")
        if ctype.category in ("struct", "union") and not ctype.name:
            return f"{self._definition(ctype)} {declarator}"
        return f"{self.name(ctype)} {declarator}"

    def name(self, ctype: CType) -> str:
        if ctype.category in ("integer", "enum", "bool") and ctype.size <= 8:
            return integer(ctype, exact=True)
        if ctype.category == "void" or ctype.canonical in ("float", "double"):
            return ctype.canonical
        definition = self._definition(ctype)
        own = identifier(ctype.name or ctype.spelling)
        if (own, definition) not in self._names:
            wanted = own if own.startswith(f"{self.prefix}_") else f"{self.prefix}_{own}"
            name = self._names[own, definition] = text.unused(wanted, self.taken, "_type")
            self.taken.add(name)
            self.defined.append(Record(name, definition, ctype.size))
        return self._names[own, definition]

    def _member(self, field: Field, names: list[str]) -> str:
        name = field.name and (
            text.unused(field.name, names) if field.name in text.KEYWORDS else field.name
        )
        if field.bits:
            return f"{self.name(field.type)} {name} : {field.bits[1]};"
        return f"{self.declare(field.type, name)};"

    def _definition(self, ctype: CType) -> str:
        aligned = f"aligned({ctype.align})"
        if not ctype.fields:
            return f"struct __attribute__(({aligned})) {{ uint8_t bytes[{ctype.size}]; }}"
        names = [field.name for field in ctype.fields]
        if _lies_naturally(ctype):
            members = [self._member(field, names) for field in ctype.fields]
            return f"{ctype.category} {{ {' '.join(members)} }}"

        # Packed, with every gap spelled out, it has the same layout under any ABI.
        members, end = [], 0

        def skip_to(bit: int) -> None:
            nonlocal end
            if end % 8 and bit > end:
                members.append(f"unsigned int : {min(bit - end, -end % 8)};")
                end += min(bit - end, -end % 8)
            if bit - end >= 8:
                gap = text.unused(f"padding{end // 8}", names)
                members.append(f"uint8_t {gap}[{(bit - end) // 8}];")
            if bit > end and (bit - end) % 8:
                members.append(f"unsigned int : {(bit - end) % 8};")

        for field in ctype.fields:
            start, width = field.bits or (8 * field.offset, 8 * field.type.size)
            if width and (field.name or not field.bits):
                skip_to(start)
                members.append(self._member(field, names))
                end = 0 if ctype.category == "union" else start + width
        skip_to(8 * ctype.size)
        return f"{ctype.category} __attribute__((packed, {aligned})) {{ {' '.join(members)} }}"
