"""Shares the checks of one service among the processors."""

from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from partitioner.base import process
from partitioner.model.service import Service
from partitioner.prove import frama, interface, results, secrecy, stubs
from partitioner.prove.claims import Invariant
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
    for unit, names in interface.functions(space.service).items():
        for batch in _batches([n for n in names if _is_wanted(n, entries)], COMMANDS_PER_JOB):
            yield partial(interface.check, space, unit, batch)


def _eva_jobs(
    space: frama.Workspace,
    service: Service,
    invariants: Sequence[Invariant],
    entries: Collection[str],
    unrolled: Sequence[str],
) -> Iterator[Job]:
    def not_covered(entry: str, why: str) -> list[Goal]:
        claim = f"not covered: {why}"
        return [
            Goal(invariant=name, entry=entry, claim=claim, method="Eva", verdict="unproved")
            for name in invariants
        ]

    for op in space.service.entries:
        if len(op.commands) > 1:
            yield partial(not_covered, op.name, "the entry is cut into several calls of the TA")
    formats = (space.service.state, *(kind.format for kind in space.service.kinds))
    for migration in (each for form in formats if form for each in form.migrations):
        yield partial(not_covered, migration.thunk, "it is a migration function")
    try:
        checker = secrecy.Checker(space, service, invariants, unrolled)
    except stubs.NotCovered as reason:
        yield partial(not_covered, space.service.name, str(reason))
        return
    cases = [case for case in secrecy.cases(space.service) if _is_wanted(case.name, entries)]
    # Eva reports an alarm once, so only a run of its own shows that an entry has none.
    for batch in _batches(cases, 1 if "safety" in invariants else COMMANDS_PER_JOB):
        yield partial(checker.check, batch)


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
    if by_eva:
        jobs = [*_eva_jobs(space, service, by_eva, entries, unrolled), *jobs]
    with ThreadPoolExecutor(process.jobs()) as pool:
        goals = [goal for found in pool.map(lambda job: job(), jobs) for goal in found]
    left_out = [name for check in CHECKS if check in skipped for name in CHECKS[check]]
    return results.collect(space.service.name, goals, left_out)
