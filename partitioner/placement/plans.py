"""Describes an entry's parts to the glue: which function, on which side, and what crosses."""

from partitioner.model.halves import Crossing, EntryPlan, Hoist, Lines, Part
from partitioner.model.interface import Entry
from partitioner.placement.cuts import Cut
from partitioner.placement.facts import Accesses
from partitioner.placement.groups import Group
from partitioner.placement.schedule import side_of
from partitioner.placement.storage import Record
from partitioner.placement.syntax import Syntax
from partitioner.placement.tree import Invocation
from partitioner.rewrite.clone import Cloner, Rewriting


def plan(
    entry: Entry,
    file: str,
    root: Invocation,
    rewriting: Rewriting,
    caches: dict[str, Record],
    cloner: Cloner,
) -> EntryPlan:
    """`caches` is by handle parameter."""
    cut = rewriting.cut
    parts = []
    for phase in cut.phases if cut else [1]:
        clone = cloner.clone(root, phase, rewriting)
        part = Part(
            side=side_of(phase), function=clone.name, returns=clone.returns, caches=clone.handles
        )
        if cut:
            part.statements = _statements(cut, phase)
        if cut and part.side == "ta":
            part.inputs = _crossings(cut, rewriting, cut.schedule.inputs[phase])
            part.outputs = _crossings(cut, rewriting, cut.schedule.outputs[phase])
        parts.append(part)
    if cut:
        first = next(part for part in parts if part.side == "ta")
        values = [Crossing(name=p.name, parameter=p.name) for p in entry.parameters if p.by_value]
        first.inputs = values + first.inputs
    return EntryPlan(
        name=entry.name,
        file=file,
        parts=parts,
        state=rewriting.state.storage if rewriting.state else None,
        caches={handle: record.storage for handle, record in caches.items()},
        hoists=[each for group in rewriting.slots for each in _hoists(group, cloner.syntax)],
    )


def _crossings(cut: Cut, rewriting: Rewriting, crossing: Accesses) -> list[Crossing]:
    found = []
    for place, each in crossing.items():
        parameter = cut.graph.parameters.get(place)
        is_buffer = parameter and parameter.flow not in ("new", "handle")
        if parameter and is_buffer and (parameter.length or each.ranges == ((0, parameter.size),)):
            found.append(Crossing(name=place.name, parameter=place.name, label=each.label))
            continue
        member = None if parameter else f"state->{rewriting.held[place]}"
        found += [
            Crossing(
                name=place.name,
                parameter=place.name if parameter else None,
                member=member,
                bytes=piece,
                label=each.label,
            )
            for piece in each.ranges
        ]
    return found


def _statements(cut: Cut, phase: int) -> list[Lines]:
    return [
        Lines(node.statement.begin.file, node.statement.begin.line, node.statement.end.line)
        for atom in cut.outline.atoms
        if cut.schedule.phases[atom] == phase
        for node in atom.nodes
        if node not in cut.outline.opened
    ]


def _hoists(group: Group, syntax: Syntax) -> list[Hoist]:
    calls = [(node, callee) for node in group.nodes for callee in node.facts.calls]
    named = [
        (node, syntax.functions[callee].name)
        for node, callee in calls
        if callee in syntax.functions and not syntax.functions[callee].system
    ]
    return [
        Hoist(name, group.handle, node.statement.begin, 0 if number else group.size)
        for number, (node, name) in enumerate(named or [(group.nodes[0], "")])
    ]
