"""When work may run in the host. Each function names the objection, if there is one."""

from collections.abc import Collection

from partitioner.model import ranges
from partitioner.model.interface import Entry, Side
from partitioner.placement.atoms import Atom
from partitioner.placement.facts import Place
from partitioner.placement.schedule import Flow, Graph, Phases, calls_of
from partitioner.placement.syntax import Syntax

_EFFECTS = {
    "random": "draws randomness",
    "ta": "calls a function that is pinned to the TA",
    "stateful": "calls an external that keeps state in the TA",
    "heap": "allocates memory",
}


def is_pinned(atom: Atom) -> bool:
    return "host" in atom.facts.effects


def impossible(atom: Atom) -> str | None:
    """Why the host could not run this at all."""
    for effect, text in _EFFECTS.items():
        if effect in atom.facts.effects:
            return text
    return "uses a mutable global or the heap" if atom.facts.uses_shared_state else None


class Rules:
    def __init__(self, graph: Graph, active: bool, pins: dict[str, Side], syntax: Syntax) -> None:
        self.graph = graph
        self.entry = graph.entry
        self.active = active
        self._useful = {flow.writer for flow in graph.flows}
        self._useful |= {writer for writer, _, _ in graph.deliveries}
        self._opened = graph.outline.opened
        self._pins = pins
        self._syntax = syntax

    def unsafe(self, atom: Atom) -> str | None:
        """Why the host must not run this, wherever the rest runs."""
        facts = atom.facts
        if facts.seen.secret or facts.control.secret:
            return "works on a secret"
        for place, needed in self.graph.needs[atom].items():
            if needed.label.secret:
                return f"uses `{place.name}`, which may still hold a secret"
        if not self.active:
            return None
        if atom.fails and _has_consequences(self.graph):
            return "can fail the entry, and a host could skip that check"
        if self._is_pinned_call(atom):
            return None  # the analysis has followed its results as forged
        if "declassify" in facts.effects:
            return "declassifies"
        for place in facts.writes:
            parameter = self.graph.parameters.get(place)
            if parameter and parameter.flow in ("new", "handle"):
                return f"writes the handle `{place.name}`"
            if parameter and parameter.release is not None:
                return f"writes the release `{place.name}`"
        return None

    def is_free_to_move(self, atom: Atom) -> bool:
        """Whether it may move without a pin."""
        if not atom.nodes or atom.fails or atom.facts.effects or impossible(atom):
            return False
        # Work that nothing uses is a wipe, which must stay where the old bytes are.
        if atom not in self._useful and not atom.closes:
            return False
        if any(self._syntax.is_confined(node) for node in atom.nodes if node not in self._opened):
            return False
        result = self.entry.result
        gives_release = result and result.release is not None and atom is self.graph.atoms[-2]
        handles = _parameters(self.entry, "new", "handle")
        if self.active and (gives_release or handles.intersection(atom.facts.places)):
            return False
        return not self.unsafe(atom) and not any(w.label.secret for w in atom.facts.writes.values())

    def forgeries(self, hosted: Collection[Atom]) -> list[Flow]:
        """Results that would return to the TA, although the analysis took them as trusted.

        None is harmless: even a value that meets no secret may be an index or a length.
        """
        if not self.active:
            return []
        return [
            flow
            for flow in self.graph.flows
            if flow.writer in hosted and flow.reader not in hosted and not self._is_forged(flow)
        ]

    def unsafe_in_several_calls(self, phases: Phases) -> str | None:
        if calls_of(phases) == 1:
            return None
        atoms = [atom for atom in self.graph.atoms if atom.nodes]
        if len({phases[atom] for atom in atoms if atom.facts.uses_shared_state}) > 1:
            return "other calls could change the TA's state between them"
        if self.active and _changes_state(self.graph):
            return "a host could stop half-way through a change to the TA's state"
        return None

    def _is_forged(self, flow: Flow) -> bool:
        atoms = self.graph.atoms
        left = flow.ranges
        for atom in atoms[atoms.index(flow.writer) : atoms.index(flow.reader)]:
            if flow.place in atom.facts.writes and self._is_pinned_call(atom):
                left = ranges.without(left, self.graph.writes[atom][flow.place].ranges)
        return not left

    def _is_pinned_call(self, atom: Atom) -> bool:
        """Whether all that it writes comes straight from a function that is pinned to the host."""
        if not is_pinned(atom) or len(atom.facts.calls) != 1:
            return False
        node = atom.nodes[0]
        calls = [call for call in node.frame.function.calls if node.range.holds(call.range)]
        return (
            self._pins.get(atom.facts.calls[0]) == "host"
            and len(calls) == 1
            and all(not each.children for each in atom.nodes)
            and self._syntax.is_only_call(node, calls[0])
        )


def _parameters(entry: Entry, *flows: str) -> set[Place]:
    return {Place("parameter", each.name) for each in entry.parameters if each.flow in flows}


def _changes_state(graph: Graph) -> bool:
    handles = _parameters(graph.entry, "handle")
    return any(each.consumed for each in graph.entry.parameters) or any(
        atom.facts.effects & {"stateful", "heap"}
        or any(
            place in handles or place.storage in ("global", "heap") for place in atom.facts.writes
        )
        for atom in graph.atoms
        if atom.nodes
    )


def _has_consequences(graph: Graph) -> bool:
    entry = graph.entry
    given = [*entry.parameters, *([entry.result] if entry.result else [])]
    return (
        _changes_state(graph)
        or any(each.flow == "new" or each.release is not None for each in given)
        or any("declassify" in atom.facts.effects for atom in graph.atoms)
    )
