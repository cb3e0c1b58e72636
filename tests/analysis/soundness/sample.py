"""Puts the engine's verdict on each program beside what the program is seen to do."""

import shutil
from dataclasses import dataclass
from itertools import compress

from tests.analysis.soundness import claims, trials, verdicts, writers

# A larger batch shares more of Clang's start, but the engine reads all of it for each program.
_BATCH = 20


@dataclass(frozen=True)
class Outcome:
    seed: int
    text: str
    verdict: verdicts.Verdict
    fault: str | None  # the rule that it breaks when it runs

    @property
    def rules(self):
        return {rule for rule, _ in self.verdict.findings}

    @property
    def refused(self):
        return bool(self.rules)

    def accepted(self, without=None):
        """This is the engine's first answer, in which what would get a guard is a finding."""
        return not (self.rules - {without} or self.verdict.crashed)

    def __str__(self):
        notes = [f"seed {self.seed}: when it runs, {self.fault or 'nothing goes wrong'}"]
        notes += [f"{rule}: {message}" for rule, message in self.verdict.findings]
        notes += ["the engine crashed or ran out of time"] * self.verdict.crashed
        return "".join(f"// {note}\n" for note in notes) + verdicts.PRELUDE + self.text


def outcomes(seeds, folder):
    """An outcome depends on its seed alone."""
    driver, judge = trials.Driver(folder), verdicts.Judge(folder)
    for start in range(0, len(seeds), _BATCH):
        (work := folder / "batch").mkdir()
        programs = [writers.program(seed) for seed in seeds[start : start + _BATCH]]
        batch = trials.Batch(driver, programs, work)
        probed = list(compress(programs, map(claims.has_probes, programs)))
        surveys = dict(zip((each.seed for each in probed), batch.survey(probed), strict=True))
        claimed = [claims.choose(each, surveys.get(each.seed)) for each in programs]
        texts = list(map(claims.applied, programs, claimed))
        judged = judge.verdicts(programs, texts, work)
        faults = batch.faults(programs, claimed, judged)
        for program, *rest in zip(programs, texts, judged, faults, strict=True):
            yield Outcome(program.seed, *rest)
        shutil.rmtree(work)
