"""Finds the work of an entry that depends on one handle alone."""

from collections.abc import Iterator
from itertools import takewhile

from partitioner.model.analysis import EntryFacts
from partitioner.model.interface import Entry
from partitioner.placement.costs import is_worth_a_copy
from partitioner.placement.cuts import Cut
from partitioner.placement.facts import merge, shared
from partitioner.placement.groups import Group, Layout
from partitioner.placement.schedule import side_of
from partitioner.placement.syntax import Syntax
from partitioner.placement.tree import Invocation, Node


def find(
    root: Invocation, entry: Entry, facts: EntryFacts, cut: Cut | None, syntax: Syntax
) -> list[Group]:
    # Two parameters of one kind may be one object.
    changing = {p.kind for p in entry.parameters if p.consumed or p.name in facts.written_handles}
    steady = {p.name for p in entry.parameters if p.flow == "handle" and p.kind not in changing}
    if not steady or not syntax.can_copy(root.function):
        return []
    groups = list(_Finder(entry, steady, cut, syntax).in_frame(root))
    copied = {
        frame
        for group in groups
        if is_worth_a_copy(group.steps, group.frame)
        for frame in group.frame.outwards()
    }
    return [group for group in groups if group.frame in copied]


class _Finder:
    def __init__(self, entry: Entry, handles: set[str], cut: Cut | None, syntax: Syntax) -> None:
        self.handles = handles
        self.cut = cut
        self.layout = Layout(entry, set(cut.held if cut else []), syntax)
        self.syntax = syntax

    def in_frame(self, frame: Invocation) -> Iterator[Group]:
        # Past a label to which a `goto` may go back, statements need not run once or in order.
        gotos = [node.index for node in frame.body if "goto" in node.statement.jumps]
        in_order = takewhile(
            lambda node: "label" not in node.statement.jumps or node.index > max(gotos, default=-1),
            frame.body,
        )
        return self._in_block(list(in_order))

    def _in_block(self, block: list[Node]) -> Iterator[Group]:
        stretches: dict[tuple[int, int | None], list[Node]] = {}
        jumps = 0
        for node in block:
            jumps += bool(node.statement.jumps) or "abort" in node.facts.effects
            if self._is_candidate(node):
                phase = self.cut.phase_of(node) if self.cut else 1
                stretches.setdefault((jumps, phase), []).append(node)
        groups = [
            group
            for (_, phase), nodes in stretches.items()
            if phase is not None and side_of(phase) == "ta"
            for handle in sorted(self.handles)
            for group in self._groups(handle, nodes)
        ]
        taken: set[Node] = set()
        for group in groups:
            if taken.isdisjoint(group.nodes):
                taken.update(group.nodes)
                yield group
        for node in block:
            if node not in taken:
                yield from self._inside(node)

    def _inside(self, node: Node) -> Iterator[Group]:
        if "host" in node.own.effects and not (self.cut and node in self.cut.outline.opened):
            return
        for callee in node.callees:
            if is_worth_a_copy(callee.steps, callee) and self.syntax.can_redirect(callee):
                yield from self.in_frame(callee)
        if node.statement.kind == "if":
            for arm in node.children:
                yield from self._in_block([arm])
        else:
            yield from self._in_block(node.children)

    def _is_candidate(self, node: Node) -> bool:
        facts, statement = node.facts, node.statement
        if statement.kind == "declaration":
            has_form = self.syntax.can_redeclare(node) and bool(facts.writes)
        else:
            has_form = not (
                statement.kind == "macro" and (statement.declares or statement.declares_other)
            )
        return (
            has_form
            and facts.steps > 0
            and facts.seen.stage != "call"
            and len(facts.seen.handles) <= 1
            and facts.effects <= {"ta"}
            and not (statement.jumps or facts.uses_shared_state or node.own.control.secret)
            and self.layout.of("", [node]) is not None
        )

    def _groups(self, handle: str, candidates: list[Node]) -> Iterator[Group]:
        keyed = [node for node in candidates if node.facts.seen.handles == (handle,)]
        constant = [node for node in candidates if not node.facts.seen.handles]
        for nodes in _connected(keyed):
            whole = self._best(handle, nodes, constant)
            alone = [self._best(handle, [node], []) for node in nodes] if len(nodes) > 1 else []
            smaller = [group for group in alone if group and group.is_worthwhile]
            if whole and whole.is_worthwhile:
                whole.smaller = smaller
                yield whole
            else:
                yield from smaller

    def _best(self, handle: str, nodes: list[Node], constant: list[Node]) -> Group | None:
        """Takes in constant statements, such as initialisers, if that saves copying."""
        group = self.layout.of(handle, nodes)
        written = merge(node.facts.writes for node in nodes)
        extra = [node for node in constant if written.keys() & node.facts.writes.keys()]
        wider = self.layout.of(handle, sorted([*nodes, *extra], key=lambda node: node.index))
        return wider if group and wider and wider.copied < group.copied else group


def _connected(nodes: list[Node]) -> list[list[Node]]:
    """Joins statements that pass values on, or fill in the same object."""
    read = merge(node.own.reads for node in nodes[0].frame.nodes) if nodes else {}
    sets: list[list[Node]] = []
    for node in nodes:
        linked = [
            each
            for each in sets
            if any(
                shared(other.facts.writes, node.facts.reads)
                or other.facts.writes.keys() & node.facts.writes.keys() & read.keys()
                for other in each
            )
        ]
        sets = [each for each in sets if each not in linked]
        sets.append(sorted([node, *(n for each in linked for n in each)], key=lambda n: n.index))
    return sorted(sets, key=lambda each: each[0].index)
