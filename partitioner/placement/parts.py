"""Describes an entry's parts: what each runs, on which side, and what crosses."""

from partitioner.model import ranges
from partitioner.model.plan import Crossing, Hoist, Lines, Part
from partitioner.placement import copies
from partitioner.placement.copies import Changes
from partitioner.placement.cuts import Cut
from partitioner.placement.facts import Accesses
from partitioner.placement.groups import Group
from partitioner.placement.schedule import side_of
from partitioner.placement.syntax import Syntax
from partitioner.placement.tree import Invocation


def of(root: Invocation, changes: Changes, syntax: Syntax) -> list[Part]:
    cut = changes.cut
    parts = []
    for phase in cut.phases if cut else [1]:
        copy = copies.of(root, phase, changes, syntax)
        handles = [cache.handle for cache in copy.caches]
        part = Part(side=side_of(phase), copy=copy, returns=copy.returns, caches=handles)
        if cut:
            part.statements = _statements(cut, phase)
        if cut and part.side == "ta":
            part.inputs = _crossings(cut, changes, cut.schedule.inputs[phase], syntax)
            part.outputs = _crossings(cut, changes, cut.schedule.outputs[phase], syntax)
        parts.append(part)
    if cut:
        first = next(part for part in parts if part.side == "ta")
        by_value = (p.name for p in changes.entry.parameters if p.by_value)
        first.inputs = [Crossing(name=name, parameter=name) for name in by_value] + first.inputs
    return parts


def _crossings(cut: Cut, changes: Changes, crossing: Accesses, syntax: Syntax) -> list[Crossing]:
    found = []
    for place, each in crossing.items():
        parameter = cut.graph.parameters.get(place)
        is_buffer = parameter and parameter.flow not in ("new", "handle")
        if parameter and is_buffer and (parameter.length or each.ranges == ((0, parameter.size),)):
            found.append(Crossing(name=place.name, parameter=place.name, label=each.label))
            continue
        member = None if parameter else f"state->{changes.held[place]}"
        pieces = each.ranges
        if not parameter:
            frame, index = cut.graph.locals[place]
            padding = syntax.padding.hidden(frame.function.variables[index].type)
            pieces = ranges.without(pieces, padding)
        found += [
            Crossing(
                name=place.name,
                parameter=place.name if parameter else None,
                member=member,
                bytes=piece,
                label=each.label,
            )
            for piece in pieces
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


def hoists(group: Group, syntax: Syntax) -> list[Hoist]:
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
