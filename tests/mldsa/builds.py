"""Builds library.c: the portable back end under sanitizers, and NEON for qemu-user."""

from pathlib import Path

from tests.support import libraries
from tests.support.requests import Program
from tests.support.services import ROOT

BACKENDS = [*libraries.BACKENDS, "armv7", "sha3"]


def library(folder: Path, backend: str, level: int, root: Path = ROOT) -> Program:
    files = [*sorted(root.glob("src/keccak/*.c")), *sorted(root.glob("src/mldsa/*.c"))]
    files.append(root / "tests/mldsa/library.c")
    return libraries.one_unit(folder / f"mldsa{level}", backend, files, f"-DMLDSA_SET={level}")
