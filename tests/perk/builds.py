"""What the tests build. library.c is portable under sanitizers, or Arm code for qemu-user."""

import shutil
from pathlib import Path

from partitioner.base import cache
from tests.perk.model import FAST, Scheme
from tests.support import libraries
from tests.support.requests import Program
from tests.support.services import ROOT

BACKENDS = [*libraries.BACKENDS, "armv7"]
SOURCE = ROOT / "services/perk"

_DEFINES = {"portable": [], "neon": ["-DPERK_NEON"], "armv7": ["-DKECCAK_PORTABLE"]}
_KECCAK = sorted(ROOT.glob("src/keccak/*.c"))


def spec(scheme: Scheme) -> Path:
    return SOURCE / f"{scheme.name}.split"


def planted(folder: Path, file: str, old: str, new: str) -> tuple[Path, int]:
    """A copy of fast-3's spec and sources with a fault in one file, and the fault's line."""
    for part in ("services/perk", "spec/parts", "src"):
        shutil.copytree(ROOT / part, folder / part)
    source = folder / "services/perk" / file
    head, found, tail = source.read_text().partition(old)
    assert found, f"{file} no longer has {old}"
    source.write_text(head + new + tail)
    return folder / spec(FAST).relative_to(ROOT), head.count("\n") + 1


def library(folder: Path, backend: str, scheme: Scheme) -> Program:
    def build(into: Path) -> None:
        files = [*sorted(SOURCE.glob("*.c")), *_KECCAK, Path(__file__).with_name("library.c")]
        options = ["-O2", *scheme.defines, *_DEFINES[backend]]
        libraries.compile_for(backend, [*options, *files], into / "library")

    return libraries.program(
        backend, cache.once(folder / f"{scheme.name}-{backend}", build) / "library"
    )
