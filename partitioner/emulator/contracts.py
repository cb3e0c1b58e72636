"""Stands in for externals that call into the TEE's core, as their contracts describe them."""

import functools
import hashlib
from collections.abc import Callable, Collection

from partitioner.emulator import tee_crypto
from partitioner.emulator.image import Symbol
from partitioner.emulator.listing import Listing
from partitioner.emulator.machine import Machine
from partitioner.emulator.tee import Tee
from partitioner.model.interface import Access, External

Declassify = Callable[[int, int], None]
Draw = Callable[[int], bytes]

STUBS = "missing.c"  # in a bare-metal build, the source of the functions that nothing defines


def needing_the_tee(externals: Collection[External], listing: Listing, tee: Tee) -> list[External]:
    """Those whose code in this image calls a part of the TEE that cannot run here.

    Every other one is traced. So a call that is missed, as through a pointer, stops the run.
    """
    symbols = listing.image.symbols
    present = [external for external in externals if external.name in symbols]
    # Another external has a contract of its own, so its caller can still be traced.
    ends = {symbols[external.name].address for external in present}
    modelled = {symbols[name].address for name in tee.modelled if name in symbols}

    def needs_it(start: Symbol) -> bool:
        seen, waiting = ends | modelled, [start]
        while waiting:
            function = waiting.pop()
            if _cannot_run(function, listing):
                return True
            for callee in _callees(function, listing):
                if callee.address not in seen:
                    seen.add(callee.address)
                    waiting.append(callee)
        return False

    return [e for e in present if e.name not in tee.modelled and needs_it(symbols[e.name])]


def _cannot_run(function: Symbol, listing: Listing) -> bool:
    # These are system calls, and arithmetic whose memory pool only the TEE's loader sets up.
    if function.name.startswith(("_utee_", "TEE_BigInt")):
        return True
    if not function.name.startswith("TEE_"):
        return False
    return any(f.file.endswith(f"/{STUBS}") for f in listing.frames.get(function.address, ()))


def _callees(function: Symbol, listing: Listing) -> list[Symbol]:
    """By calls and tail calls. Assembly may give no size, and then ends at the next function."""
    image = listing.image
    end = function.address + function.size
    if not function.size:
        end = next((f.address for f in image.functions if f.address > end), image.code_end)
    targets = {instruction.target for instruction in listing.between(function.address, end)}
    return [callee for target in targets if target and (callee := image.function_at(target))]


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
    function = tee_crypto.find(external.name, draw) if tee.computes else None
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
