"""Stands in for externals that call into the TEE's core, as their contracts describe them."""

import functools
import hashlib
from collections.abc import Callable, Collection
from pathlib import Path

from partitioner.build import toolchain
from partitioner.emulator import bodies, tee_crypto
from partitioner.emulator.machine import Machine
from partitioner.emulator.tee import Tee
from partitioner.model.interface import Access, External, Interface

Declassify = Callable[[int, int], None]
Draw = Callable[[int], bytes]


def needing_the_tee(
    interface: Interface, generated: Path, tools: toolchain.Toolchain | None = None
) -> list[External]:
    """Every other external has a body that can run on the emulator, and is traced."""
    has_bodies = any("ta" in external.bodies for external in interface.externals)
    objects = (
        bodies.compiled(generated, "ta", tools or toolchain.from_environment())
        if has_bodies
        else []
    )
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


def install(
    externals: Collection[External],
    machine: Machine,
    tee: Tee,
    declassify: Declassify = lambda *_: None,
    draw: Draw | None = None,
) -> list[str]:
    """Replaces those that the image has, and gives their names.

    The secrets that they write come from `draw`, or else from the TEE.
    """
    secrets = draw or (lambda size: tee.state.secrets.draw(size))
    replaced = []
    for external in externals:
        if external.name in machine.image.symbols and external.name not in tee.modelled:
            machine.replace(
                external.name, functools.partial(_obey, external, machine, tee, declassify, secrets)
            )
            replaced.append(external.name)
    return replaced


def _obey(
    external: External, machine: Machine, tee: Tee, declassify: Declassify, draw: Draw
) -> int:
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
            machine.write(address, draw(size))
        else:
            machine.write(address, hashlib.shake_128(absorbed).digest(size))
        if access.label in ("public", "forged"):
            declassify(address, size)
    return status
