"""Finds the buffer and the size among the parameters of an entropy source."""

import re
from typing import NamedTuple

from partitioner.base.errors import InputError
from partitioner.base.source import Location
from partitioner.model.interface import Entropy
from partitioner.model.program import Function, Variable
from partitioner.spec import shapes
from partitioner.spec.names import Names, spoken
from partitioner.spec.syntax import Expression

_NAMED_LIKE_A_CONTEXT = re.compile(r"ctx|context|state|rng|arg|user|cookie", re.IGNORECASE)
_MOST_PARAMETERS = 4  # all are then in registers


class Claim(NamedTuple):
    """That a function is one."""

    location: Location
    result: Expression | None = None


def _fitness(parameter: Variable) -> int:
    """As the buffer; zero if it cannot be that."""
    target = parameter.type.element if parameter.type.category in shapes.POINTERS else None
    if not target or target.const or target.size > 1 or target.category not in ("void", "integer"):
        return 0
    return 3 if target.size else 1 if _NAMED_LIKE_A_CONTEXT.search(parameter.name) else 2


def forms_of(function: Function) -> list[Entropy]:
    """The likeliest ways to take it for one. Its size stands next to its buffer."""
    parameters = function.parameters
    if (
        function.variadic
        or len(parameters) > _MOST_PARAMETERS
        or function.result.category not in ("void", *shapes.INTEGERS)
        or any(each.type.category not in shapes.POINTERS + shapes.INTEGERS for each in parameters)
    ):
        return []
    counts = {i for i, each in enumerate(parameters) if each.type.category == "integer"}
    found = {
        Entropy(index, index + 1 if index + 1 in counts else index - 1): fitness
        for index, each in enumerate(parameters)
        if (fitness := _fitness(each)) and counts & {index - 1, index + 1}
    }
    return [form for form, fitness in found.items() if fitness == max(found.values())]


def read(function: Function, claim: Claim, names: Names) -> Entropy:
    if len(forms := forms_of(function)) != 1:
        raise InputError(
            claim.location,
            f"`{spoken(function)}` does not have the type of an entropy source",
            f"declare it as `void {spoken(function)}(uint8_t *out, size_t size)`, "
            "with or without a context",
        )
    (form,) = forms
    success: int | None = int(function.result.category == "bool")
    if claim.result and function.result.category == "void":
        raise InputError(claim.result.location, f"`{spoken(function)}` has no result")
    if claim.result and claim.result.text == "size":
        success = None
    elif claim.result:
        success = names.constant(claim.result, function.unit, -(2**31), 2**31 - 1)
    return Entropy(form.bytes, form.size, success)
