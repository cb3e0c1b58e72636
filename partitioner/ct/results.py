"""What a timing check reports."""

from typing import Literal

from msgspec import Struct

from partitioner.model.analysis import Finding

Verdict = Literal["clean", "leak", "incomplete"]


class Coverage(Struct, kw_only=True):
    """Of the instructions of the functions that handle secrets."""

    executed: int
    instructions: int
    missed: dict[str, int] = {}  # by function

    def __str__(self) -> str:
        # Rounded down, so that 100% means all.
        share = f"{1000 * self.executed // self.instructions / 10}%" if self.instructions else "-"
        return f"{share} of {self.instructions:,}"


class Result(Struct, kw_only=True):
    check: Literal["static", "trace"]
    build: str
    findings: list[Finding] = []
    failures: list[str] = []  # the check gave up
    gaps: list[str] = []  # entries that it found no way to call
    notes: list[str] = []
    calls: int = 0
    coverage: Coverage | None = None

    @property
    def verdict(self) -> Verdict:
        if any(finding.rule != "unsupported" for finding in self.findings):
            return "leak"
        return "incomplete" if self.findings or self.failures or self.gaps else "clean"
