"""Says why an entry runs where it does."""

from partitioner.model.analysis import EntryFacts
from partitioner.model.interface import Entry
from partitioner.model.plan import WHERE, Part


def explain(
    entry: Entry, facts: EntryFacts | None, parts: list[Part], whole: bool, two_targets: bool
) -> str:
    if entry.local:
        return "the spec makes this entry local"
    if all(part.side == "host" for part in parts):
        return "this entry touches no secret, handle or state"
    if facts is None or not facts.reached:
        return "this entry was not analysed to its end, so all of it stays in the TA"
    if whole and not facts.needs_ta:
        return "--whole keeps every entry in the TA"
    if two_targets and not facts.needs_ta:
        return "the host has another target, for which this entry might compute something else"
    reasons = {
        "makes a handle": any(each.flow == "new" for each in entry.parameters),
        "takes a handle": any(each.flow == "handle" for each in entry.parameters),
        "uses a mutable global": bool(facts.read_globals or facts.written_globals),
    }
    reason = " and ".join(text for text, holds in reasons.items() if holds)
    why = f"this entry {reason or 'needs a secret, or something else that only the TA has'}"
    if any(part.side == "host" for part in parts):
        why += "; it is cut, and runs " + ", then ".join(WHERE[part.side] for part in parts)
    return why
