"""Compiles the bodies of a half's externals, to learn what each defines and needs."""

from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

from partitioner.base import cache, process
from partitioner.base.digest import digest
from partitioner.build.toolchain import Toolchain
from partitioner.glue import externals
from partitioner.model import wire
from partitioner.model.interface import Side


class Body(NamedTuple):
    path: Path  # of its object file
    defined: set[str]
    undefined: set[str]


def compiled(generated: Path, side: Side, tools: Toolchain) -> list[Body]:
    model = wire.load(generated)
    half, root = model.ta if side == "ta" else model.host, generated / side
    if not half.externals:
        return []
    compiler = f"{tools.ta_prefix}gcc" if side == "ta" else tools.host_compiler
    flags = [*half.flags, *half.external_flags, *(f"-I{each}" for each in half.include_dirs)]
    if side == "ta":
        # The dev kit defines the first of these.
        flags += [f"-DARM{8 * model.target.word}=1", f"-I{tools.dev_kit / 'include'}"]

    def fill(folder: Path) -> None:
        for number, unit in enumerate(half.externals):
            command = [compiler, *flags, "-fno-lto", "-w", "-c", unit, "-o", f"{folder}/{number}.o"]
            process.call(command, f"compile {unit}", cwd=root)

    name = digest(
        root / externals.FOLDER, root / "split.h", process.stamp(compiler), *flags, *half.externals
    )
    folder = cache.once(cache.root() / "bodies" / name, fill)
    return [symbols(folder / f"{number}.o") for number in range(len(half.externals))]


def symbols(path: Path) -> Body:
    found = Body(path, set(), set())
    with path.open("rb") as stream:
        elf: Any = ELFFile(stream)
        for table in elf.iter_sections("SHT_SYMTAB"):
            for symbol in table.iter_symbols():
                if symbol["st_info"]["bind"] != "STB_LOCAL":
                    is_defined = symbol["st_shndx"] != "SHN_UNDEF"
                    (found.defined if is_defined else found.undefined).add(symbol.name)
    return found
