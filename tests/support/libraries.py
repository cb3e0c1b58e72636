"""Builds a test program of a scheme: portable under sanitizers, or with NEON for qemu-user."""

import subprocess
from pathlib import Path

from tests.mlkem.requests import Program
from tests.support.services import ROOT

BACKENDS = ["portable", "neon"]

_WARNINGS = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
_COMPILERS = {
    "portable": ["gcc", "-DMLKEM_PORTABLE", "-fsanitize=address,undefined",
                 "-fno-sanitize-recover=all"],
    "neon": ["aarch64-linux-gnu-gcc", "-mstrict-align", "-static", "-DMLKEM_ASSEMBLY",
             ROOT / "src/mlkem/keccak_a64.S"],
    "armv7": ["arm-linux-gnueabihf-gcc", "-mfpu=neon", "-mno-unaligned-access", "-static",
              "-DMLKEM_ASSEMBLY", ROOT / "src/mlkem/keccak_thumb.S"],
}  # fmt: skip
_RUNNERS = {
    "portable": [],
    "neon": ["qemu-aarch64", "-cpu", "cortex-a53"],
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
