"""Reduces a length to arithmetic on parameters and decimal numbers, which any file can evaluate."""

import ast
import re
import warnings

from partitioner.excerpt import InputError
from partitioner.model.program import Function, Location
from partitioner.spec import shapes
from partitioner.spec.names import Names

_LONGEST = 400
_WIDE_CAST = re.compile(r"\(\s*(size_t|uint64_t|unsigned long( long)?)\s*\)(?=\s*[\w(~])")
_OPERAND = re.compile(r"\bsizeof\s*(\((?:[^()]|\([^()]*\))*\))|\w+")
_OPERATORS: dict[type[ast.operator], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%",
    ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&",
}  # fmt: skip
_WORD = 1 << 64


class _NotArithmeticError(Exception):
    pass


def reduce(
    text: str, location: Location, function: Function, names: Names
) -> tuple[str, list[str]]:
    """The length in `+ - * / %` with constant divisors, and the parameters that it uses."""
    parameters = {parameter.name: parameter for parameter in function.parameters}
    used: list[str] = []

    def constant(operand: str) -> int:
        value = names.value(operand, function.unit)
        if value is None:
            raise names.not_constant(operand, location, function.unit, parameters)
        return value

    def placeholder(match: re.Match[str]) -> str:
        if match[0] not in parameters:
            return f"({constant(match[0])})"
        if parameters[match[0]].type.category not in shapes.INTEGERS:
            raise InputError(
                location,
                f"`{match[0]}` is not an integer, so a length cannot be computed from it",
                "use integers that are passed by value, or one `size_t *` alone",
            )
        if match[0] not in used:
            used.append(match[0])
        return f" p{used.index(match[0])} "  # a C name may be a keyword of Python

    try:
        if len(text) > _LONGEST:
            raise _NotArithmeticError
        if parameters.keys().isdisjoint(re.findall(r"\w+", text)):
            return str(constant(text)), []
        # These operators have the same precedence in Python as in C.
        python = _OPERAND.sub(placeholder, _WIDE_CAST.sub("", text)).strip()
        if re.search(r"[#'\"]", python):
            raise _NotArithmeticError
        with warnings.catch_warnings(action="ignore"):
            reduced = _reduce(ast.parse(python, mode="eval").body, used)
    except (_NotArithmeticError, SyntaxError):
        raise InputError(
            location,
            f"cannot use `{text[:_LONGEST]}` as a length",
            "use `+`, `-` and `*`; and `/`, `%`, `<<`, `>>` or `&` with a constant on the right",
        ) from None
    return str(reduced)[1:-1] if str(reduced).startswith("(") else str(reduced), used


def _reduce(node: ast.expr, used: list[str]) -> int | str:
    match node:
        case ast.Constant(value=int(value)):
            return value
        case ast.Name(id=name):
            return used[int(name[1:])]
        case ast.UnaryOp(op=ast.Invert() | ast.USub() as operator, operand=operand):
            if isinstance(inner := _reduce(operand, used), int):
                return ~inner if isinstance(operator, ast.Invert) else -inner
        case ast.BinOp(left=left, op=binary, right=right) if type(binary) in _OPERATORS:
            return _combine(_reduce(left, used), _OPERATORS[type(binary)], _reduce(right, used))
    raise _NotArithmeticError


def _combine(left: int | str, operator: str, right: int | str) -> int | str:
    if operator in ("<<", ">>") and isinstance(right, int) and 0 <= right < 64:
        operator, right = "*" if operator == "<<" else "/", 1 << right
    elif operator == "&" and isinstance(right, int):
        if right >= 0 and (right + 1).bit_count() == 1:
            operator, right = "%", right + 1
        elif right < 0 and right.bit_count() == 1:
            return _combine(_combine(left, "/", -right), "*", -right)
    if (
        operator not in "+-*/%"
        or any(isinstance(side, int) and not 0 <= side < _WORD for side in (left, right))
        or (operator in "/%" and (isinstance(right, str) or right == 0))
    ):
        raise _NotArithmeticError
    if isinstance(left, str) or isinstance(right, str):
        return f"({left} {operator} {right})"
    if operator in "/%":
        return divmod(left, right)[operator == "%"]
    return {"+": left + right, "-": left - right, "*": left * right}[operator]
