"""Builds freestanding programs for the emulator, with a chosen compiler, level and target."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from partitioner.ct import processors, tools
from partitioner.ct.image import Image

_HERE = Path(__file__).parent
_BARE = _HERE / "bare"


@dataclass(frozen=True)
class Target:
    processor: processors.Processor
    triple: str
    flags: tuple[str, ...]


_EABI = ("-mthumb", "-fno-short-enums")
TARGETS = {
    "aarch64": Target(processors.AARCH64, "aarch64-linux-gnu", ("-mstrict-align", "-fpic")),
    "x86-64": Target(processors.X86_64, "x86_64-linux-gnu", ("-fpie",)),
    "armv7": Target(
        processors.ARMV7, "arm-none-eabi", (*_EABI, "-march=armv7-a", "-mfloat-abi=soft")
    ),
    "cortex-m4": Target(
        processors.CORTEX_M4,
        "arm-none-eabi",
        (*_EABI, "-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard"),
    ),
}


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
            driver = [f"{target.triple}-gcc"]
        else:
            driver = ["clang-19", f"--target={target.triple}"]
        return [*driver, *target.flags, f"-{self.level}"]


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
    _compile(library, _BARE / "string.c", objects[-1], ["-ffreestanding", "-fno-tree-vectorize"])
    program = directory / "program.elf"
    link: list[str | Path] = [
        "ld.lld-19",
        "-static",
        "--entry=0",
        "-o",
        program,
        *objects,
        _libgcc(cell.target),
    ]
    tools.run([*link, "--unresolved-symbols=ignore-all"])
    if missing := _undefined(program):
        stubs = directory / "missing.c"
        stubs.write_text(
            "".join(f"void {name}(void) {{ *(volatile char *)0 = 0; }}\n" for name in missing)
        )
        _compile(library, stubs, stubs.with_suffix(".o"), ["-w", "-fno-builtin", "-O0"])
        tools.run([*link, stubs.with_suffix(".o")])
    return Image(program, TARGETS[cell.target].processor)


def is_library(file: str) -> bool:
    """Whether a source file belongs to what `build` links in."""
    return file.startswith(str(_BARE)) or "libgcc/" in file or file.endswith("/missing.c")


def _compile(cell: Cell, source: Path, output: Path, flags: Sequence[str]) -> None:
    headers = ["-idirafter", str(_BARE)]
    if TARGETS[cell.target].triple == "arm-none-eabi":
        headers = ["-isystem", str(_BARE)]
    tools.run([*cell.command, "-g", "-fno-stack-protector", *flags, *headers, "-c", source,
               "-o", output])  # fmt: skip


@functools.cache
def _libgcc(target: str) -> str:
    return tools.run([*Cell(target).command, "-print-libgcc-file-name"]).strip()


def _undefined(program: Path) -> list[str]:
    listed = tools.run(["llvm-nm-19", "--undefined-only", program]).splitlines()
    return [line.split()[1] for line in listed if line.split()[0] == "U"]
