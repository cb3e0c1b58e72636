"""Builds both sides, plays the calls, and says what came of them."""

from pathlib import Path

import msgspec

from partitioner.base import cache, files, process
from partitioner.base.diagnostics import Diagnostic
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.base.source import Location
from partitioner.build.compile import Compiled
from partitioner.compare import bodies, client, clock, failures, reference
from partitioner.compare.halves import Halves
from partitioner.compare.lockstep import Difference, Lockstep
from partitioner.compare.sequences import Sequences
from partitioner.compare.surroundings import Surroundings
from partitioner.compare.unsplit import Unsplit
from partitioner.emulator import constants, examples, image
from partitioner.emulator.machine import Stuck
from partitioner.emulator.meter import Meter
from partitioner.emulator.scenario import Scenario
from partitioner.model import wire
from partitioner.model.evidence import Evidence
from partitioner.model.service import Service

_MOST_SHOWN = 40  # calls
# A verdict is only as good as the code that gave it.
_CHECKER = [files.PACKAGE / name for name in ("compare", "emulator", "model")]


def check(service: Service, compiled: Compiled) -> Evidence:
    """A verdict that does not reject is kept, under a hash of all that it depends on."""
    program = service.program
    units = [*program.units, *(service.in_host.program.units if service.in_host else [])]
    sources = [unit.digests for unit in units]
    given = (service.interface, program.sources, sources, service.analysis.guards)
    asked = msgspec.json.encode(given, order="sorted")
    built = (compiled.elf, compiled.static_library, compiled.generated / "service.json")
    name = digest(asked, *built, process.stamp(f"{compiled.toolchain.ta_prefix}gcc"), *_CHECKER)
    return cache.remembered(
        cache.root() / "comparisons" / name,
        Evidence,
        lambda: _check(service, compiled),
        is_worth_keeping=lambda result: not result.rejects,
    )


def _check(service: Service, compiled: Compiled) -> Evidence:
    result = Evidence(check="compare", build="built TA and host library")
    zero = reference.can_zero(compiled)
    if service.analysis.zeroed and not zero:
        result.gaps.append("nothing was compared: zeroing the source's locals needs GCC 12")
        return result
    try:
        _compare(service, compiled, zero, result)
    except Difference as difference:
        result.findings.append(_finding(service, difference))
    except (Stuck, UsageError) as error:
        result.failures.append(str(error))
    return result


def _compare(service: Service, compiled: Compiled, zero: bool, result: Evidence) -> None:
    interface, model, meter = service.interface, wire.load(compiled.generated), Meter()
    externals, ta = (
        bodies.stood_in(service, compiled.generated, compiled.toolchain),
        image.load(compiled.elf),
    )
    for said in {
        each.message: each for each in failures.check(service.program, externals, ta)
    }.values():
        if said.level == "error":
            result.findings.append(said)
        else:
            result.gaps.append(said.message)
    stood_in = [each.name for each in externals]
    unsplit = reference.build(service, compiled, model, stood_in, zero)
    for_host = None
    if service.in_host:
        for_host = reference.build(service, compiled, model, stood_in, zero, "host")
    host = client.build(service, compiled, model)
    once = [entry.name for entry in interface.entries if entry.trace_once]
    runner = Lockstep(
        Unsplit(unsplit, model, Surroundings(service, externals, meter), for_host),
        Halves(ta, host, model, Surroundings(service, externals, meter)),
        once,
        clock.dated_entries(service),
    )
    try:
        reasons = _play(service, model, runner, result)
    finally:
        result.calls = runner.calls
    for name in (op.name for op in model.entries if op.name not in runner.accepted):
        if name in runner.compared:
            result.gaps.append(f"`{name}` accepted no input: only its failures were compared")
        elif name in reasons:
            result.gaps.append(f"`{name}` was not compared: {reasons[name]}")
    result.gaps += [
        f"`{name}` differs from its source, which may be because it gives the time of its build"
        for name in sorted(runner.excused)
    ]
    result.gaps += [
        f"a guard ended `{call}` in the source and in the built service, so it has no result"
        for call in runner.guarded.values()
    ]
    result.notes += [f"`{name}` has `trace_once`, so one input was compared" for name in once]
    result.notes += [
        f"`{name}`: some inputs took too long to compare" for name in sorted(runner.left_out)
    ]
    present = [each.name for each in externals if each.name in unsplit.image.symbols]
    result.notes += [f"`{name}`: its contract ran in its place, on both sides" for name in present]


def _play(service: Service, model: wire.Wire, runner: Lockstep, result: Evidence) -> dict[str, str]:
    """Gives the reason for each entry that the guided calls did not reach."""
    for example in service.interface.examples:
        try:
            with runner.taken_back():
                examples.play(model, runner, example, thorough=False, in_host=True)
        except Stuck as error:
            result.failures.append(f"the example `{example.name}` stopped in {error}")
    with runner.taken_back():
        outcome = Scenario(model, runner, in_host=True).play()
    result.failures += [f"`{name}` could not be run: {why}" for name, why in outcome.stuck.items()]
    if not result.failures:
        Sequences(model, runner, constants.by_entry(service)).play()
    return outcome.unreached


def _finding(service: Service, difference: Difference) -> Diagnostic:
    interface, op, calls = service.interface, difference.op, difference.calls
    places: dict[str | None, Location] = {kind.name: kind.location for kind in interface.kinds}
    entry = next((entry for entry in interface.entries if entry.name == op.name), None)
    shown = [f"{number}. {call}" for number, call in enumerate(calls, 1)][-_MOST_SHOWN:]
    reached = service.program.reached_from([entry.function] if entry else [])
    twins = [
        f"the source runs the twin of `{each.name}`, and the halves run "
        + ", ".join(sorted({Path(body).name for side in each.bodies.values() for body in side}))
        for each in interface.externals
        if each.twin and each.name in reached
    ]
    return Diagnostic.at(
        entry.location if entry else places.get(op.kind),
        f"`{op.name}` does not do what its source does: {difference.what}",
        "look for undefined behaviour in the source, or a body that differs from its twin; "
        "otherwise this is a fault in partitioner, which `--whole` may avoid",
        rule="difference",
        entry=entry.name if entry else "",
        notes=[*twins, *(f"call {call}" for call in shown)],
    )
