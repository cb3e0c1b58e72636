"""Shares the checks of one service among the processors."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from partitioner.base import process
from partitioner.model.service import Service
from partitioner.prove import (
    cases,
    claims,
    frama,
    interface,
    layouts,
    results,
    secrecy,
    stubs,
    witness,
)
from partitioner.prove.claims import Invariant
from partitioner.prove.harness import Harness
from partitioner.prove.results import Goal, Results

Item = TypeVar("Item")
Job = Callable[[], list[Goal]]

CHECKS: dict[str, tuple[Invariant, ...]] = {
    "interface": ("I2", "I3"),
    "secrecy": ("I1",),
    "safety": ("safety",),
}
COMMANDS_PER_JOB = 8  # Frama-C takes a second or two to start


def _batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    """Dealt out in turn, since costly commands tend to be neighbours."""
    count = -(-len(items) // size)
    return (items[first::count] for first in range(count))


def _is_wanted(name: str, entries: Collection[str]) -> bool:
    return not entries or name.removeprefix("run_") in entries


def _interface_jobs(space: frama.Workspace, entries: Collection[str]) -> Iterator[Job]:
    interface.prepare(space)
    yield lambda: list(interface.not_covered(space.service))
    wanted: list[str] = []
    for unit, names in interface.functions(space.service).items():
        for batch in _batches([n for n in names if _is_wanted(n, entries)], COMMANDS_PER_JOB):
            wanted += batch
            yield partial(interface.check, space, unit, batch)
    covered = [op for op in space.service.operations if interface.is_covered(op)]
    if covered and set(wanted) - set(interface.TABLE_FUNCTIONS):
        yield partial(witness.check, space, covered, wanted)


def _all(futures: Iterable[Future[list[Goal]]]) -> list[Goal]:
    return [goal for future in futures for goal in future.result()]


def _failures(goals: Iterable[Goal]) -> int:
    return sum(goal.verdict != "proved" for goal in goals)


def _by_eva(
    pool: ThreadPoolExecutor,
    space: frama.Workspace,
    service: Service,
    invariants: Sequence[Invariant],
    entries: Collection[str],
    unrolled: Sequence[str],
) -> list[Goal]:
    def not_covered(entry: str, why: str) -> list[Goal]:
        claim = f"not covered: {why}"
        return [
            Goal(invariant=name, entry=entry, claim=claim, method="Eva", verdict="unproved")
            for name in invariants
        ]

    cut = [op.name for op in space.service.entries if len(op.commands) > 1]
    why = "the entry is cut into several calls of the TA"
    gaps = [goal for name in cut for goal in not_covered(name, why)]
    try:
        assert service.halves
        layouts.check(service.program, service.halves.ta)
        harness = Harness(space, service, for_safety="safety" in invariants)
    except stubs.NotCovered as reason:
        return gaps + not_covered(space.service.name, str(reason))
    checker = secrecy.Checker(harness, invariants, unrolled)
    every = cases.collect(space.service, service.interface)
    wanted = [case for case in every if _is_wanted(case.name, entries)]

    def check(chosen: Sequence[cases.Case]) -> list[Goal]:
        return _all([pool.submit(checker.check, b) for b in _batches(chosen, COMMANDS_PER_JOB)])

    goals = check(wanted)
    open_names = {goal.entry for goal in goals if goal.verdict != "proved"}
    # Bounds hold only if all that can change the state is checked to keep them.
    if open_names and harness.for_safety and not cut:
        failed = [case for case in wanted if case.name in open_names]
        again = pool.submit(checker.guess_bounds, every, failed).result()
        names = {case.name for case in again}
        bounded = [goal for goal in goals if goal.entry not in names] + check(again)
        goals = min(goals, bounded, key=_failures)
    return gaps + goals


def run(
    space: frama.Workspace,
    service: Service,
    *,
    skipped: Collection[str] = (),
    unrolled: Sequence[str] = (),
    entries: Collection[str] = (),
) -> Results:
    """Check the TA in `space`. `entries` narrows it to these commands and functions."""
    jobs = [] if "interface" in skipped else list(_interface_jobs(space, entries))
    by_eva = [CHECKS[name][0] for name in ("secrecy", "safety") if name not in skipped]
    with ThreadPoolExecutor(process.jobs()) as pool:
        started = [pool.submit(job) for job in jobs]
        goals = _by_eva(pool, space, service, by_eva, entries, unrolled) if by_eva else []
        goals += _all(started)
    left_out = [name for check in CHECKS if check in skipped for name in CHECKS[check]]
    assumed = [claims.UNROLLED.format(name) for name in unrolled if "I1" in by_eva]
    return results.collect(space.service.name, goals, left_out, assumed)
