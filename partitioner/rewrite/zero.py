"""Edits that zero locals where they are declared, since unwritten bytes count as secret.

The analysis relies on this, so a local that cannot be zeroed for certain is refused.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from partitioner.base.errors import InputError, UsageError
from partitioner.base.source import Range
from partitioner.model.analysis import Note
from partitioner.model.program import CType, Declaration, Function, Variable
from partitioner.rewrite.edits import Replace
from partitioner.rewrite.index import Index
from partitioner.rewrite.outline import Outline

_SCALARS = ("bool", "integer", "enum", "float", "pointer")
_MOST_GAPS = 32


def zero_locals(index: Index, zeroed: Iterable[Note]) -> list[Replace]:
    """Each note gives the file and line of a declaration, and the local's name as its text."""
    wanted = {(note.location.file, note.location.line, note.text) for note in zeroed}
    edits: list[Replace] = []
    for function in index.program.functions:
        for local in function.locals:
            key = (local.location.file, local.location.line, local.name)
            if key in wanted and local.declaration:
                outline = index.outlines[local.declaration.statement.file]
                edits += _Zeroing(outline, function, local, local.declaration).edits()
    return list(dict.fromkeys(edits))


class _Zeroing:
    def __init__(
        self, outline: Outline, function: Function, local: Variable, declaration: Declaration
    ) -> None:
        self._outline = outline
        self._function = function
        self._local = local
        self._declaration = declaration
        number = next(i for i, each in enumerate(function.variables) if each is local)
        self._uses = [use.range for use in function.uses if use.variable == number]

    def edits(self) -> Iterator[Replace]:
        declaration, local = self._declaration, self._local
        if declaration.jumped_over:
            raise self._refusal("a jump can pass its declaration: declare it before the jump")
        calls = self._padding_stores() if declaration.initialiser else [self._memset()]
        if not calls:
            return
        if declaration.declarator is None:
            if not self._macro_only_declares():
                raise self._refusal("a macro declares it: clear it with memset in the macro")
            yield self._after_statement(calls)
            return
        end, separator = self._outline.separator_after(declaration.declarator.end)
        if _is_plain(local.type) and not declaration.variable_length:
            yield self._insert(end, " = 0" if local.type.category in _SCALARS else " = { 0 }")
            return
        if local.type.const:
            yield self._without_const(declaration.declarator)
        if separator == ";" and declaration.in_block:
            yield self._after_statement(calls)
        else:
            # A later declarator may already use it, and a `for` has no room for a statement.
            dummy = f"*split_zeroed_{local.name} __attribute__((unused))"
            yield self._insert(end, f", {dummy} = ({', '.join(calls)}, (void *)0)")

    def _refusal(self, cause: str) -> UsageError:
        return InputError(
            self._local.location,
            f"`{self._local.name}` may be read partly written, "
            f"and cannot be zeroed because {cause}",
        )

    def _insert(self, offset: int, text: str) -> Replace:
        return Replace(Range(self._outline.file, offset, offset), text, everywhere=True)

    def _after_statement(self, calls: Sequence[str]) -> Replace:
        statement = self._declaration.statement
        indent = self._outline.indent_at(statement.start)
        return self._insert(statement.end, "".join(f"\n{indent}{call};" for call in calls))

    def _memset(self) -> str:
        name = self._local.name
        cast = "(void *)" if self._local.type.volatile else ""
        return f"__builtin_memset({cast}&{name}, 0, sizeof({name}))"

    def _padding_stores(self) -> list[str]:
        """An initialiser need not set padding, nor the bytes of a union's other members."""
        type, initialiser = self._local.type, self._declaration.initialiser
        if initialiser is None or _is_plain(type):
            return []
        form = self._declaration.initialiser_form
        some, every = _covered_bits(type)
        if every.bit_count() == 8 * type.size:
            return []
        if form == "zeros":
            return [self._memset()]
        if some != every and (given := self._declaration.given_bits) is not None:
            some &= sum((1 << end) - (1 << start) for start, end in given)
        elif some != every and form != "value":
            raise self._refusal("its initialiser sets part of a union: use memset, then assign")
        start = f"(unsigned char *)&{self._local.name}"
        stores, offset = [], 0
        for mask, run in groupby(some.to_bytes(type.size, "little")):
            size = len(list(run))
            if mask == 0:
                stores.append(f"__builtin_memset({start} + {offset}, 0, {size})")
            elif mask != 0xFF:
                stores += [f"({start})[{offset + i}] &= {mask:#04x}" for i in range(size)]
            offset += size
        if len(stores) > _MOST_GAPS:
            raise self._refusal("it has an initialiser and much padding: use memset, then assign")
        return stores

    def _without_const(self, declarator: Range) -> Replace:
        outline = self._outline
        first = outline.token_from(self._declaration.statement.start)
        for index in range(first, outline.token_from(declarator.start)):
            if outline.word(index) == "const":
                span = Range(outline.file, outline.tokens[index][0], outline.tokens[index + 1][0])
                return Replace(span, "", everywhere=True)
        raise self._refusal("its type is const and has padding: fill the padding with fields")

    def _macro_only_declares(self) -> bool:
        """Whether it is still in scope after the macro, which has not touched its bytes."""
        statement, function, local = self._declaration.statement, self._function, self._local
        if not self._declaration.in_block or local.type.const:
            return False
        if not any(statement.holds(use) for use in self._uses):
            return any(use.start >= statement.end for use in self._uses)
        # As in `T room[4]; T *p = room`: naming an array reads nothing.
        siblings = {
            number
            for number, each in enumerate(function.variables)
            if each.declaration and each.declaration.statement == statement
        }
        return (
            local.type.category == "array"
            and not self._declaration.initialiser
            and not function.works_in(statement)
            and any(
                u.variable in siblings and u.range.start >= statement.end for u in function.uses
            )
            and sum(each.name == local.name for each in function.variables) == 1
        )


def _is_plain(type: CType) -> bool:
    """Whether an initialiser sets every byte, as it need not for a record."""
    if type.category == "array" and type.element:
        return _is_plain(type.element)
    return type.category in (*_SCALARS, "vector")


def _covered_bits(type: CType) -> tuple[int, int]:
    """The bits that hold a value for some choice of union members, and for every choice."""
    if type.category == "array" and type.element and not _is_plain(type):
        size = type.element.size
        some, every = (
            int.from_bytes(bits.to_bytes(size, "little") * (type.count or 0), "little")
            for bits in _covered_bits(type.element)
        )
        return some, every
    full = (1 << 8 * type.size) - 1
    if type.category not in ("struct", "union"):
        return full, full
    some, every = 0, full if type.category == "union" else 0
    for field in type.fields:
        if field.bits:
            may = must = ((1 << field.bits[1]) - 1) << field.bits[0]
        else:
            may, must = (bits << 8 * field.offset for bits in _covered_bits(field.type))
        some |= may
        every = every & must if type.category == "union" else every | must
    return some, every
