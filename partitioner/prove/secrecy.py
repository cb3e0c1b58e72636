"""I1 and the safety of the service's own code, with Eva's taint and alarms.

Each command runs with the service's real code, from any state in which only the guessed bytes are
secret, and must end in such a state. By induction the result holds for any sequence of calls.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from partitioner.prove import bounds, eva, frama
from partitioner.prove.cases import Case, Length
from partitioner.prove.claims import Invariant
from partitioner.prove.harness import PREFIX, Attempt, Harness
from partitioner.prove.results import Goal
from partitioner.prove.scalars import Bounds, Scalar

COARSE = ("-eva-widening-delay", "1", "-eva-widening-period", "1")
SUBDIVIDE = ("-eva-subdivide-non-linear", "16")  # for such as `size - size % 8`
SHORT_LOOPS = ("-eva-auto-loop-unroll", "32")
LOOPS = ("-eva-auto-loop-unroll", "256")
# Never with taint: where paths are kept apart, `if (secret) x = 1; if (!x) y = 1;` taints no y.
PATHS = (*LOOPS, "-eva-slevel", "20")
RELATIONS = (*PATHS, "-eva-split-return", "auto", "-eva-domains", "symbolic-locations,octagon")
STATES_WHEN_UNROLLED = 2000

SINKS = {
    "split_leak_result": "the result code depends on no secret",
    "split_leak_reply": "the status and outputs depend on no secret, unless they are released",
    "split_leak_length": "no length depends on a secret",
    "split_leak_external": "what storage and externals show the host depends on no secret",
    "split_leak_object": "no secret is left in the public bytes of an object",
}
GLOBALS = "no secret is left in a public global"


@dataclass
class Doubts:
    """What no attempt has ruled out for one case. None is for all that there could be."""

    leaks: set[str] | None = None  # sinks, and globals
    alarms: list[Goal] | None = None
    why: str = "Eva did not run"  # either is None
    is_hopeless: bool = False
    tried: set[Attempt] = field(default_factory=set)

    def is_open(self, invariant: Invariant) -> bool:
        left = self.leaks if invariant == "I1" else self.alarms
        return left is None or bool(left)

    def narrow_alarms(self, found: list[Goal]) -> None:
        """A run's first runtime error is an alarm of every attempt, on the same line."""
        if self.alarms is not None:
            lines = {(goal.file, goal.line) for goal in self.alarms}
            found = [goal for goal in found if (goal.file, goal.line) in lines]
        self.alarms = found


class Checker:
    def __init__(
        self, harness: Harness, invariants: Sequence[Invariant], unrolled: Sequence[str]
    ) -> None:
        """The loops and paths of `unrolled` functions are followed one by one."""
        self.harness, self.invariants = harness, invariants
        self.lines = harness.space.lines("split_ta.c")
        self.bounds: Mapping[Scalar, Bounds] = bounds.of_bools(harness)
        states = ",".join(f"{name}:{STATES_WHEN_UNROLLED}" for name in unrolled)
        self.unroll = (
            ("-eva-slevel-function", states, "-eva-split-return", "auto") if states else ()
        )

    def guess_bounds(self, cases: Sequence[Case], failed: Sequence[Case]) -> list[Case]:
        """Later checks assume them. Gives the cases that must be shown to keep them."""
        attempt = Attempt(SHORT_LOOPS + self.unroll, taint=False)
        self.bounds = bounds.guess(self.harness, cases, failed, attempt)
        return bounds.affected(self.harness, cases, self.bounds)

    def _attempts(self, case: Case) -> Iterator[tuple[Invariant, Attempt]]:
        """From the cheapest, each with the doubt that it is for."""
        yield "I1", self._coarse(())
        for name in self.invariants:
            yield name, self._coarse(self.unroll)
        yield "I1", Attempt(LOOPS + self.unroll, True)
        yield "safety", Attempt(SHORT_LOOPS + self.unroll, False)
        yield "safety", Attempt(PATHS + self.unroll, False)
        for length in case.lengths:
            for name in self.invariants:
                yield name, self._coarse(SUBDIVIDE + self.unroll, length)
        yield "safety", Attempt(RELATIONS + SUBDIVIDE + self.unroll, False)
        for length in case.lengths:
            yield "I1", Attempt(LOOPS + SUBDIVIDE + self.unroll, True, length)
            yield "safety", Attempt(PATHS + SUBDIVIDE + self.unroll, False, length)

    def _coarse(self, options: tuple[str, ...], length: Length | None = None) -> Attempt:
        return Attempt(COARSE + options, "I1" in self.invariants, length)

    def _goal(self, case: Case, invariant: Invariant, claim: str, holds: bool = False) -> Goal:
        return Goal(
            invariant=invariant,
            entry=case.name,
            line=self.lines.get(f"run_{case.name}", 0),
            claim=claim,
            method="Eva",
            verdict="proved" if holds else "unproved",
        )

    def _in_users_terms(self, case: Case, alarm: Goal) -> Goal:
        claim = alarm.claim
        if kept := re.search(r"split_kept_(\d+)", claim):
            scalar = self.harness.scalars[int(kept[1])]
            low, high = self.bounds[scalar]
            claim = f"`{scalar.name}` may be left outside {low} to {high}"
        elif external := re.search(r"split_within_(\w+)", claim):
            claim = f"`{external[1]}` may be given a buffer that is too short"
        if alarm.file.startswith(PREFIX):
            return replace(self._goal(case, "safety", claim), verdict="alarm")
        return replace(alarm, claim=claim)

    def _try(self, batch: Sequence[Case], attempt: Attempt, doubts: dict[str, Doubts]) -> None:
        ended, log = self.harness.run(batch, attempt, self.bounds)
        unsound = eva.doubt(log) if ended else f"Frama-C stopped: {frama.complaint(log)}"
        for number, case in enumerate(batch):
            left, part = doubts[case.name], eva.part(log, number)
            left.tried.add(attempt)
            if unsound:
                left.why, left.is_hopeless = unsound, True
                continue
            own = eva.alarms(part if len(batch) > 1 else log, case.name)
            # Eva reports an alarm once, so that of an earlier case can hide this one's.
            is_whole = len(eva.alarms(eva.before(log, number), case.name)) == len(own)
            alarms = [self._in_users_terms(case, alarm) for alarm in own]
            if f"Frama_C_show_each_served_{number}:" not in part:
                left.why = "Eva finds no run in which it succeeds"
                left.leaks, left.alarms, left.is_hopeless = None, alarms or None, True
                continue
            if is_whole:
                left.narrow_alarms(alarms)
            elif not own and "safety" in self.invariants:
                left.tried.remove(attempt)
            tainted = eva.tainted(part) or set()
            if "split_proof_source" in tainted:
                found = {n for n in tainted if n in SINKS or not n.startswith(eva.NOT_GLOBALS)}
                left.leaks = found if left.leaks is None else left.leaks & found
            elif attempt.taint:
                left.why = "Eva lost the taint"

    def _verdicts(self, case: Case, left: Doubts) -> Iterator[Goal]:
        if "I1" in self.invariants:
            if left.leaks is None:
                yield self._goal(case, "I1", f"not covered: {left.why}")
            else:
                for sink, claim in SINKS.items():
                    yield self._goal(case, "I1", claim, sink not in left.leaks)
                others = sorted(left.leaks - set(SINKS))
                culprits = f" ({', '.join(others)})" if others else ""
                yield self._goal(case, "I1", GLOBALS + culprits, not others)
        if "safety" in self.invariants:
            if left.alarms is None:
                yield self._goal(case, "safety", f"not covered: {left.why}")
            else:
                yield from left.alarms or [
                    self._goal(case, "safety", "there is no runtime error", True)
                ]

    def _next(self, case: Case, left: Doubts) -> Attempt | None:
        useful = (
            attempt
            for name, attempt in self._attempts(case)
            if name in self.invariants and left.is_open(name) and attempt not in left.tried
        )
        return None if left.is_hopeless else next(useful, None)

    def check(self, batch: Sequence[Case]) -> list[Goal]:
        doubts = {case.name: Doubts() for case in batch}
        while due := [(c, each) for c in batch if (each := self._next(c, doubts[c.name]))]:
            attempt = due[0][1]
            # Only the coarse attempts are so quick that starting Frama-C is most of their cost.
            is_shared = attempt in (self._coarse(()), self._coarse(self.unroll))
            cases = [case for case, each in due if each == attempt]
            self._try(cases if is_shared else cases[:1], attempt, doubts)
        return [goal for case in batch for goal in self._verdicts(case, doubts[case.name])]
