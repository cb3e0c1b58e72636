"""The results of the checks: as text, as proofs.json, and as evidence."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec
from msgspec import Struct

from partitioner.model.evidence import Claim, Evidence
from partitioner.prove import claims
from partitioner.prove.claims import Invariant

FORMAT = 1


class Goal(Struct, frozen=True, kw_only=True):
    invariant: Invariant
    entry: str  # or the function of the runtime
    file: str = "ta/split_ta.c"
    line: int = 0
    claim: str
    method: Literal["WP", "Eva", "run"] = "WP"
    verdict: Literal["proved", "unproved", "alarm"]


class Results(Struct, kw_only=True):
    format: int = FORMAT
    service: str
    proved: int
    proved_by_invariant: dict[Invariant, int]
    unproved: list[Goal]
    alarms: list[Goal]
    skipped: list[Invariant]
    mutants_caught: list[str] = []
    mutants_missed: list[str] = []
    assumptions: list[str]

    @property
    def passed(self) -> bool:
        return self.proved > 0 and not (self.unproved or self.alarms or self.mutants_missed)


def collect(
    service: str, goals: Iterable[Goal], skipped: Iterable[Invariant], assumed: Iterable[str] = ()
) -> Results:
    goals = list(goals)
    proved = Counter(goal.invariant for goal in goals if goal.verdict == "proved")
    return Results(
        service=service,
        proved=proved.total(),
        proved_by_invariant=dict(sorted(proved.items())),
        unproved=list(dict.fromkeys(goal for goal in goals if goal.verdict == "unproved")),
        alarms=list(dict.fromkeys(goal for goal in goals if goal.verdict == "alarm")),
        skipped=list(skipped),
        assumptions=[*claims.ASSUMPTIONS, *assumed],
    )


def as_json(results: object) -> str:
    return msgspec.json.format(msgspec.json.encode(results), indent=2).decode() + "\n"


def describe(goal: Goal) -> str:
    place = f"{goal.file}:{goal.line}" if goal.line else goal.file
    return f"{goal.verdict}[{goal.invariant}] in `{goal.entry}`: {goal.claim}\n  --> {place}"


def _rows(results: Results) -> Iterator[tuple[Invariant, list[Goal], str]]:
    for invariant in claims.TITLES:
        failed = [g for g in results.unproved + results.alarms if g.invariant == invariant]
        tally = f"{results.proved_by_invariant.get(invariant, 0)} proved, {len(failed)} not"
        yield invariant, failed, "not checked" if invariant in results.skipped else tally


def as_text(results: Results) -> str:
    lines = [describe(goal) for goal in results.unproved + results.alarms]
    lines += [f"{name:7}{tally:22}{claims.TITLES[name]}" for name, _, tally in _rows(results)]
    return "\n".join(lines) + "\n"


def as_evidence(results: Results) -> Evidence:
    rows = []
    for invariant, failed, tally in _rows(results):
        by_wp = invariant in ("I2", "I3")
        row = Claim(
            claim=claims.TITLES[invariant].capitalize(),
            status="proved" if by_wp else "analysed",
            method="Frama-C, WP and RTE" if by_wp else "Frama-C, Eva",
            detail="; ".join([tally, *map(_one_line, failed)]),
        )
        if failed or invariant in results.skipped:
            row.status = "failed" if failed else "assumed"
        rows.append(row)
    assumed = (Claim(claim=a, status="assumed", method="") for a in results.assumptions)
    return Evidence(
        check="proofs",
        build="generated TA",
        # An open goal shows that the prover gave up, and not that the code is wrong.
        failures=[_one_line(goal) for goal in results.unproved + results.alarms],
        gaps=[f"{claims.TITLES[name]}: not checked" for name in results.skipped],
        claims=[*rows, *assumed],
    )


def _one_line(goal: Goal) -> str:
    return " ".join(describe(goal).split())
