"""Keeps the padding of records from showing what lay there before.

In the analysed code an initialiser or an assignment sets a record's padding. Another compiler may
set the members alone, and leave an earlier secret between them.
"""

from collections.abc import Iterator

from partitioner.model import ranges
from partitioner.model.analysis import Analysis, Note
from partitioner.model.program import CType, Program, Variable
from partitioner.model.ranges import Ranges


class Padding:
    def __init__(self, program: Program, analysis: Analysis) -> None:
        run = {name for entry in analysis.entries for name in entry.functions}
        self._functions = [each for each in program.functions if each.id in run]
        self._assigned = {name for each in self._functions for name in each.assigned}
        reinterpreted = {name for each in self._functions for name in each.reinterpreted}
        roots = [named.type for named in program.types]
        roots += [variable.type for each in self._functions for variable in each.variables]
        self._visible = reinterpreted | {
            inner.canonical
            for root in roots
            for outer in _records(root)
            if outer.category == "union" or outer.canonical in reinterpreted
            for inner in _records(outer)
        }

    def to_clear(self) -> list[Note]:
        """The locals whose padding the program can read, and the analysis may take as set."""
        return [
            Note(local.location, function.name, local.name)
            for function in self._functions
            for local in function.locals
            if self._is_visible(local.type) and self._is_set_whole(local)
        ]

    def hidden(self, ctype: CType) -> Ranges:
        """The bytes that nothing can read, and so need not cross."""
        return () if self._is_visible(ctype) else _gaps(ctype)

    def _is_visible(self, ctype: CType) -> bool:
        return any(each.canonical in self._visible and _is_padded(each) for each in _records(ctype))

    def _is_set_whole(self, local: Variable) -> bool:
        initialised = bool(local.declaration and local.declaration.initialiser)
        return initialised or any(each.canonical in self._assigned for each in _records(local.type))


def _records(ctype: CType) -> Iterator[CType]:
    """Those that an object of this type is or holds."""
    if ctype.category == "array" and ctype.element:
        yield from _records(ctype.element)
    elif ctype.category in ("struct", "union"):
        yield ctype
        for field in ctype.fields:
            yield from _records(field.type)


def _is_padded(record: CType) -> bool:
    widths = [field.bits[1] if field.bits else 8 * field.type.size for field in record.fields]
    used = min(widths, default=0) if record.category == "union" else sum(widths)
    return used < 8 * record.size or any(
        _is_padded(inner) for field in record.fields for inner in _records(field.type)
    )


def _gaps(ctype: CType, offset: int = 0) -> Ranges:
    if not any(map(_is_padded, _records(ctype))):
        return ()
    if ctype.element:
        starts = range(offset, offset + ctype.size, ctype.element.size)
        return ranges.union(*(_gaps(ctype.element, start) for start in starts))
    used: list[Ranges] = []
    for field in ctype.fields:
        start = offset + field.offset
        if field.bits:
            used.append(((start, offset + (sum(field.bits) + 7) // 8),))
        else:
            whole = ((start, start + field.type.size),)
            used.append(ranges.without(whole, _gaps(field.type, start)))
    return ranges.without(((offset, offset + ctype.size),), ranges.union(*used))
