"""Gives the simulator the C twin of each external that is written in assembly."""

from functools import partial
from pathlib import Path

from partitioner.base.files import write_tree
from partitioner.model.interface import Interface
from partitioner.model.program import Program
from partitioner.model.service import Declared
from partitioner.rewrite import slice as slicer
from partitioner.rewrite.index import Index
from partitioner.simulator.build import Twins


def of(service: Declared | None) -> Twins | None:
    return partial(write, service.program, service.interface) if service else None


def write(program: Program, interface: Interface, folder: Path) -> tuple[list[Path], list[str]]:
    """Write the twins, each under its external's name, and return the units and those names."""
    twins = {
        external.name: external.twin
        for external in interface.externals
        if external.twin
        and any(not body.endswith(".c") for side in external.bodies.values() for body in side)
    }
    if not twins:
        return [], []
    index = Index(program)
    half = slicer.emit(index, list(twins.values()))
    files, units = dict(half.files), list(half.units)
    functions = program.function_by_id
    for number, (name, twin) in enumerate(twins.items()):
        function = functions[twin]
        unit = slicer.emitted_unit(index, twin)
        files[unit] += (
            f'\nextern __typeof__({function.name}) split_twin_{number} __asm__("{name}")\n'
            f'\t__attribute__((weak, alias("{function.name}")));\n'
        )
    write_tree(folder, files)
    return [folder / unit for unit in units], list(twins)
