"""Decides how hoisted statements keep their results.

Such statements stay where they are. They run on first use and are skipped afterwards, so
everything that they leave for other statements must be in the cache: either a local lives
there, or its bytes are copied back.
"""

from dataclasses import dataclass, field

from partitioner.model import ranges
from partitioner.model.interface import Entry
from partitioner.model.ranges import Ranges
from partitioner.placement.costs import CACHED_BYTE_COST, SMALLEST_GAIN
from partitioner.placement.facts import Facts, Place, merge
from partitioner.placement.syntax import Syntax, is_record
from partitioner.placement.tree import Invocation, Node


@dataclass(frozen=True)
class Local:
    """A variable, or the buffer to which an entry's output parameter points."""

    frame: Invocation
    index: int  # in Function.variables
    place: Place

    @property
    def is_output(self) -> bool:
        return self.place.storage == "parameter"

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


class Layout:
    def __init__(self, entry: Entry, held: set[Place], syntax: Syntax) -> None:
        self.held = held  # these live in the state of a cut entry
        self.syntax = syntax
        self._outputs = {
            Place("parameter", each.name): index
            for index, each in enumerate(entry.parameters)
            if each.flow in ("out", "inout") and not each.length
        }

    def of(self, handle: str, nodes: list[Node]) -> Group | None:
        """None if they leave something behind that the cache cannot hold."""
        frame = nodes[0].frame
        inside = {inner for node in nodes for inner in node.walk()}
        others = [node for node in frame.nodes if node not in inside]
        group = Group(handle, _runs(nodes), [])
        for run in group.runs:
            writes = merge(node.facts.writes for node in run.nodes)
            later = merge(n.own.reads for n in others if n.index > run.nodes[-1].index)
            for place, written in writes.items():
                local = self._local(frame, place)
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

    def _local(self, frame: Invocation, place: Place) -> Local | None:
        for outer in frame.outwards():
            if place in outer.places:
                return Local(outer, outer.places.index(place), place)
        *_, entry = frame.outwards()
        index = self._outputs.get(place)
        if index is None or any(entry.places[index] in node.facts.writes for node in entry.body):
            return None
        return Local(entry, index, place)

    def _is_only_read_here(self, frame: Invocation, place: Place, local: Local | None) -> bool:
        """Whether every later read of it shows in this function's own statements."""
        if is_record(frame.function.result):
            variable = local and local.frame.function.variables[local.index]
            if not variable or variable.type.canonical == frame.function.result.canonical:
                return False
        return place.storage in ("local", "temporary") and place.frame == frame.number

    def _can_copy(self, local: Local, live: Ranges, run: Run) -> bool:
        frame = run.nodes[0].frame
        if not local.is_output and not self.syntax.can_save(local.frame, local.index, live):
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
        place = local.place
        if local.frame is not frame or local.is_output or place in self.held:
            return False
        if not self.syntax.can_move(frame, local.index):
            return False
        if any(place in node.own.writes for node in others):
            return False
        last_write = max(node.index for node in nodes if place in node.facts.writes)
        always_runs = first.own.control.stage == "const"
        return all(
            reader.index > last_write and (always_runs or _dominates(first, reader))
            for reader in others
            if place in reader.own.reads
        )


def _may_keep_call_data(node: Node, local: Local, live: Ranges) -> bool:
    """Whether a write in an `if` may be skipped, and so leave bytes that differ between calls.

    Inside any other statement, the analysis counts such bytes as read.
    """
    place = local.place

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


def _dominates(first: Node, reader: Node) -> bool:
    """Whether control can reach `reader`, which comes later, only through `first`."""
    onwards = [node for node in first.siblings if node.index >= first.index]
    inside = {inner for node in onwards for inner in node.walk()}
    has_label = any(
        "label" in node.statement.jumps for node in onwards if node.index <= reader.index
    )
    jumps_in = any(
        "goto" in node.statement.jumps and not node.children
        for node in first.frame.nodes
        if node not in inside
    )
    return reader in inside and not (has_label and jumps_in)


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
