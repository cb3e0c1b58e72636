"""Where the kernels and proofs are, and how a check fails."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
JASMIN = Path("src/jasmin")
PROOFS = Path("proofs/easycrypt")
MANUAL = Path("docs/formosa.md")


class Rejected(Exception):
    """A check failed. `step` names it."""

    def __init__(self, step: str, detail: str) -> None:
        super().__init__(f"{step}: {detail}")
        self.step = step
        self.detail = detail


@dataclass(frozen=True)
class Target:
    name: str
    arch: str  # Jasmin's name for it
    condition: str  # for the C preprocessor

    @property
    def source(self) -> Path:
        return JASMIN / f"{self.name}.jazz"

    @property
    def assembly(self) -> Path:
        return JASMIN / f"{self.name}.S"


TARGETS = (
    Target("x86-64", "x86-64", "defined(__x86_64__) && defined(__ELF__)"),
    Target("cortex-m4", "arm-m4", "defined(__ARM_ARCH_7EM__)"),
)


def run(step: str, *command: str | Path) -> str:
    """Gives all that a tool prints, or rejects with the end of it."""
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode:
        raise Rejected(step, "\n".join(done.stdout.strip().splitlines()[-12:]))
    return done.stdout
