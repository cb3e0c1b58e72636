"""Builds a generated TA with other compilers, levels and targets, to run without a TEE."""

from collections.abc import Sequence
from pathlib import Path

from partitioner.ct import compilers
from partitioner.ct.compilers import Cell
from partitioner.emulator.image import Image
from partitioner.model import wire
from partitioner.model.target import TARGETS

# Flags that the cell decides.
_CELL_FLAGS = ("-O", "-m", "-W", "-flto", "-fstack-protector")
# Types may be smaller on another target than those that the emitted code asserts. They still fit.
_WITHOUT_SIZES = ("-D_Static_assert(...)=", "-DSPLIT_SIZED(pointer,size)=(pointer)")


def build(
    generated: Path,
    cell: Cell,
    dev_kit: Path,
    folder: Path,
    more_flags: Sequence[str],
) -> Image:
    half = wire.load(generated).ta
    return build_half(generated.absolute() / "ta", half, cell, dev_kit, folder, more_flags)


def build_half(
    root: Path, half: wire.Build, cell: Cell, dev_kit: Path, folder: Path, more_flags: Sequence[str]
) -> Image:
    """`root` is the generated ta/ or host/. The dev kit gives the C library's headers."""
    externals = [root / unit for unit in half.externals]
    # These name paths within it, as in `-Iexternal` and `-include external/defines.h`.
    external_flags = [
        f"-I{root / flag[2:]}"
        if flag.startswith("-I")
        else flag
        if flag[0] == "-"
        else str(root / flag)
        for flag in half.external_flags
    ]
    flags = [
        *(flag for flag in half.flags if not flag.startswith(_CELL_FLAGS)),
        *(f"-I{root / include}" for include in half.include_dirs),
        f"-idirafter{dev_kit / 'include'}",
        *more_flags,
    ]
    model = wire.load(root.parent)
    if model.host_target or TARGETS[cell.target].word != model.target.word:
        flags += _WITHOUT_SIZES
    sources = [root / unit for unit in half.glue + half.service] + externals
    return compilers.build(cell, sources, folder, flags, dict.fromkeys(externals, external_flags))
