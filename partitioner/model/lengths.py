"""Length expressions: parsed once, then evaluated or written as C that cannot overflow.

Every value on the way must lie in 0..LIMIT. There C's arithmetic is exact whatever the types,
so the glue and the entry cannot disagree about a length.
"""

import operator
from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from partitioner.model.program import CType

LIMIT = 2**31 - 1

_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
}


class Expression(Struct, kw_only=True, omit_defaults=True):
    """A length. `operator` is one of + - * / %, "number", or "read" for an integer parameter."""

    operator: str
    operands: list["Expression"] = []
    number: int = 0  # the constant; for a read, the largest value that is accepted
    value: str = ""  # a read takes the `size` bytes of this Value
    size: int = 0

    @staticmethod
    def constant(number: int) -> "Expression":
        return Expression(operator="number", number=number)

    @staticmethod
    def read(name: str, integer: CType) -> "Expression":
        bits = 1 if integer.category == "bool" else 8 * integer.size - integer.signed
        largest = min(2**bits - 1, LIMIT)
        return Expression(operator="read", value=name, size=integer.size, number=largest)

    def is_read_of(self, name: str) -> bool:
        return self.operator == "read" and self.value == name

    def walk(self) -> Iterator["Expression"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    def renamed(self, name: Callable[[str], str]) -> "Expression":
        if self.operator == "read":
            return replace(self, value=name(self.value))
        return replace(self, operands=[operand.renamed(name) for operand in self.operands])

    def __str__(self) -> str:
        return to_c(self, lambda read: read.value)


Spell = Callable[[Expression], str]


def reads(node: Expression | None) -> list[Expression]:
    return [each for each in node.walk() if each.operator == "read"] if node else []


def evaluate(node: Expression, fetch: Callable[[Expression], int]) -> int | None:
    """The length, or None if the glue refuses it. `fetch` gives a read's bytes as unsigned."""
    if node.operator == "number":
        return node.number
    if node.operator == "read":
        value = fetch(node)
        return value if value <= node.number else None
    left, right = (evaluate(operand, fetch) for operand in node.operands)
    if left is None or right is None or (node.operator in "/%" and right == 0):
        return None
    value = _OPERATORS[node.operator](left, right)
    return value if 0 <= value <= LIMIT else None


def _largest(node: Expression) -> int:
    """An upper bound, given that the operands have passed their checks."""
    if not node.operands:
        return node.number
    left, right = (min(_largest(operand), LIMIT) for operand in node.operands)
    return _OPERATORS[node.operator](left, right) if node.operator in "+*" else left


def to_c(node: Expression, spell: Spell, nested: bool = False) -> str:
    """C for the value. `spell` must give a uint64_t for each read."""
    if not node.operands:
        return spell(node) if node.operator == "read" else str(node.number)
    left, right = (to_c(operand, spell, True) for operand in node.operands)
    return f"({left} {node.operator} {right})" if nested else f"{left} {node.operator} {right}"


def in_bytes(node: Expression, spell: Spell, element: int) -> str:
    return f"{to_c(node, spell, True)} * {element}" if element > 1 else to_c(node, spell)


def refusals(node: Expression, spell: Spell, maximum: int = LIMIT) -> list[str]:
    """C conditions, to be joined with `||` in this order, under which the length is refused."""
    if node.operator == "read":
        limit = min(node.number, maximum)
        return [f"{spell(node)} > {limit}"] if limit < 256**node.size - 1 else []
    found = [refusal for operand in node.operands for refusal in refusals(operand, spell)]
    if node.operands:
        second = node.operands[1]
        left, right = (to_c(operand, spell) for operand in node.operands)
        known = second.number if second.operator == "number" else None
        if node.operator == "-" and known != 0:
            found.append(f"{left} < {right}")
        if node.operator in "/%" and not known:
            found.append(f"{right} == 0")
    if _largest(node) > maximum:
        found.append(f"{to_c(node, spell)} > {maximum}")
    return list(dict.fromkeys(found))
