"""Runs the bodies that call the TEE while it refuses them, and checks what their contracts say.

The analysis takes a buffer that a contract writes as overwritten. A body that returns early
leaves the old bytes there, which may be a key.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path

from partitioner.base.diagnostics import Diagnostic
from partitioner.base.files import annotations_dir
from partitioner.emulator.image import Image
from partitioner.emulator.machine import Machine, Stuck
from partitioner.emulator.meter import Meter
from partitioner.emulator.tee import Secrets, State, Tee
from partitioner.model.interface import External
from partitioner.model.program import Function, Program
from partitioner.optee import codes

_REFUSING = ("TEE_AllocateOperation", "TEE_AllocateTransientObject", "TEE_OpenTASession")
_COUNTS = (16, 15, 100)  # most algorithms take the first, and few the others
_ROOM, _MOST_INSTRUCTIONS = 4096, 10_000_000


def check(program: Program, externals: list[External], ta: Image) -> Iterator[Diagnostic]:
    """A fault in a body that the tool ships is an error, and in a user's own a warning."""
    present = [each for each in externals if each.name in ta.symbols and each.bodies.get("ta")]
    if not present:
        return
    machine, meter = Machine(ta), Meter()
    Tee(machine, State(Secrets("failures")))
    meter.watch(machine)
    for name in _REFUSING:
        machine.replace(name, lambda: codes.OUT_OF_MEMORY)
    start = machine.snapshot()
    for external, count in itertools.product(present, _COUNTS):
        function, left = program.function_by_id[external.name], []
        try:
            for old in (b"\xf0", b"\xff"):
                machine.restore(start)
                with meter.limited(_MOST_INSTRUCTIONS):
                    left.append(_untouched(machine, external, function, count, old))
        except Stuck:
            continue  # it needs more of the TEE than its refusals
        for parameter in sorted({parameter for parameter, _ in left[0] & left[1]})[:1]:
            is_ours = Path(external.location.file).is_relative_to(annotations_dir())
            yield Diagnostic.at(
                external.location,
                f"when the TEE refuses it, `{function.name}` leaves old bytes in "
                f"`{function.parameters[parameter].name}`, which its contract says that it writes",
                "fill the outputs with zeros on every path that fails",
                level="error" if is_ours else "warning",
                rule="difference",
            )


def _untouched(
    machine: Machine, external: External, function: Function, count: int, old: bytes
) -> set[tuple[int, int]]:
    """The parameter and offset of each byte that was to be written, and is still `old`."""
    sizes = {
        access.parameter: access.size * (1 if access.count is None else count)
        for access in external.reads + external.writes
        if access.size
    }
    arguments = [
        machine.allocate(old * max(_ROOM, sizes.get(index, 0))) if each.type.element else count
        for index, each in enumerate(function.parameters)
    ]
    machine.call(external.name, *arguments)
    return {
        (access.parameter, offset)
        for access in external.writes
        if access.size
        for offset, byte in enumerate(
            machine.read(arguments[access.parameter], sizes[access.parameter])
        )
        if byte == old[0]
    }
