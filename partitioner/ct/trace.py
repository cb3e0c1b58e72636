"""The trace check of a whole service: its TA's machine code, run with different secrets."""

from pathlib import Path

from partitioner.base.diagnostics import Diagnostic, Step
from partitioner.ct import coverage, crossings, reach
from partitioner.ct.labels import SecretBytes
from partitioner.ct.sources import Sources
from partitioner.ct.tracer import Leak, Tracer
from partitioner.ct.verdicts import Verdicts
from partitioner.ct.worlds import OTHER_SECRETS, Worlds
from partitioner.emulator import constants, contracts, examples
from partitioner.emulator.image import Image
from partitioner.emulator.instance import Instance
from partitioner.emulator.listing import Listing
from partitioner.emulator.machine import Machine, Stuck
from partitioner.emulator.scenario import Outcome, Scenario
from partitioner.model import wire
from partitioner.model.analysis import Rule
from partitioner.model.evidence import MARK_IN_DOUBT, Evidence
from partitioner.model.interface import Interface
from partitioner.model.service import Service

_MESSAGES: dict[Rule, tuple[str, str]] = {
    "secret-branch": (
        "goes another way when the secrets change",
        "use a mask in place of the branch, and hide the mask from the compiler with "
        '`__asm__("" : "+r"(mask))`',
    ),
    "secret-index": (
        "touches another address when the secrets change",
        "read every element, and select the wanted one with a mask",
    ),
    "secret-division": (
        "divides other operands when the secrets change",
        "multiply by the reciprocal and shift",
    ),
}


def check(
    service: Service,
    generated: Path,
    image: Image,
    build: str,
    thorough: bool,
    all_inputs: bool = False,
) -> Evidence:
    result = Evidence(check="trace", build=build)
    model, sources, listing = (
        wire.load(generated),
        Sources(service, generated / "ta"),
        Listing(image),
    )
    if not any(each[-1].line and sources.is_own(each) for each in set(listing.frames.values())):
        result.failures.append(f"{image.path.name} has no line table: compile the TA with -g")
        return result
    machine = Machine(image)
    instance, secret = Instance(machine, model), SecretBytes(service, image)
    tracer = Tracer(machine, listing, sources.is_own, sources.is_waived)
    by_contract = contracts.needing_the_tee(service.interface.externals, listing, instance.tee)
    replaced = contracts.install(by_contract, machine, instance.tee, tracer.marks.declassify)
    once = [e.name for e in service.interface.entries if e.trace_once and not all_inputs]
    partly = [e.name for e in service.interface.entries if e.trace_partly]
    worlds = Worlds(instance, tracer, secret, len(OTHER_SECRETS) if thorough else 1, once, partly)
    verdicts, outcome, shown = Verdicts(worlds.rehearse), Outcome(), set()
    try:
        worlds.create()
        shown = _play_examples(service.interface, instance, worlds, thorough, result)
        outcome = Scenario(model, worlds, thorough).play(
            verdicts.force, shown, constants.by_entry(service)
        )
    except Stuck as error:
        result.failures.append(f"a session could not be opened or closed: {error}")
    result.findings = _findings(worlds.leaks, sources, image)
    crossings.describe(service.interface, worlds.crossings, by_contract, result)
    result.calls, covered = worlds.calls, tracer.covered()
    result.coverage = coverage.measure(service, sources, listing, covered, by_contract)
    unrun = (
        coverage.unrun_lines(service, sources, listing, covered) if verdicts.by_status else set()
    )
    reach.describe(service, outcome, shown, verdicts, unrun, replaced, result)
    result.gaps += [
        f"`{name}` has `trace_partly`, and a call broke: its branches were compared for {percent}% "
        "of its path, and its addresses and outputs not at all"
        for name, percent in worlds.derailed.items()
    ]
    result.notes += [
        f"`{op.name}` runs in the host: not traced" for op in model.entries if not op.commands
    ]
    result.notes += [
        f"`{name}` has `trace_once`, so {count} inputs were left out: `ct --all-inputs` tries them"
        for name, count in worlds.left_out.items()
    ]
    result.notes += [f"`{name}` calls the TEE: its contract ran in its place" for name in replaced]
    result.notes += [f"the secret `{name}` has no symbol: not varied" for name in secret.missed]
    if (result.findings or worlds.crossings) and tracer.marks.in_doubt:
        result.notes.append(MARK_IN_DOUBT)
    return result


def _play_examples(
    interface: Interface, instance: Instance, worlds: Worlds, thorough: bool, result: Evidence
) -> set[str]:
    """Gives the operations that succeeded."""
    shown = set()
    instance.tee.computes = True
    for example in interface.examples:
        try:
            with worlds.taken_back():
                shown |= examples.play(instance.model, worlds, example, thorough)
        except Stuck as error:
            result.failures.append(f"the example `{example.name}` stopped in {error}")
    instance.tee.computes = False
    return shown


def _findings(leaks: dict[Leak, str], sources: Sources, image: Image) -> list[Diagnostic]:
    """One for each rule and line, however often the line was unrolled or inlined."""
    findings: dict[object, Diagnostic] = {}
    for leak, entry in leaks.items():
        frames = sources.own(leak.frames)
        (innermost, place), *outer = [(frame, sources.locate(frame)) for frame in frames]
        what, fix = _MESSAGES[leak.rule]
        address = leak.instruction.address - image.bias
        findings.setdefault(
            (leak.rule, place),
            Diagnostic(
                rule=leak.rule,
                file=place.file,
                line=place.line,
                function=innermost.function,
                entry=entry,
                message=f"{_name(leak, image)} at {address:#x} {what}",
                fix=fix,
                trace=[
                    Step(at.file, at.line, 0, frame.function, f"inlined into `{frame.function}`")
                    for frame, at in reversed(outer)
                ],
            ),
        )
    return list(findings.values())


def _name(leak: Leak, image: Image) -> str:
    instruction = leak.instruction
    target = instruction.target
    if target is None:
        return f"`{instruction.text}`"
    callee = image.function_at(target)
    if callee and callee.address == target:
        return f"the call of `{callee.name}`"
    return f"`{instruction.text.replace(f'{target:#x}', f'{target - image.bias:#x}')}`"
