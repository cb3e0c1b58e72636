"""What a guard that fails does: end the call, or else stop the TA."""

from partitioner.glue.inputs import Inputs
from partitioner.glue.source_half import SourceHalf
from partitioner.model import wire
from partitioner.model.analysis import EntryFacts
from partitioner.model.request import hook_name
from partitioner.spec import store


def _is_guarded(inputs: Inputs, facts: EntryFacts) -> bool:
    return any(name in facts.functions for g in inputs.analysis.guards for name in g.functions)


def _calls_stateful(inputs: Inputs, facts: EntryFacts) -> set[str]:
    externals = inputs.interface.externals
    return {each.name for each in externals if each.stateful and each.name in facts.functions}


def _needs_destructor(inputs: Inputs, kind: str | None) -> bool:
    """Whether to wipe an object without it would lose anything."""
    return kind is not None and any(
        facts.name == hook_name("destructor", kind)
        and (facts.writes_shared or "free" in facts.functions or _calls_stateful(inputs, facts))
        for facts in inputs.analysis.entries
    )


def _can_go_on(inputs: Inputs, op: wire.Operation) -> bool:
    """Whether closing the handles that the entry writes leaves nothing half done in the TA."""
    facts = inputs.facts(op.name)
    stateful = _calls_stateful(inputs, facts)
    # Each use of storage is atomic, but it may run a kind's functions in the middle of the glue.
    storage = {function.name for function, _, _ in store.functions(inputs.program)}
    entries = {entry.name for entry in inputs.interface.entries}
    hooks = (each for each in inputs.analysis.entries if each.name not in entries)
    return not (
        facts.writes_shared
        or stateful - storage
        or (stateful and any(_is_guarded(inputs, hook) or hook.allocations for hook in hooks))
        or any(
            (value.written or value.flow == "new") and _needs_destructor(inputs, value.kind)
            for value in op.values
            if value.form == "handle"
        )
    )


def recovering(inputs: Inputs, service: wire.Layout) -> list[str]:
    """The thunks that a guard may end. In any other, a guard that fails is a panic."""
    return [
        part.thunk
        for op in service.entries
        if _is_guarded(inputs.of(op.name), inputs.of(op.name).facts(op.name))
        for part in op.parts
        if part.side == "host" or _can_go_on(inputs, op)
    ]


def most_allocations(half: SourceHalf, service: wire.Layout) -> int:
    """How many of its own a call may hold when a guard ends it, which must then free them."""
    counts = (
        half.inputs.facts(op.name).allocations
        for op in service.entries
        for part in op.parts
        if part.side == half.side and part.thunk in service.recovering
    )
    return max(counts, default=0) if half.heap_functions else 0
