"""Generates the TA and the host library around the two halves of a service."""

from partitioner.glue import wire
from partitioner.model.analysis import Analysis
from partitioner.model.halves import Halves
from partitioner.model.interface import Interface
from partitioner.model.program import Program


def _generate(
    program: Program, interface: Interface, analysis: Analysis, halves: Halves, unsound: bool
) -> tuple[wire.Service, dict[str, str], dict[str, str]]:
    # Imported here, so that reading service.json does not load the templates' libraries.
    from partitioner.glue import host, model, ta

    inputs = model.Inputs(program, interface, analysis, halves)
    service = model.build(inputs, unsound=unsound)
    folders = {"ta": ta.emit(inputs, service), "host": host.emit(inputs, service)}
    copied = {f"{side}/{n}": text for side, f in folders.items() for n, text in f.copied.items()}
    made = {f"{side}/{n}": text for side, f in folders.items() for n, text in f.generated.items()}
    return service, copied, made


def describe(
    program: Program,
    interface: Interface,
    analysis: Analysis,
    halves: Halves,
    *,
    unsound: bool = False,
) -> wire.Service:
    """The model that `emit` writes to service.json."""
    return _generate(program, interface, analysis, halves, unsound)[0]


def emit(
    program: Program,
    interface: Interface,
    analysis: Analysis,
    halves: Halves,
    *,
    unsound: bool = False,
) -> dict[str, str]:
    """The text of service.json and of every file in ta/ and host/, by relative path."""
    from partitioner.glue import render

    service, copied, made = _generate(program, interface, analysis, halves, unsound)
    files = {**copied, **render.formatted(made), "service.json": wire.dump(service)}
    return dict(sorted(files.items()))
