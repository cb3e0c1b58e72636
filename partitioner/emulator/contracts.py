"""Stands in for externals that call into the TEE's core, as their contracts describe them."""

import functools
import hashlib
import tempfile
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

from partitioner.base import process
from partitioner.build import toolchain
from partitioner.emulator import tee_crypto
from partitioner.emulator.machine import Machine
from partitioner.emulator.tee import Tee
from partitioner.model import wire
from partitioner.model.interface import Access, External, Interface

Declassify = Callable[[int, int], None]


class _Object(NamedTuple):
    defined: set[str]
    undefined: set[str]


def needing_the_tee(interface: Interface, generated: Path) -> list[External]:
    """Every other external has a body that can run on the emulator, and is traced."""
    objects = _compiled(generated)
    # A body may call the TEE through a helper in another file. Another external has a contract
    # of its own, so its caller can still be traced.
    declared = {external.name for external in interface.externals}
    calling: set[str] = set()
    while more := {
        name
        for each in objects
        if any(map(_is_of_the_tee, each.undefined)) or each.undefined & (calling - declared)
        for name in each.defined - calling
    }:
        calling |= more
    return [e for e in interface.externals if e.name in calling or _is_of_the_tee(e.name)]


def _is_of_the_tee(symbol: str) -> bool:
    """Whether it belongs to the TEE's API, or to the system calls beneath that."""
    return symbol.startswith(("TEE_", "_utee_"))


def _compiled(generated: Path) -> list[_Object]:
    """The symbols of each body in the TA."""
    model = wire.load(generated)
    half = model.ta
    if not half.externals:
        return []
    tools = toolchain.from_environment()
    flags = [
        *half.flags,
        *half.external_flags,
        *(f"-I{folder}" for folder in (*half.include_dirs, tools.dev_kit / "include")),
        f"-DARM{8 * model.target.word}=1",  # as the dev kit defines it
        "-fno-lto",
        "-w",
    ]
    objects = []
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        output = Path(scratch, "body.o")
        for unit in half.externals:
            command = [f"{tools.ta_prefix}gcc", *flags, "-c", unit, "-o", str(output)]
            process.call(command, f"compile {unit}", cwd=generated / "ta")
            objects.append(_symbols(output))
    return objects


def _symbols(path: Path) -> _Object:
    found = _Object(set(), set())
    with path.open("rb") as stream:
        elf: Any = ELFFile(stream)
        for table in elf.iter_sections("SHT_SYMTAB"):
            for symbol in table.iter_symbols():
                if symbol["st_info"]["bind"] != "STB_LOCAL":
                    is_defined = symbol["st_shndx"] != "SHN_UNDEF"
                    (found.defined if is_defined else found.undefined).add(symbol.name)
    return found


def install(
    externals: Collection[External], machine: Machine, tee: Tee, declassify: Declassify
) -> list[str]:
    """Replaces those that the image has, and gives their names."""
    replaced = []
    for external in externals:
        if external.name in machine.image.symbols and external.name not in tee.modelled:
            machine.replace(
                external.name, functools.partial(_obey, external, machine, tee, declassify)
            )
            replaced.append(external.name)
    return replaced


def _obey(external: External, machine: Machine, tee: Tee, declassify: Declassify) -> int:
    """Writes a hash of all that it reads, so that secrets flow as declared."""

    # The other worlds cannot open the reference's ciphertexts, yet go on as if they had. So a
    # true function that fails leaves its outputs to the contract, under which they still vary.
    function = tee_crypto.FUNCTIONS.get(external.name) if tee.computes else None
    status = function(machine) if function else 0
    if function and not status:
        return 0

    def extent(access: Access) -> tuple[int, int]:
        address = machine.argument(access.parameter)
        # Registers may hold anything above a 32-bit count.
        count = 1 if access.count is None else machine.argument(access.count) & 0xFFFFFFFF
        return address, (access.size or 1) * count if address else 0

    absorbed = b"".join(machine.read(*extent(access)) for access in external.reads)
    for access in external.writes:
        address, size = extent(access)
        if access.label == "secret":
            machine.write(address, tee.state.secrets.draw(size))
        else:
            machine.write(address, hashlib.shake_128(absorbed).digest(size))
        if access.label in ("public", "forged"):
            declassify(address, size)
    return status
