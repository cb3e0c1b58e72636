"""Builds PERK as firmware for an STM32F405 with 128 KiB of RAM, and runs it under QEMU."""

import struct
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from partitioner.base import process
from partitioner.ct import compilers
from partitioner.emulator.image import BARE_LIBRARY
from partitioner.model.target import ARMV7
from partitioner.spec import loader, sources

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
RAM_BYTES = 128 * 1024
SETS = ("fast-3", "short-3")
# A spec cannot name the Cortex-M4. Armv7 has the same sizes, and chooses the Thumb-2 Keccak.
READ_FOR = ARMV7.name

_KECCAK = ROOT / "src/keccak/keccak_thumb.S"
_FAULTS = {70: "it reached outside its RAM", 71: "the processor faulted"}


class Stopped(Exception):
    """The firmware did not run to its end."""


class Run(NamedTuple):
    output: bytes  # as record.c describes it
    static_bytes: int
    stack_bytes: int


def spec(name: str) -> Path:
    return HERE.parent / f"perk-128-{name}.split"


def program(name: str, backend: str) -> list[str | Path]:
    """A compiler's arguments for record.c and a set's C. Those of `portable` suit any processor."""
    files = sources.collect(loader.load(spec(name), backend, READ_FOR), None)
    return [*files[0].flags, f"-I{ROOT}/annotations", HERE / "record.c", *(f.path for f in files)]


def build(name: str, output: Path, more: Sequence[str | Path] = ()) -> Path:
    # Without -ffreestanding, the loop of memset would become a call of memset.
    compiler, library = compilers.Cell("cortex-m4").command, output.with_suffix(".o")
    process.call(
        [*compiler, "-ffreestanding", "-c", BARE_LIBRARY / "string.c", "-o", library],
        "build the firmware",
    )
    process.call(
        [*compiler, "-Wall", "-Wextra", "-Werror", "-nostdlib", "-isystem", BARE_LIBRARY,
         "-T", HERE / "board.ld", HERE / "board.c", *program(name, "thumb"), _KECCAK, *more,
         library, "-lgcc", "-o", output], "build the firmware"
    )  # fmt: skip
    return output


def request(message: bytes, entropy: bytes) -> bytes:
    return struct.pack("<H", len(message)) + message + entropy


def run(firmware: Path, message: bytes, entropy: bytes) -> Run:
    """`entropy` is the public seed, the secret seed and the signer's coins."""
    done = subprocess.run(
        ["qemu-system-arm", "-M", "netduinoplus2", "-nodefaults", "-display", "none",
         "-semihosting-config", "enable=on,target=native", "-kernel", firmware],
        input=request(message, entropy), capture_output=True, timeout=600, check=False,
    )  # fmt: skip
    if done.returncode:
        other = f"exit status {done.returncode}: {done.stderr.decode(errors='replace')}"
        raise Stopped(_FAULTS.get(done.returncode, other))
    return Run(done.stdout[:-8], *struct.unpack("<II", done.stdout[-8:]))
