"""Builds a test program of a scheme: portable under sanitizers, or with NEON for qemu-user."""

import subprocess
from pathlib import Path

from partitioner.base import cache
from tests.support.requests import Program
from tests.support.services import ROOT

BACKENDS = ["portable", "neon"]

_WARNINGS = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
_PORTABLE = [f"-D{scheme}_PORTABLE" for scheme in ("KECCAK", "MLKEM", "MLDSA", "X25519")]
_COMPILERS = {
    "portable": ["gcc", *_PORTABLE, "-fsanitize=address,undefined",
                 "-fno-sanitize-recover=all"],
    "neon": ["aarch64-linux-gnu-gcc", "-mstrict-align", "-static", "-DKECCAK_ASSEMBLY",
             ROOT / "src/keccak/keccak_a64.S"],
    "sha3": ["aarch64-linux-gnu-gcc", "-mstrict-align", "-static", "-DKECCAK_SHA3",
             ROOT / "src/keccak/keccak_sha3.S"],
    "armv7": ["arm-linux-gnueabihf-gcc", "-mfpu=neon", "-mno-unaligned-access", "-static",
              "-DKECCAK_ASSEMBLY", ROOT / "src/keccak/keccak_thumb.S"],
}  # fmt: skip
_RUNNERS = {
    "portable": [],
    "neon": ["qemu-aarch64", "-cpu", "cortex-a53"],
    "sha3": ["qemu-aarch64", "-cpu", "max,sve=off"],
    "armv7": ["qemu-arm", "-cpu", "cortex-a15"],
}


def compile_for(backend: str, arguments: list, output: Path) -> None:
    options = [*_WARNINGS, f"-I{ROOT / 'annotations'}"]
    subprocess.run([*_COMPILERS[backend], *options, *arguments, "-o", output], check=True)


def program(backend: str, built: Path) -> Program:
    command = [*_RUNNERS[backend], built]
    return Program(
        lambda data: subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout
    )


def one_unit(stem: Path, backend: str, files: list[Path], *defines: str) -> Program:
    """Built once for each run. As one unit, the files parse arm_neon.h once."""

    def build(into: Path) -> None:
        (into / "all.c").write_text("".join(f'#include "{file}"\n' for file in files))
        level = "-O1" if backend == "portable" else "-O2"
        compile_for(backend, [level, *defines, into / "all.c"], into / "library")

    return program(backend, cache.once(Path(f"{stem}-{backend}"), build) / "library")
