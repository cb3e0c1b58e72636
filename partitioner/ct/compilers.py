"""Builds freestanding programs for the emulator, with a chosen compiler, level and target."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from partitioner.base import llvm, process
from partitioner.emulator import contracts, processors
from partitioner.emulator.image import BARE_LIBRARY, Image
from partitioner.model.target import TARGETS

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Cell:
    target: str
    compiler: str = "gcc"
    level: str = "O2"

    def __str__(self) -> str:
        return f"{self.target} {self.compiler} -{self.level}"

    @property
    def command(self) -> list[str]:
        target = TARGETS[self.target]
        if self.compiler == "gcc":
            driver = [f"{target.bare_triple}-gcc"]
        else:
            driver = [llvm.CLANG, f"--target={target.bare_triple}"]
        return [*driver, *target.bare_flags, f"-{self.level}"]


def build(
    cell: Cell,
    sources: Sequence[Path],
    directory: Path,
    flags: Sequence[str] = (),
    more_flags: Mapping[Path, Sequence[str]] | None = None,
) -> Image:
    """Compiles C and assembly files and links them with a small C library.

    A function that nothing defines gets a body that faults, unless `Machine.replace` fills it.
    """
    directory.mkdir(parents=True, exist_ok=True)
    objects = []
    for index, source in enumerate(sources):
        objects.append(directory / f"{index}-{source.stem}.o")
        marks = ["-include", str(_HERE / "split_mark.h")] if source.suffix == ".c" else []
        _compile(cell, source, objects[-1], [*marks, *flags, *(more_flags or {}).get(source, ())])
    library = Cell(cell.target, "gcc", "O2")
    objects.append(directory / "string.o")
    _compile(
        library, BARE_LIBRARY / "string.c", objects[-1], ["-ffreestanding", "-fno-tree-vectorize"]
    )
    program = directory / "program.elf"
    link: list[str | Path] = [
        llvm.named("ld.lld"),
        "-static",
        "--entry=0",
        "-o",
        program,
        *objects,
        _libgcc(cell.target),
    ]
    process.call([*link, "--unresolved-symbols=ignore-all"], f"link for {cell}")
    if missing := _undefined(program):
        stubs = directory / contracts.STUBS
        stubs.write_text(
            "".join(f"void {name}(void) {{ *(volatile char *)0 = 0; }}\n" for name in missing)
        )
        _compile(library, stubs, stubs.with_suffix(".o"), ["-w", "-fno-builtin", "-O0"])
        process.call([*link, stubs.with_suffix(".o")], f"link for {cell}")
    return Image(program, processors.BY_NAME[cell.target])


def is_library(file: str) -> bool:
    """Whether a source file belongs to what `build` links in."""
    return (
        file.startswith(str(BARE_LIBRARY))
        or "libgcc/" in file
        or file.endswith(f"/{contracts.STUBS}")
    )


def _compile(cell: Cell, source: Path, output: Path, flags: Sequence[str]) -> None:
    headers = ["-idirafter", str(BARE_LIBRARY)]
    if TARGETS[cell.target].bare_triple == "arm-none-eabi":
        headers = ["-isystem", str(BARE_LIBRARY)]
    command = [*cell.command, "-g", "-fno-stack-protector", *flags, *headers]
    process.call([*command, "-c", source, "-o", output], f"compile {source.name} for {cell}")


@functools.cache
def _libgcc(target: str) -> str:
    return process.call(
        [*Cell(target).command, "-print-libgcc-file-name"], "find libgcc"
    ).stdout.strip()


def _undefined(program: Path) -> list[str]:
    command: process.Command = [llvm.named("llvm-nm"), "--undefined-only", program]
    listed = process.call(command, "list symbols").stdout.splitlines()
    return [line.split()[1] for line in listed if line.split()[0] == "U"]
