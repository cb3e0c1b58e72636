"""Compiles and links programs that run on the emulator, with no system beneath them."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from partitioner.analyzer import libc
from partitioner.base import cache, process
from partitioner.base.digest import digest
from partitioner.emulator.image import BARE_LIBRARY, Image
from partitioner.model.program import CType

# These archives of the dev kit call into the TEE, for which the emulator stands in.
_OF_THE_TEE = ("libutee.a", "libdl.a")


class Linked(NamedTuple):
    image: Image
    missing: list[str]  # the functions that nothing defines; each returns zero


def compile_text(compiler: str, text: str, flags: Sequence[str], what: str, *reads: str) -> Path:
    """The object file, from the cache if `reads`, the digests of what it includes, are the same."""

    def fill(folder: Path) -> None:
        command = [compiler, *flags, "-w", "-fno-lto", "-fno-stack-protector", "-U_FORTIFY_SOURCE"]
        command += ["-ffunction-sections", "-fdata-sections", "-x", "c", "-c", "-"]
        process.call([*command, "-o", folder / "unit.o"], f"compile {what}", stdin=text)

    name = digest(process.stamp(compiler), text, *flags, *reads)
    return cache.once(cache.root() / "objects" / name, fill) / "unit.o"


def link(
    compiler: str, inputs: Sequence[Path], roots: Sequence[str], dev_kit: Path | None
) -> Linked:
    """Of two definitions the first wins. The dev kit's libraries give the rest."""
    string = BARE_LIBRARY / "string.c"
    flags = ["-O2", "-ffreestanding", "-fno-tree-vectorize", f"-I{BARE_LIBRARY}"]
    quick = compile_text(compiler, string.read_text(), flags, string.name)
    # The analysed functions stand for those of any C library.
    flags = ["-O2", "-ffreestanding", libc.PLAIN_NAMES]
    carried = compile_text(compiler, libc.as_one_unit(), flags, "libc", digest(libc.FOLDER))
    libraries = sorted(dev_kit.glob("lib/*.a")) if dev_kit else []
    archives = [path for path in libraries if path.name not in _OF_THE_TEE]
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        program = Path(scratch, "program.elf")
        command: list[str | Path] = [
            compiler, "-nostdlib", "-static", "-fno-lto", "-o", program,
            f"-Wl,--gc-sections,--allow-multiple-definition,--strip-debug,--entry={roots[0]}",
            "-Wl,--no-warn-mismatch",  # a dev kit may pass floats otherwise than the compiler does
            *(f"-Wl,--undefined={root}" for root in roots),
            *inputs, quick, carried, "-Wl,--start-group", *archives, "-lgcc", "-Wl,--end-group",
        ]  # fmt: skip
        doing = "link a program for the emulator"
        process.call([*command, "-r"], doing)
        listing = [f"{compiler.removesuffix('gcc')}nm", "--undefined-only", str(program)]
        listed = [line.split() for line in process.call(listing, doing).stdout.splitlines()]
        missing = [name for kind, name in listed if kind == "U" and name != "_GLOBAL_OFFSET_TABLE_"]
        stubs = "".join(f"long {name}(void) {{ return 0; }}\n" for name in missing)
        flags = ["-O1", "-fno-builtin", "-falign-functions=16"]
        process.call([*command, compile_text(compiler, stubs, flags, "stubs")], doing)
        return Linked(Image(program), missing)


def scalar(ctype: CType) -> str | None:
    """A spelling that needs no header. None for a record or a vector."""
    if ctype.category == "float":
        return ctype.canonical
    if ctype.category not in ("bool", "integer", "enum"):
        return None
    if ctype.size > 8:
        return "__int128" if ctype.signed else "unsigned __int128"
    return f"__{'' if ctype.signed else 'U'}INT{8 * ctype.size}_TYPE__"
