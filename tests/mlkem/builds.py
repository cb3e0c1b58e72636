"""Builds library.c: the portable back end under sanitizers, and NEON for qemu-user."""

from pathlib import Path

from tests.support import libraries
from tests.support.requests import Program
from tests.support.services import ROOT

BACKENDS = [*libraries.BACKENDS, "armv7", "sha3"]
SOURCE = ROOT / "src/mlkem"


def library(folder: Path, backend: str, level: int, source: Path = SOURCE) -> Program:
    files = [*sorted(source.glob("*.c")), source.parents[1] / "tests/mlkem/library.c"]
    return libraries.one_unit(folder / f"mlkem{level}", backend, files, f"-DMLKEM_SET={level}")
