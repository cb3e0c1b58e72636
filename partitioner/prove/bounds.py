"""Guesses the bounds that integers keep between calls, such as a stored length.

It starts from the first values, and widens until no case leaves them. Only the first values are
relied on: the checks then show that each case keeps the bounds.
"""

from collections.abc import Sequence

from partitioner.prove import eva
from partitioner.prove.cases import Case
from partitioner.prove.harness import Attempt, Harness
from partitioner.prove.scalars import Bounds, Scalar

MOST_ROUNDS = 8


def of_bools(harness: Harness) -> dict[Scalar, Bounds]:
    return {each: (0, 1) for each in harness.scalars if each.is_bool}


def _first(harness: Harness) -> dict[Scalar, Bounds]:
    """A new object is all zeros, and a global is what Eva finds in it."""
    found = {each: (0, 0) for group in harness.of_kinds.values() for each in group}
    of_globals = [each for each in harness.scalars if each not in found and not each.is_bool]
    if of_globals:
        shown = {each: (0, 0) for each in of_globals}
        ended, log = harness.run([], Attempt((), taint=False), shown)
        seen = eva.values(log) if ended else {}
        for each in of_globals:
            if first := seen.get(harness.scalars.index(each)):
                found[each] = first
    return found | of_bools(harness)


def guess(harness: Harness, cases: Sequence[Case], attempt: Attempt) -> dict[Scalar, Bounds]:
    bounds = _first(harness)
    grown: set[Scalar] = set()
    for _ in range(MOST_ROUNDS):
        if all(each.is_bool for each in bounds):
            break
        before = dict(bounds)
        for number, seen in eva.values(harness.run(cases, attempt, bounds)[1]).items():
            each = harness.scalars[number]
            if each.is_bool:
                continue
            wider = seen and each.widen(bounds[each], seen, exactly=each not in grown)
            if wider != bounds[each]:
                grown.add(each)
            if wider:
                bounds[each] = wider
            else:
                del bounds[each]
        if bounds == before:
            return bounds
    return of_bools(harness)
