"""Says in which half each function ended up, and why."""

from collections.abc import Iterable

from partitioner.model.halves import Placed
from partitioner.model.interface import Interface, Side
from partitioner.model.plan import WHERE, Plan
from partitioner.model.program import Program

_MOST_NAMED = 3


def place_functions(
    program: Program,
    interface: Interface,
    plan: Plan,
    users: dict[Side, dict[str, set[str]]],
) -> list[Placed]:
    """`users` gives, for each side, the ids that each entry or kind reaches there."""
    # By Function.id: whether an entry of that function has a part in the TA, and why.
    entries: dict[str, tuple[bool, str]] = {}
    for entry, planned in zip(interface.entries, plan.entries, strict=True):
        if not entries.get(entry.function, (False,))[0]:
            entries[entry.function] = any(p.side == "ta" for p in planned.parts), planned.why
    twins = {each.twin: each.name for each in interface.externals if each.twin}
    placed = []
    for function in program.functions:
        if not function.defined or function.system:
            continue
        reaching = {
            side: [name for name, ids in reached.items() if function.id in ids]
            for side, reached in users.items()
        }
        sides = [side for side in WHERE if reaching[side]]
        why = "; ".join(f"{WHERE[side]} for {_listed(reaching[side])}" for side in sides)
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
