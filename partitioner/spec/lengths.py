"""Reduces a length to arithmetic on parameters and numbers, with no macro or `sizeof` left."""

import ast
import re
import warnings

from partitioner.base.errors import InputError
from partitioner.base.source import Location
from partitioner.model.lengths import Expression
from partitioner.model.program import Function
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


def parse(text: str, location: Location, function: Function, names: Names) -> Expression:
    """The length in `+ - * / %`, with constant divisors."""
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
            return Expression.constant(constant(text))
        # These operators have the same precedence in Python as in C.
        python = _OPERAND.sub(placeholder, _WIDE_CAST.sub("", text)).strip()
        if re.search(r"[#'\"]", python):
            raise _NotArithmeticError
        reads = [Expression.read(name, parameters[name].type) for name in used]
        with warnings.catch_warnings(action="ignore"):
            reduced = _reduce(ast.parse(python, mode="eval").body, reads)
    except (_NotArithmeticError, SyntaxError):
        raise InputError(
            location,
            f"cannot use `{text[:_LONGEST]}` as a length",
            "use `+`, `-` and `*`; and `/`, `%`, `<<`, `>>` or `&` with a constant on the right",
        ) from None
    return _expression(reduced)


def _expression(value: int | Expression) -> Expression:
    return Expression.constant(value) if isinstance(value, int) else value


def _reduce(node: ast.expr, reads: list[Expression]) -> int | Expression:
    match node:
        case ast.Constant(value=int(value)):
            return value
        case ast.Name(id=name):
            return reads[int(name[1:])]
        case ast.UnaryOp(op=ast.Invert() | ast.USub() as operator, operand=operand):
            if isinstance(inner := _reduce(operand, reads), int):
                return ~inner if isinstance(operator, ast.Invert) else -inner
        case ast.BinOp(left=left, op=binary, right=right) if type(binary) in _OPERATORS:
            return _combine(_reduce(left, reads), _OPERATORS[type(binary)], _reduce(right, reads))
    raise _NotArithmeticError


def _combine(left: int | Expression, operator: str, right: int | Expression) -> int | Expression:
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
        or (operator in "/%" and (isinstance(right, Expression) or right == 0))
    ):
        raise _NotArithmeticError
    if isinstance(left, Expression) or isinstance(right, Expression):
        return Expression(operator=operator, operands=[_expression(left), _expression(right)])
    if operator in "/%":
        return divmod(left, right)[operator == "%"]
    return {"+": left + right, "-": left - right, "*": left * right}[operator]
