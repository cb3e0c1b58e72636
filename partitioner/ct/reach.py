"""Says how far the trace check got with each entry."""

from collections.abc import Collection

from partitioner.base.diagnostics import Diagnostic
from partitioner.base.source import Location
from partitioner.ct.verdicts import Verdicts
from partitioner.emulator.scenario import Outcome
from partitioner.model.evidence import Evidence
from partitioner.model.interface import Entry
from partitioner.model.service import Service

_GIVE_AN_EXAMPLE = "an `example` in the spec can show how it succeeds"


def describe(
    service: Service,
    outcome: Outcome,
    shown: Collection[str],
    verdicts: Verdicts,
    unrun: Collection[Location],
    replaced: Collection[str],
    result: Evidence,
) -> None:
    """`shown` succeeded in examples. `unrun` are the lines on secrets of which nothing ran."""
    entries = {entry.name: entry for entry in service.interface.entries}
    result.failures += [f"`{name}` could not be run: {why}" for name, why in outcome.stuck.items()]
    result.gaps += [
        f"`{name}` was not run: {why}"
        for name, why in outcome.unreached.items()
        if name not in shown
    ]
    failed = outcome.only_failed.difference(shown)
    # A status that was made zero says nothing of the path that gave it.
    failed |= {name for name in verdicts.by_status if _has_a_line_in(service, entries[name], unrun)}
    for name in sorted(failed):
        if name in entries and _never_succeeds(service, entries[name], replaced):
            result.findings.append(
                Diagnostic.at(
                    entries[name].location,
                    f"`{name}` can never succeed: its status is not zero, whatever it is given",
                    "an `int` result is a status; if this one is not, say `-> value` in the spec",
                    rule="unsupported",
                    entry=name,
                )
            )
        else:
            result.gaps.append(
                f"`{name}` accepted no input, so only its failures were traced: {_GIVE_AN_EXAMPLE}"
            )
    result.notes += [
        f"`{name}` succeeded once its verdict was forced"
        for name in sorted(verdicts.forced - failed)
    ]


def _has_a_line_in(service: Service, entry: Entry, lines: Collection[Location]) -> bool:
    functions = service.program.function_by_id
    reached = (functions.get(name) for name in service.program.reached_from([entry.function]))
    statements = [each for function in reached if function for each in function.statements]
    return any(
        each.begin.file == line.file and each.begin.line <= line.line <= each.end.line
        for each in statements
        for line in lines
    )


def _never_succeeds(service: Service, entry: Entry, replaced: Collection[str]) -> bool:
    """It has failed, so it always does if its status depends on nothing, or is never zero."""
    facts = next(each for each in service.analysis.entries if each.name == entry.name)
    if not (entry.result_is_status and facts.reached):
        return False
    function = service.program.function_by_id[entry.function]
    if function.failures and all(is_sure for _, is_sure in function.failures):
        return True
    spans = facts.parameters.get("", [])
    # A contract that ran in the place of its function may have been the cause.
    return (
        bool(spans)
        and service.program.reached_from([entry.function]).isdisjoint(replaced)
        and all(span.label.stage == "const" and not span.label.secret for span in spans)
    )
