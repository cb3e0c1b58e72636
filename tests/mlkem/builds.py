"""Builds library.c: the portable back end under sanitizers, and NEON for qemu-user."""

from pathlib import Path

from partitioner.base import cache
from tests.mlkem.requests import Program
from tests.support import libraries
from tests.support.services import ROOT

BACKENDS = [*libraries.BACKENDS, "armv7"]
SOURCE = ROOT / "src/mlkem"


def library(folder: Path, backend: str, level: int, source: Path = SOURCE) -> Program:
    def build(into: Path) -> None:
        # One unit, so that arm_neon.h is parsed once.
        files = [*sorted(source.glob("*.c")), source.parents[1] / "tests/mlkem/library.c"]
        (into / "all.c").write_text("".join(f'#include "{file}"\n' for file in files))
        options = ["-O1" if backend == "portable" else "-O2", f"-DMLKEM_SET={level}"]
        libraries.compile_for(backend, [*options, into / "all.c"], into / "library")

    return libraries.program(
        backend, cache.once(folder / f"mlkem{level}-{backend}", build) / "library"
    )
