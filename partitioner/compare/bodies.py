"""Compiles the bodies of externals, and finds those that cannot run beside the source."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

from partitioner.analyzer.libc import definitions
from partitioner.base import cache, process
from partitioner.base.digest import digest
from partitioner.build.toolchain import Toolchain
from partitioner.glue import externals
from partitioner.model import wire
from partitioner.model.interface import External, Side
from partitioner.model.service import Service
from partitioner.optee import libc
from partitioner.spec import store

# The parts of the TEE's API that give the same in any program.
_PLAIN = re.compile("TEE_(Mem(Move|Fill|Compare)|Malloc|Realloc|Free|Panic)")


class Body(NamedTuple):
    path: Path  # of its object file
    defined: set[str]
    undefined: set[str]


def stood_in(service: Service, generated: Path, tools: Toolchain) -> list[External]:
    """The externals whose contracts run in their place, on both sides."""
    program, externals, halves = service.program, service.interface.externals, service.halves
    assert halves
    known = {each.name for each in program.functions if each.defined} | libc.FUNCTIONS
    known |= definitions().keys()
    known |= {function.name for function, _, _ in store.functions(program)}
    in_host = compiled(generated, "host", tools)
    linked = known.union(*(each.defined for each in in_host), (g.name for g in program.globals))
    declared = {external.name for external in externals}
    foreign = _needing(compiled(generated, "ta", tools), declared, _is_of_the_tee)
    foreign |= _needing(in_host, declared, lambda name: name not in linked and name[0] != "_")

    def lacks_a_body(external: External) -> bool:
        sides: dict[Side, list[str]] = {"ta": halves.ta.symbols, "host": halves.host.symbols}
        return external.name not in known and any(
            external.name in held and side not in external.bodies for side, held in sides.items()
        )

    return [each for each in externals if each.name in foreign or lacks_a_body(each)]


def _is_of_the_tee(symbol: str) -> bool:
    return symbol.startswith(("TEE_", "_utee_")) and not _PLAIN.fullmatch(symbol)


def _needing(bodies: list[Body], declared: set[str], is_foreign: Callable[[str], bool]) -> set[str]:
    """What they define that needs a foreign symbol, if only through a helper in another file."""
    found: set[str] = set()
    while more := {
        name
        for each in bodies
        if any(map(is_foreign, each.undefined)) or each.undefined & (found - declared)
        for name in each.defined - found
    }:
        found |= more
    return found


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
    return [_symbols(folder / f"{number}.o") for number in range(len(half.externals))]


def _symbols(path: Path) -> Body:
    found = Body(path, set(), set())
    with path.open("rb") as stream:
        elf: Any = ELFFile(stream)
        for table in elf.iter_sections("SHT_SYMTAB"):
            for symbol in table.iter_symbols():
                if symbol["st_info"]["bind"] != "STB_LOCAL":
                    is_defined = symbol["st_shndx"] != "SHN_UNDEF"
                    (found.defined if is_defined else found.undefined).add(symbol.name)
    return found
