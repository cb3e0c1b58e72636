"""Builds our ML-KEM and the controls, for the emulator and for this machine."""

import platform
import random
import struct
from collections.abc import Iterable, Sequence
from pathlib import Path

from partitioner.base import process
from partitioner.ct import compilers
from partitioner.ct.functions import Bench

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD = ROOT / "build" / "ct"
CONTROLS = sorted((HERE / "controls").glob("*.c"))
OURS = [HERE / "subjects.c", *sorted((ROOT / "src" / "mlkem").glob("*.c"))]
INCLUDES = [f"-I{ROOT / 'annotations'}", f"-I{ROOT / 'src' / 'mlkem'}"]
HAS_NEON = platform.machine() == "aarch64"
N, Q = 256, 3329

_BACKENDS = {"portable": ["-DMLKEM_PORTABLE"], "neon": []}
_SIMDE = [] if HAS_NEON else [f"-I{HERE / 'simde'}"]


def polynomial(coefficients: Iterable[int]) -> bytes:
    return struct.pack(f"<{N}H", *(c & 0xFFFF for c in coefficients))


def random_polynomial(generator: random.Random) -> bytes:
    return polynomial(generator.randrange(Q) for _ in range(N))


def emulated(name: str, sources: Sequence[Path], level: str, flags: Sequence[str] = ()) -> Bench:
    cell = compilers.Cell("aarch64", "gcc", level)
    return Bench(compilers.build(cell, sources, BUILD / name, [*INCLUDES, *flags]))


def emulated_ours(backend: str) -> Bench:
    return emulated(f"ours-{backend}", OURS, "Os", _BACKENDS[backend])


def native(name: str, sources: Sequence[Path], compiler: str, flags: Sequence[str]) -> Path:
    library = BUILD / f"{name}.so"
    library.parent.mkdir(parents=True, exist_ok=True)
    process.call(
        [compiler, *flags, *INCLUDES, *_SIMDE, "-shared", "-fPIC", *sources, "-o", library],
        "build the library",
    )
    return library


def native_ours(backend: str) -> Path:
    flags = ["-DMLKEM_NEON=", "-DKECCAK_NEON="] if backend == "neon" else _BACKENDS[backend]
    return native(f"ours-{backend}", OURS, "gcc", ["-O2", *flags])


def native_control(name: str) -> Path:
    """Built with the compiler and level at which it leaks."""
    compiler = "clang-19" if name == "clangover" else "gcc"
    return native(name, [HERE / "controls" / f"{name}.c"], compiler, ["-Os"])
