"""When the service's code must save its persistent globals, and what a failure to does."""

from partitioner.glue.inputs import Inputs
from partitioner.model import stored, wire
from partitioner.model.analysis import EntryFacts
from partitioner.model.interface import Entry


def _effects(facts: EntryFacts) -> set[str]:
    statements = (statement for frame in facts.frames for statement in frame.statements)
    return {effect for statement in statements for effect in statement.effects}


def saves(inputs: Inputs, facts: EntryFacts) -> bool:
    return not set(facts.written_globals).isdisjoint(inputs.interface.persistent)


def guard(inputs: Inputs, facts: EntryFacts, state: stored.Format) -> wire.Guard | None:
    """How code that may write a global and then tell the host something saves in between.

    Whether a secret global has changed is itself a secret, so then it always saves.
    """
    if not saves(inputs, facts):
        return None
    if facts.frames and _effects(facts).isdisjoint(("declassify", "stateful")):
        return None
    numbered = enumerate(inputs.interface.persistent, 1)
    written = {number for number, name in numbered if name in facts.written_globals}
    fields = (field for field in state.schema.fields if field.variable in written)
    return "always" if any(field.secrecy != "none" for field in fields) else "changed"


def can_undo(inputs: Inputs, entry: Entry, facts: EntryFacts) -> bool:
    """Whether the entry only sets persistent globals, so that a failed save can take it back.

    A count stays counted, and so does whatever the host may have seen the effect of.
    """
    interface, written = inputs.interface, set(facts.written_globals)
    may_tell = {*interface.timing_ok, *(external.name for external in interface.externals)}
    return (
        bool(written and facts.frames)
        and written <= set(interface.persistent) - set(facts.read_globals)
        and not (facts.written_handles or any(each.consumed for each in entry.parameters))
        and _effects(facts).isdisjoint(("declassify", "stateful", "heap"))
        and may_tell.isdisjoint(inputs.program.reached_from([entry.function]))
    )
