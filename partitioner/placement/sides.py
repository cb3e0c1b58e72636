"""Says where each function ended up, and why."""

from collections.abc import Iterable

from partitioner.model.analysis import EntryFacts
from partitioner.model.halves import EntryPlan, Placed
from partitioner.model.interface import Entry, Interface, Side
from partitioner.model.program import Program

_WHERE: dict[Side, str] = {"ta": "in the TA", "host": "in the host"}
_MOST_NAMED = 3


def explain_entry(entry: Entry, facts: EntryFacts | None, plan: EntryPlan, whole: bool) -> str:
    if entry.local:
        return "the spec makes this entry local"
    if all(part.side == "host" for part in plan.parts):
        return "this entry touches no secret, handle or state"
    if facts is None or not facts.reached:
        return "this entry was not analysed to its end, so all of it stays in the TA"
    if whole and not facts.needs_ta:
        return "--whole keeps every entry in the TA"
    reasons = {
        "makes a handle": any(each.flow == "new" for each in entry.parameters),
        "takes a handle": any(each.flow == "handle" for each in entry.parameters),
        "uses a mutable global": bool(facts.read_globals or facts.written_globals),
    }
    reason = " and ".join(text for text, holds in reasons.items() if holds)
    why = f"this entry {reason or 'needs a secret, or something else that only the TA has'}"
    if any(part.side == "host" for part in plan.parts):
        why += "; it is cut, and runs " + ", then ".join(_WHERE[part.side] for part in plan.parts)
    return why


def place_functions(
    program: Program,
    interface: Interface,
    entries: dict[str, tuple[bool, str]],
    users: dict[Side, dict[str, set[str]]],
) -> list[Placed]:
    """`entries` tells, by Function.id, whether an entry has a part in the TA, and why.

    `users` gives, for each side, the ids that each entry or kind reaches there.
    """
    twins = {each.twin: each.name for each in interface.externals if each.twin}
    placed = []
    for function in program.functions:
        if not function.defined or function.system:
            continue
        reaching = {
            side: [name for name, ids in reached.items() if function.id in ids]
            for side, reached in users.items()
        }
        sides = [side for side in _WHERE if reaching[side]]
        why = "; ".join(f"{_WHERE[side]} for {_listed(reaching[side])}" for side in sides)
        if pin := interface.pins.get(function.id):
            why = f"pinned to the {'TA' if pin == 'ta' else 'host'}; {why}"
        if function.id in entries and entries[function.id][0]:
            placed.append(Placed(function.id, function.name, "ta", entries[function.id][1]))
        elif function.id in entries and sides == ["host"]:
            placed.append(Placed(function.id, function.name, "host", entries[function.id][1]))
        elif sides:
            side = sides[0] if len(sides) == 1 else "both"
            placed.append(Placed(function.id, function.name, side, why))
        else:
            why = "no entry reaches it"
            if function.id in twins:
                why = f"it is only analysed, as the twin of `{twins[function.id]}`"
            placed.append(Placed(function.id, function.name, "unused", why))
    return placed


def _listed(names: Iterable[str]) -> str:
    each = list(names)
    if len(each) > _MOST_NAMED + 1:
        each[_MOST_NAMED:] = [f"{len(each) - _MOST_NAMED} more"]
    return " and ".join([", ".join(each[:-1]), each[-1]] if len(each) > 1 else each)
