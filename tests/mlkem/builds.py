"""Builds library.c: the portable back end under sanitizers, and NEON for qemu-user."""

import subprocess
from pathlib import Path

from partitioner.base import cache
from tests.mlkem.requests import Program
from tests.support.services import ROOT

BACKENDS = ["portable", "neon"]
SOURCE = ROOT / "src/mlkem"

_WARNINGS = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
_COMPILERS = {
    "portable": ["gcc", "-O1", "-DMLKEM_PORTABLE", "-fsanitize=address,undefined",
                 "-fno-sanitize-recover=all"],
    "neon": ["aarch64-linux-gnu-gcc", "-O2", "-mstrict-align", "-static", "-DMLKEM_ASSEMBLY",
             SOURCE / "keccak_a64.S"],
}  # fmt: skip
_RUNNERS = {"portable": [], "neon": ["qemu-aarch64", "-cpu", "cortex-a53"]}


def library(folder: Path, backend: str, level: int, source: Path = SOURCE) -> Program:
    def build(into: Path) -> None:
        # One unit, so that arm_neon.h is parsed once.
        files = [*sorted(source.glob("*.c")), source.parents[1] / "tests/mlkem/library.c"]
        (into / "all.c").write_text("".join(f'#include "{file}"\n' for file in files))
        options = [*_WARNINGS, f"-DMLKEM_SET={level}", f"-I{ROOT / 'annotations'}"]
        command = [*_COMPILERS[backend], *options, into / "all.c", "-o", into / "library"]
        subprocess.run(command, check=True)

    command = [
        *_RUNNERS[backend],
        cache.once(folder / f"mlkem{level}-{backend}", build) / "library",
    ]
    return Program(
        lambda data: subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout
    )
