"""Finds the work of an entry that depends on one handle alone.

Such statements stay where they are. They run on first use and are skipped afterwards, so
everything that they leave for other statements must be in the cache: either a local lives
there, or its bytes are copied back.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from partitioner.model.analysis import EntryFacts
from partitioner.model.interface import Entry
from partitioner.placement import ranges
from partitioner.placement.costs import CACHED_BYTE_COST, SMALLEST_GAIN, is_worth_a_copy
from partitioner.placement.cuts import Cut
from partitioner.placement.facts import Facts, Place, merge, shared
from partitioner.placement.ranges import Ranges
from partitioner.placement.schedule import side_of
from partitioner.placement.syntax import Syntax, is_record
from partitioner.placement.tree import Invocation, Node


@dataclass(frozen=True)
class Local:
    frame: Invocation
    index: int  # in Function.variables

    @property
    def name(self) -> str:
        return self.frame.function.variables[self.index].name

    @property
    def size(self) -> int:
        return self.frame.function.variables[self.index].type.size


@dataclass
class Run:
    """Statements that follow one another, and what to copy after them."""

    nodes: list[Node]
    saved: dict[Local, Ranges] = field(default_factory=dict)


@dataclass(eq=False)
class Group:
    """Statements of one block that share a ready flag: a call runs all of them or none."""

    handle: str
    runs: list[Run]
    moved: list[Local]  # these live in the cache
    # What to try if it does not fit.
    smaller: list["Group"] = field(default_factory=list)

    @property
    def nodes(self) -> list[Node]:
        return [node for run in self.runs for node in run.nodes]

    @property
    def frame(self) -> Invocation:
        return self.nodes[0].frame

    @property
    def steps(self) -> int:
        return sum(node.facts.steps for node in self.nodes)

    @property
    def copied(self) -> int:
        return sum(ranges.size(saved) for run in self.runs for saved in run.saved.values())

    @property
    def size(self) -> int:
        return self.copied + sum(local.size for local in self.moved)

    @property
    def is_worthwhile(self) -> bool:
        return self.size > 0 and self.steps >= max(SMALLEST_GAIN, CACHED_BYTE_COST * self.size)


def find(
    root: Invocation, entry: Entry, facts: EntryFacts, cut: Cut | None, syntax: Syntax
) -> list[Group]:
    # Two parameters of one kind may be one object.
    changing = {p.kind for p in entry.parameters if p.consumed or p.name in facts.written_handles}
    steady = {p.name for p in entry.parameters if p.flow == "handle" and p.kind not in changing}
    if not steady or not syntax.can_copy(root.function):
        return []
    groups = list(_Finder(steady, cut, syntax).in_frame(root))
    copied = {
        frame
        for group in groups
        if is_worth_a_copy(group.steps, group.frame)
        for frame in group.frame.outwards()
    }
    return [group for group in groups if group.frame in copied]


class _Finder:
    def __init__(self, handles: set[str], cut: Cut | None, syntax: Syntax) -> None:
        self.handles = handles
        self.cut = cut
        self.held = set(cut.held) if cut else set()
        self.syntax = syntax

    def in_frame(self, frame: Invocation) -> Iterator[Group]:
        if not any(node.own.repeats for node in frame.nodes):
            yield from self._in_block(frame.body)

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
            and self._lay_out("", [node]) is not None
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
        group = self._lay_out(handle, nodes)
        written = merge(node.facts.writes for node in nodes)
        extra = [node for node in constant if written.keys() & node.facts.writes.keys()]
        wider = self._lay_out(handle, sorted([*nodes, *extra], key=lambda node: node.index))
        return wider if group and wider and wider.copied < group.copied else group

    def _lay_out(self, handle: str, nodes: list[Node]) -> Group | None:
        """None if they leave something behind that the cache cannot hold."""
        frame = nodes[0].frame
        inside = {inner for node in nodes for inner in node.walk()}
        others = [node for node in frame.nodes if node not in inside]
        group = Group(handle, _runs(nodes), [])
        for run in group.runs:
            writes = merge(node.facts.writes for node in run.nodes)
            later = merge(n.own.reads for n in others if n.index > run.nodes[-1].index)
            for place, written in writes.items():
                local = _local(frame, place)
                live = written.ranges
                if self._is_only_read_here(frame, place, local):
                    live = ranges.common(live, later[place].ranges) if place in later else ()
                if not live or local in group.moved:
                    continue
                if not local or written.label.pointer or not self._can_copy(local, live, run):
                    return None
                if any(_may_keep_call_data(node, local, live) for node in run.nodes):
                    return None
                if self._can_move(local, nodes, others):
                    group.moved.append(local)
                else:
                    run.saved[local] = live
        return group

    def _is_only_read_here(self, frame: Invocation, place: Place, local: Local | None) -> bool:
        """Whether every later read of it shows in this function's own statements."""
        if is_record(frame.function.result):
            variable = local and local.frame.function.variables[local.index]
            if not variable or variable.type.canonical == frame.function.result.canonical:
                return False
        return place.storage in ("local", "temporary") and place.frame == frame.number

    def _can_copy(self, local: Local, live: Ranges, run: Run) -> bool:
        frame = run.nodes[0].frame
        if not self.syntax.can_save(local.frame, local.index, live):
            return False
        namesakes = [each for each in local.frame.function.variables if each.name == local.name]
        if local.frame is frame:
            named = (node.statement.names + node.statement.declares for node in run.nodes)
            return len(namesakes) == 1 or any(local.index in each for each in named)
        between = list(frame.outwards())
        between = between[: between.index(local.frame)]
        return len(namesakes) == 1 and not any(is_record(f.function.result) for f in between)

    def _can_move(self, local: Local, nodes: list[Node], others: list[Node]) -> bool:
        frame, first = nodes[0].frame, nodes[0]
        place = local.frame.places[local.index]
        if local.frame is not frame or place in self.held:
            return False
        if not self.syntax.can_move(frame, local.index):
            return False
        if any(place in node.own.writes for node in others):
            return False
        last_write = max(node.index for node in nodes if place in node.facts.writes)
        always_runs = first.own.control.stage != "call" and set(first.own.control.handles) <= set(
            _handles(nodes)
        )
        return all(
            reader.index > last_write and (always_runs or _dominates(first, reader))
            for reader in others
            if place in reader.own.reads
        )


def _handles(nodes: list[Node]) -> tuple[str, ...]:
    return Facts.together(node.facts for node in nodes).seen.handles


def _may_keep_call_data(node: Node, local: Local, live: Ranges) -> bool:
    """Whether a write in an `if` may be skipped, and so leave bytes that differ between calls.

    Inside any other statement, the analysis counts such bytes as read.
    """
    place = local.frame.places[local.index]

    def overlaps(facts: Facts) -> bool:
        return place in facts.writes and bool(ranges.common(facts.writes[place].ranges, live))

    if not any(
        inner.is_arm and inner is not node and overlaps(inner.facts) for inner in node.walk()
    ):
        return False
    if local.frame is not node.frame or local.index < len(node.frame.function.parameters):
        return True
    return any(
        label.stage == "call" or not set(label.handles) <= set(node.facts.seen.handles)
        for other in node.frame.nodes
        if other.index < node.index and overlaps(other.own)
        for label in (other.own.seen, other.own.control)
    )


def _local(frame: Invocation, place: Place) -> Local | None:
    for outer in frame.outwards():
        if place in outer.places:
            return Local(outer, outer.places.index(place))
    return None


def _dominates(first: Node, reader: Node) -> bool:
    """Whether control can reach `reader`, which comes later, only through `first`."""
    block = first.siblings
    holder = next((node for node in reader.outwards() if node in block), None)
    return holder is not None and not any(
        "label" in node.statement.jumps
        for node in block
        if first.index < node.index <= holder.index
    )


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


def _runs(nodes: list[Node]) -> list[Run]:
    """A declaration starts a run, so that it can stay outside the test of the flag."""
    block = nodes[0].siblings
    runs: list[Run] = []
    for node in nodes:
        follows = runs and block.index(runs[-1].nodes[-1]) + 1 == block.index(node)
        if follows and node.statement.kind != "declaration":
            runs[-1].nodes.append(node)
        else:
            runs.append(Run([node]))
    return runs
