"""Chooses which atoms of an entry run in the host."""

from dataclasses import dataclass

from partitioner.base.diagnostics import Diagnostic
from partitioner.model.interface import Entry, Side
from partitioner.placement import rules
from partitioner.placement.atoms import Atom, Outline, outline
from partitioner.placement.costs import BYTE_COST, CALL_COST, is_worth_a_copy
from partitioner.placement.facts import Place
from partitioner.placement.rules import Rules
from partitioner.placement.schedule import Graph, Phases, Schedule, calls_of
from partitioner.placement.syntax import Syntax
from partitioner.placement.tree import Invocation, Node

_OWN_STATEMENT = "call the pinned function in a statement of its own, outside loops and branches"


@dataclass
class Cut:
    outline: Outline
    graph: Graph
    schedule: Schedule

    @property
    def phases(self) -> list[int]:
        return sorted(set(self.schedule.phases.values()))

    @property
    def held(self) -> list[Place]:
        """The locals that carry values from one phase to another."""
        phases = self.schedule.phases
        carried = [f.place for f in self.graph.flows if phases[f.writer] != phases[f.reader]]
        return [place for place in dict.fromkeys(carried) if place in self.graph.locals]

    def phases_of(self, node: Node) -> set[int]:
        """When a top-level statement runs: never if it only declares, often if it is cut."""
        callee = self.outline.opened.get(node)
        inner = [self.phases_of(each) for each in (callee.body if callee else [])]
        atom = self.atom_of(node)
        # What remains of the call of a wrapper that gives no result is nothing.
        counts = atom and (callee is None or callee in atom.closes or not any(inner))
        return set().union(*inner, [self.schedule.phases[atom]] if atom and counts else [])

    def atom_of(self, node: Node) -> Atom | None:
        return next((atom for atom in self.outline.atoms if node in atom.nodes), None)

    def is_split(self, frame: Invocation) -> bool:
        return frame.caller is None or (
            self.outline.opened.get(frame.caller) is frame and len(self.phases_of(frame.caller)) > 1
        )

    def phase_of(self, node: Node) -> int | None:
        """When a statement at any depth runs, if that is one phase."""
        top = next(n for n in node.outwards() if n.parent is None and self.is_split(n.frame))
        atom = self.atom_of(top)
        if atom and top is not node and top.frame is node.frame:
            return self.schedule.phases[atom]
        phases = self.phases_of(top)
        return phases.pop() if len(phases) == 1 else None


@dataclass
class Choice:
    cut: Cut | None = None
    finding: Diagnostic | None = None  # with a cut, it is unsafe; without, a pin is not honoured


def choose(
    root: Invocation, entry: Entry, pins: dict[str, Side], active: bool, syntax: Syntax
) -> Choice:
    pinned_node = next((node for node in root.body if "host" in node.facts.effects), None)
    pieces = outline(root, entry, pins, syntax)
    if pieces is None:
        why, fix = f"is in `{root.function.name}`, which cannot be cut", _OWN_STATEMENT
        if reason := root.function.not_copyable:
            why, fix = f"{why}, since {reason}", "move that out of the function"
        return Choice(finding=_finding(entry, pinned_node, why, fix) if pinned_node else None)
    graph = Graph(pieces, root, entry, syntax)
    pinned = [atom for atom in graph.atoms if rules.is_pinned(atom)]
    for atom in pinned:
        if obstacle := rules.impossible(atom):
            return Choice(finding=_finding(entry, _pinning(atom), f"also {obstacle}"))

    search = _Search(Rules(graph, active, pins, syntax))
    hosted = search.with_ties(set(pinned))
    phases = None if hosted is None else graph.phases(hosted)
    if hosted is None or phases is None:
        why = "shares a pointer, or a variable that cannot be moved, with work of the TA"
        fix = _OWN_STATEMENT
        if names := _named_by_macros(graph):
            why += f": a macro hides a use of {names}"
            fix = "write out what the macro does with the variable"
        return Choice(finding=_finding(entry, _pinning(pinned[0]), why, fix))
    if pinned or not entry.batch:
        hosted, phases = search.improve(hosted, phases)
    if not hosted:
        return Choice()
    cut = Cut(pieces, graph, graph.schedule(phases))
    return Choice(cut, _objection(search.rules, pinned, hosted, phases))


@dataclass
class _Option:
    hosted: set[Atom]
    phases: Phases
    cost: int


class _Search:
    """Greedy: moves an atom, alone or with what it feeds, whenever that lowers the cost."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.graph = rules.graph
        self.free = dict.fromkeys(filter(rules.is_free_to_move, self.graph.atoms))

    def with_ties(self, hosted: set[Atom]) -> set[Atom] | None:
        """Adds the atoms that cannot be parted from these; None if one must stay."""
        while tied := [t for t in self.graph.ties if (t.writer in hosted) != (t.reader in hosted)]:
            added = {atom for tie in tied for atom in (tie.writer, tie.reader)} - hosted
            if not added.issubset(self.free):
                return None
            hosted = hosted | added
        return hosted

    def improve(self, hosted: set[Atom], phases: Phases) -> tuple[set[Atom], Phases]:
        tried: set[frozenset[Atom]] = set()
        best = _Option(hosted, phases, self._cost(hosted, phases))
        for atom in [*self.free, *reversed(self.free)]:
            if atom not in best.hosted:
                moves = ({atom}, self._reach(atom), self._reach(atom, upstream=True))
                trials = [frozenset(best.hosted | moved) for moved in moves]
                options = [self._try(set(t), best) for t in dict.fromkeys(trials) if t not in tried]
                tried.update(trials)
                best = min(filter(None, options), key=lambda option: option.cost, default=best)
        return best.hosted, best.phases

    def _try(self, wanted: set[Atom], old: _Option) -> _Option | None:
        """None unless moving these atoms is safe, and gains enough."""
        hosted = self.with_ties(wanted)
        if hosted is None:
            return None
        forged = self.rules.forgeries(hosted)
        if forged and not set(forged) <= set(self.rules.forgeries(old.hosted)):
            return None
        phases = self.graph.phases(hosted)
        if phases is None:
            return None
        adds_a_call = calls_of(phases) > calls_of(old.phases)
        if adds_a_call and (self.rules.active or self.rules.unsafe_in_several_calls(phases)):
            return None
        cost = self._cost(hosted, phases)
        moved = hosted - old.hosted
        if all(is_worth_a_copy(old.cost - cost, atom.nodes[-1].frame) for atom in moved):
            return _Option(hosted, phases, cost)
        return None

    def _reach(self, atom: Atom, upstream: bool = False) -> set[Atom]:
        """The free atoms that this one feeds and, if asked, those that feed them."""
        reached, count = {atom}, 0
        while count != len(reached):
            count = len(reached)
            for flow in self.graph.flows:
                if flow.writer in reached and flow.reader in self.free:
                    reached.add(flow.reader)
                if upstream and flow.reader in reached and flow.writer in self.free:
                    reached.add(flow.writer)
        return reached

    def _cost(self, hosted: set[Atom], phases: Phases) -> int:
        steps = sum(atom.facts.steps for atom in self.graph.atoms if atom not in hosted)
        return steps + BYTE_COST * self.graph.crossing_bytes(hosted) + CALL_COST * calls_of(phases)


def _objection(
    judge: Rules, pinned: list[Atom], hosted: set[Atom], phases: Phases
) -> Diagnostic | None:
    """Why the cut that the pins force breaks the promise."""
    if not pinned:
        return None
    for atom in pinned:
        if why := judge.unsafe(atom):
            return _finding(judge.entry, _pinning(atom), f"also {why}")
    for flow in judge.forgeries(hosted):
        atom = flow.writer if flow.writer in pinned else pinned[0]
        why = f"takes other work with it, and the TA would trust `{flow.place.name}` from the host"
        return _finding(judge.entry, _pinning(atom), why)
    if why := judge.unsafe_in_several_calls(phases):
        why = f"makes the entry {calls_of(phases)} calls, and {why}"
        return _finding(judge.entry, _pinning(pinned[0]), why)
    return None


def _named_by_macros(graph: Graph) -> str:
    """The locals that cannot cross because a use of them cannot be rewritten."""
    tied = {tie.place for tie in graph.ties}
    frames = {node.frame for atom in graph.atoms for node in atom.nodes}
    names = {
        f"`{frame.function.variables[use.variable].name}`"
        for frame in frames
        for use in frame.function.uses
        if use.in_macro and frame.places[use.variable] in tied
    }
    return ", ".join(sorted(names))


def _pinning(atom: Atom) -> Node:
    return next(node for node in atom.nodes if "host" in node.facts.effects)


def _finding(entry: Entry, node: Node, why: str, fix: str = _OWN_STATEMENT) -> Diagnostic:
    where = node.statement.begin
    return Diagnostic(
        rule="unsupported",
        file=where.file,
        line=where.line,
        column=where.column,
        function=node.frame.function.name,
        entry=entry.name,
        message=f"a pin to the host cannot be honoured: the statement that must move {why}",
        fix=f"{fix}, or remove the pin",
    )
