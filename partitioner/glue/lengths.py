"""Length expressions: parsed once, then evaluated or written as C that cannot overflow.

Every value on the way must lie in 0..LIMIT. There C's arithmetic is exact whatever the types,
so the glue and the entry cannot disagree about a length.
"""

import ast
import operator
import re
from collections.abc import Callable, Mapping

from partitioner.glue.wire import Expression
from partitioner.model.program import CType

LIMIT = 2**31 - 1

_SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%"}
_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
}

Spell = Callable[[Expression], str]


def parse(text: str, types: Mapping[str, CType]) -> Expression:
    """`text` is a Length.expression, over integers of these types. Raises ValueError."""

    def convert(node: ast.expr) -> Expression:
        match node:
            case ast.Constant(value=int(value)) if value <= LIMIT:
                return Expression(operator="number", number=value)
            case ast.Name(id=marked):
                integer = types[marked[1:]]
                bits = 1 if integer.category == "bool" else 8 * integer.size - integer.signed
                largest = min(2**bits - 1, LIMIT)
                return Expression(
                    operator="read", value=marked[1:], size=integer.size, number=largest
                )
            case ast.BinOp(left=left, op=binary, right=right):
                operands = [convert(left), convert(right)]
                return Expression(operator=_SYMBOLS[type(binary)], operands=operands)
        raise ValueError(f"its constants must be at most {LIMIT:,}")

    # The mark keeps a C name from being a keyword of Python.
    return convert(ast.parse(re.sub(r"\b(?=[^\W\d])", "_", text), mode="eval").body)


def reads(node: Expression | None) -> list[Expression]:
    if node is None or node.operator == "read":
        return [node] if node else []
    return [leaf for operand in node.operands for leaf in reads(operand)]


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
