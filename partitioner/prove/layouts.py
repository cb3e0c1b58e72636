"""Frama-C's 32-bit machine aligns 64-bit members to 4 bytes, and Arm to 8."""

from collections.abc import Iterator

from partitioner.base import lexer
from partitioner.model.halves import Half
from partitioner.model.program import CType, Program
from partitioner.model.ranges import round_up
from partitioner.prove.stubs import NotCovered


def check(program: Program, half: Half) -> None:
    """Secrets are marked by Arm's offsets, so a proof about another layout would say nothing."""
    if program.target.word == 8:
        return
    symbols = set(half.symbols)
    words = {word for text in half.files.values() for word in lexer.words(text)}
    types = [each.type for each in program.types if each.name.split()[-1] in words]
    types += [each.type for each in program.globals if each.id in symbols]
    types += [v.type for f in program.functions if f.id in symbols for v in f.variables]
    for record in (part for each in types for part in _records(each)):
        if not _lies_alike(record):
            raise NotCovered(
                f"Frama-C has no model of Arm's padding in `{record.spelling}`: put its 64-bit "
                "members first, and fill it to a multiple of 8 bytes"
            )


def _records(ctype: CType) -> Iterator[CType]:
    if ctype.fields:
        yield ctype
    for part in [*(field.type for field in ctype.fields), *filter(None, [ctype.element])]:
        yield from _records(part)


def _lies_alike(record: CType) -> bool:
    """Whether no padding is there only for an alignment of 8."""
    if record.align < 8:
        return True
    end = 0
    for field in record.fields:
        if field.bits or field.offset > round_up(end, 4):
            return False
        end = max(end, field.offset + field.type.size)
    return record.size == round_up(end, 4)
