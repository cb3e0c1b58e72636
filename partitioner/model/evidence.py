"""What the checks of a generated service report."""

from typing import Literal

from msgspec import Struct

from partitioner.base.diagnostics import Diagnostic

Verdict = Literal["clean", "leak", "differs", "incomplete"]


# The checks that `build` makes of the generated code before it signs, in their order.
GATE = ("recheck", "trace", "compare")
# A note of the trace check, on which `build` compiles again.
MARK_IN_DOUBT = (
    "a declassification shares its address with a jump target and was left out; if a "
    "finding is about declassified bytes, build with CPPFLAGS=-DSPLIT_MARK_WITH_NOP"
)


class Coverage(Struct, kw_only=True):
    """Of the instructions of the functions that handle secrets."""

    executed: int
    instructions: int
    missed: dict[str, int] = {}  # by function

    def __str__(self) -> str:
        # Rounded down, so that 100% means all.
        share = f"{1000 * self.executed // self.instructions / 10}%" if self.instructions else "-"
        return f"{share} of {self.instructions:,}"


class Claim(Struct, kw_only=True):
    """One claim about the generated code, and how far it was shown."""

    claim: str
    status: Literal["proved", "analysed", "tested", "assumed", "failed"]
    method: str
    detail: str = ""


class Evidence(Struct, kw_only=True):
    """The outcome of one check on one build."""

    check: Literal["recheck", "static", "trace", "compare", "proofs"]
    build: str
    findings: list[Diagnostic] = []
    failures: list[str] = []  # the check gave up
    gaps: list[str] = []  # what it did not reach
    notes: list[str] = []
    calls: int = 0  # that it ran, if it runs the code
    coverage: Coverage | None = None
    claims: list[Claim] = []

    @property
    def verdict(self) -> Verdict:
        if any(finding.rule != "unsupported" for finding in self.findings):
            return "differs" if self.check == "compare" else "leak"
        return "incomplete" if self.findings or self.failures or self.gaps else "clean"

    @property
    def rejects(self) -> bool:
        """A check that gives up rejects, as one that finds a fault does."""
        return bool(self.findings or self.failures)


class Binary(Struct, kw_only=True):
    """The TA that the checks ran on, and what made it. Sizes are in bytes."""

    code: int  # with constants
    data: int
    stack: int | None  # None where another build made it
    elf_sha256: str  # of the stripped ELF file, which is what is signed
    ta_sha256: str | None = None  # None unless it is signed
    versions: dict[str, str] = {}  # of the tools
    key_sha256: str | None = None  # of the key's SubjectPublicKeyInfo
    weakened: list[str] = []  # each thing that makes a check or the signature worth less
