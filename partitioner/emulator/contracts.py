"""Stands in for externals that call into the TEE's core, as their contracts describe them."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path

from partitioner.emulator import tee_crypto
from partitioner.emulator.machine import Machine
from partitioner.emulator.tee import Tee
from partitioner.model.interface import Access, External, Interface

Declassify = Callable[[int, int], None]


def needing_the_tee(interface: Interface) -> list[External]:
    """Every other external has a body that can run on the emulator, and is traced."""
    return [
        external
        for external in interface.externals
        if external.name.startswith("TEE_")
        or any(b"TEE_" in Path(body).read_bytes() for body in external.bodies.get("ta", []))
    ]


def install(interface: Interface, machine: Machine, tee: Tee, declassify: Declassify) -> list[str]:
    """Replaces those that the image has, and gives their names."""
    replaced = []
    for external in needing_the_tee(interface):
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
