"""Guesses the bounds that integers keep between calls, such as a stored length.

It starts from the first values, and widens until no case leaves them. Only the first values are
relied on: the checks then show that each case keeps the bounds.
"""

from collections.abc import Collection, Sequence

from partitioner.prove import eva
from partitioner.prove.cases import Case
from partitioner.prove.harness import Attempt, Harness
from partitioner.prove.scalars import Bounds, Scalar

MOST_ROUNDS = 8


def of_bools(harness: Harness) -> dict[Scalar, Bounds]:
    return {each: (0, 1) for each in harness.scalars if each.is_bool}


def affected(harness: Harness, cases: Sequence[Case], kept: Collection[Scalar]) -> list[Case]:
    """The cases that can reach any of these integers."""
    integers = {each for each in kept if not each.is_bool}
    kinds = {name for name, own in harness.of_kinds.items() if integers.intersection(own)}
    if integers.intersection(harness.of_globals):
        return list(cases)
    return [case for case in cases if any(kind.name in kinds for kind, _ in case.objects)]


def _first(harness: Harness, failed: Sequence[Case]) -> dict[Scalar, Bounds]:
    """Of what the failed cases read. A new object is zeros, and Eva finds each global's value."""
    kinds = {kind.name for case in failed for kind, _ in case.objects}
    found = {each: (0, 0) for name in sorted(kinds) for each in harness.of_kinds[name]}
    blind = {facts.name for facts in harness.service.analysis.entries if not facts.read_globals}
    shown = {each: (0, 0) for each in harness.of_globals if not each.is_bool}
    if shown and any(case.name not in blind for case in failed):
        ended, log = harness.run([], Attempt((), taint=False), shown)
        seen = eva.values(log) if ended else {}
        for each in shown:
            if first := seen.get(harness.scalars.index(each)):
                found[each] = first
    return found | of_bools(harness)


def guess(
    harness: Harness, cases: Sequence[Case], failed: Sequence[Case], attempt: Attempt
) -> dict[Scalar, Bounds]:
    bounds = _first(harness, failed)
    grown: set[Scalar] = set()
    for _ in range(MOST_ROUNDS):
        # Only a finer attempt can tell that `restore` refuses what is out of bounds.
        batch = [case for case in affected(harness, cases, bounds) if not case.loads]
        if not batch:
            break
        before = dict(bounds)
        for number, seen in eva.values(harness.run(batch, attempt, bounds)[1]).items():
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
