"""Where the kernels and proofs are, and how a check fails."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
JASMIN = Path("src/jasmin")
PROOFS = Path("proofs/easycrypt")
MANUAL = Path("docs/reference/formosa.md")
STATEMENTS_PAGE = Path("docs/reference/statements.md")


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


@dataclass(frozen=True)
class Folder:
    """Some theorems: the files that give them meaning, their proofs, and their statements."""

    path: Path
    definitions: tuple[str, ...]
    proofs: tuple[str, ...]

    @property
    def statements(self) -> Path:
        return self.path / "Statements.ec"

    def files(self, root: Path) -> list[Path]:
        names = (*self.definitions, *self.proofs, self.statements.name)
        return [root / self.path / name for name in names]


KERNELS = Folder(
    PROOFS / "kernels", ("Fips203.ec",), ("Words.ec", "Compress.ec", "Message.ec", "Select.ec")
)
SERVICE = Folder(
    PROOFS / "split",
    ("Kem.ec", "Service.ec", "Idealised.ec", "Games.ec"),
    ("Hoisting.ec", "Lock.ec", "Confidentiality.ec"),
)
FOLDERS = (SERVICE, KERNELS)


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
