"""Finds the buffer and the size among the parameters of an entropy source."""

import re
from collections.abc import Callable
from typing import NamedTuple

from partitioner.base.errors import InputError
from partitioner.base.source import Location
from partitioner.model.interface import Entropy
from partitioner.model.program import Function
from partitioner.spec import shapes
from partitioner.spec.names import Names, spoken
from partitioner.spec.shapes import NAMED_LIKE_A_LENGTH
from partitioner.spec.syntax import Expression

_NAMED_LIKE_A_CONTEXT = re.compile(r"ctx|context|state|rng|arg|user|cookie", re.IGNORECASE)
_WRITTEN = ("void", "pointer", *shapes.INTEGERS)
_MOST_PARAMETERS = 4  # all are then in registers


class Claim(NamedTuple):
    """That a function is one."""

    location: Location
    result: Expression | None = None


def _only(candidates: list[int], preferred: Callable[[int], object]) -> int | None:
    chosen = candidates if len(candidates) == 1 else list(filter(preferred, candidates))
    return chosen[0] if len(chosen) == 1 else None


def form_of(function: Function) -> Entropy | None:
    """None unless its buffer and its size are certain, and it has nothing else to write."""
    names, types = [p.name for p in function.parameters], [p.type for p in function.parameters]
    if (
        function.variadic
        or len(types) > _MOST_PARAMETERS
        or function.result.category not in ("void", *shapes.INTEGERS)
        or any(each.category not in shapes.POINTERS + shapes.INTEGERS for each in types)
    ):
        return None
    # A struct is a context, and so is what is named like one.
    written = {
        index: each.element
        for index, each in enumerate(types)
        if each.element and not each.element.const and each.element.category in _WRITTEN
    }
    if len(written) > 1:
        written = {i: t for i, t in written.items() if not _NAMED_LIKE_A_CONTEXT.search(names[i])}
    buffer = _only(list(written), lambda index: written[index].size)
    counts = [index for index, each in enumerate(types) if each.category == "integer"]
    size = _only(counts, lambda index: NAMED_LIKE_A_LENGTH.search(names[index]))
    if buffer is None or size is None or written[buffer].size > 1:
        return None
    return Entropy(buffer, size)


def read(function: Function, claim: Claim, names: Names) -> Entropy:
    if not (form := form_of(function)):
        raise InputError(
            claim.location,
            f"`{spoken(function)}` does not have the type of an entropy source",
            f"declare it as `void {spoken(function)}(uint8_t *out, size_t size)`, "
            "with or without a context",
        )
    success: int | None = int(function.result.category == "bool")
    if claim.result and function.result.category == "void":
        raise InputError(claim.result.location, f"`{spoken(function)}` has no result")
    if claim.result and claim.result.text == "size":
        success = None
    elif claim.result:
        success = names.constant(claim.result, function.unit, -(2**31), 2**31 - 1)
    return Entropy(form.bytes, form.size, success)
