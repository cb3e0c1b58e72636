"""Finds the calls that tell the host something undeclassified, so that globals are saved first.

They are those of `timing_ok` functions, and of externals whose contracts make something public.
"""

from collections.abc import Iterator

from partitioner.base.diagnostics import Diagnostic
from partitioner.model.analysis import Analysis, EntryFacts
from partitioner.model.interface import Declassification, Interface
from partitioner.model.program import Function, Program

_WHY = "the persistent globals are saved before this call"


def _telling(interface: Interface) -> set[str]:
    return {*interface.timing_ok} | {
        external.name
        for external in interface.externals
        if not (external.silent or external.twin)
        and "public" in (external.result, *(each.label for each in external.writes))
    }


def _writers(interface: Interface, analysis: Analysis) -> Iterator[tuple[EntryFacts, str]]:
    """Each with a persistent global that it writes. Their own migration serves no client."""
    at_start = {f"migration {each.function}" for each in interface.evolution.migrations}
    for facts in analysis.entries:
        written = [name for name in interface.persistent if name in facts.written_globals]
        if written and facts.frames and facts.name not in at_start:
            yield facts, written[0]


def _run_by(facts: EntryFacts, program: Program) -> list[Function]:
    return [program.function_by_id[id] for id in facts.functions if id in program.function_by_id]


def needed(program: Program, interface: Interface, analysis: Analysis) -> list[Declassification]:
    telling = _telling(interface)
    places = {
        (function.id, call.callee): call.location
        for facts, _ in _writers(interface, analysis)
        for function in _run_by(facts, program)
        for call in function.calls
        if call.callee and call.callee in telling and call.callee in facts.functions
    }
    return [
        Declassification(
            location=location,
            caller=caller,
            callee=callee,
            parameter=None,
            bytes=(0, 0),
            why=_WHY,
            before=True,
        )
        for (caller, callee), location in places.items()
    ]


def _is_addressed(name: str, program: Program) -> bool:
    def passes_on(function: Function) -> bool:
        calls = [call.range for call in function.calls if call.callee == name]
        mentions = (each.range for each in function.mentions if each.id == name)
        return not calls or not all(any(call.holds(each) for call in calls) for each in mentions)

    return any(name in variable.references for variable in program.globals) or any(
        passes_on(function) for function in program.functions if name in function.references
    )


def refusals(program: Program, interface: Interface, analysis: Analysis) -> Iterator[Diagnostic]:
    """Where there is no call to put the save before."""
    telling = _telling(interface)
    for facts, written in _writers(interface, analysis):
        functions = _run_by(facts, program)
        has_pointers = any(call.callee is None for each in functions for call in each.calls)
        for function in (each for each in functions if each.id in telling):
            if function.id == facts.frames[0].function:
                what = f"is `timing_ok` and writes `{written}`, so its timing may show a secret"
                fix = "move what needs `timing_ok` into a function that writes no persistent global"
            elif has_pointers and _is_addressed(function.id, program):
                what = f"may be called through a pointer once `{written}` is written, and tell"
                what += " the host something"
                fix = "point to a function of your own that calls it by name"
            else:
                continue
            message = f"`{function.name}` {what} before that is saved"
            yield Diagnostic.at(function.location, message, fix, rule="unsupported")
