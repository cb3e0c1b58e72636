"""Lays out the call graph: the API in the middle, host code to its left, the TA to its right."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from partitioner.base.source import Location
from partitioner.model.halves import Halves
from partitioner.model.interface import Side
from partitioner.model.program import Program
from partitioner.model.service import Service
from partitioner.report.summary import FileNamer, Json, where

NODE_HEIGHT = 20
_ROW = 27
_GAP = 30
_BOUNDARY_GAP = 70
_CHARACTER = 6.7
_MARGIN = 12
_HEADING = 34
_SWEEPS = 4
MOST_NODES = 400


@dataclass(eq=False)
class Node:
    label: str
    style: str  # "api", "host", "ta" or "cached"
    location: Location
    callees: list["Node"] = field(default_factory=list)
    column: int = 0  # negative in the host, and 0 for the API
    x: int = 0
    y: int = 0
    width: int = 0

    def curve(self, callee: "Node") -> str:
        """An SVG path from this node's edge to the callee's."""
        rightwards = callee.column > 0
        start = self.x + self.width if rightwards else self.x
        end = callee.x if rightwards else callee.x + callee.width
        middle = (start + end) // 2
        top, bottom = self.y + NODE_HEIGHT // 2, callee.y + NODE_HEIGHT // 2
        return f"M{start} {top}C{middle} {top} {middle} {bottom} {end} {bottom}"


@dataclass
class Graph:
    nodes: list[Node]
    width: int
    height: int
    boundary: int
    omitted: int  # the deepest functions of a large program


def callees(program: Program) -> dict[str, list[str]]:
    """The functions that each one names, directly or through tables of pointers."""
    functions = {function.id for function in program.functions}
    tables = {variable.id: variable.references for variable in program.globals}
    result = {}
    for function in program.functions:
        named = list(function.references)
        for name in named:  # it grows as tables are opened
            named += [inner for inner in tables.get(name, []) if inner not in named]
        result[function.id] = [name for name in named if name in functions]
    return result


def calls(service: Service, halves: Halves, name: FileNamer) -> list[Json]:
    """The graph as data. Callees are named by their places in this list."""
    nodes = _nodes(service, halves)
    numbers = {node: number for number, node in enumerate(nodes)}
    return [
        {
            "label": node.label,
            "style": node.style,
            **where(node.location, name),
            "column": node.column,
            "callees": [numbers[callee] for callee in node.callees],
        }
        for node in nodes
    ]


def lay_out(data: list[Json]) -> Graph:
    nodes = [
        Node(each["label"], each["style"], Location(each["file"], each["line"]), [], each["column"])
        for each in data
    ]
    for node, each in zip(nodes, data, strict=True):
        node.callees = [nodes[number] for number in each["callees"]]
    kept = sorted(nodes, key=lambda node: abs(node.column))[:MOST_NODES]
    for node in kept:
        node.callees = [c for c in node.callees if c in kept and abs(c.column) > abs(node.column)]
    numbers = sorted({node.column for node in kept})
    columns = {number: [node for node in kept if node.column == number] for number in numbers}
    height = max(map(len, columns.values())) * _ROW
    _order(columns, height)

    x, boundary = _MARGIN, 0
    for number, column in columns.items():
        width = round(max(len(node.label) for node in column) * _CHARACTER) + 14
        for node in column:
            node.x, node.width = x, width
        x += width
        if number == 0:
            x = max(x, 130)  # room for the heading
            boundary = x + _BOUNDARY_GAP // 2
        x += _BOUNDARY_GAP if number == 0 else _GAP
    width = max(x - _GAP + _MARGIN, boundary + 160)
    return Graph(kept, width, height + _HEADING + _MARGIN, boundary, len(nodes) - len(kept))


def _nodes(service: Service, halves: Halves) -> list[Node]:
    functions = service.program.function_by_id
    called = callees(service.program)
    sides = {placed.id: placed.side for placed in halves.functions}
    cached = {hoist.function for plan in halves.plan.entries for hoist in plan.hoists}
    found: dict[tuple[Side, str], Node] = {}
    finished: list[Node] = []

    def reach(side: Side, names: Iterable[str]) -> list[Node]:
        present = [name for name in dict.fromkeys(names) if sides.get(name) in (side, "both")]
        for name in present:
            if (side, name) not in found:
                function = functions[name]
                style = "cached" if side == "ta" and function.name in cached else side
                label = function.written_name or function.name
                node = found[side, name] = Node(label, style, function.location)
                node.callees = reach(side, called[name])
                finished.append(node)
        return [found[side, name] for name in present]

    api = []
    plans = {plan.name: plan for plan in halves.plan.entries}
    for entry in service.interface.entries:
        used = {part.side for part in plans[entry.name].parts}
        targets = reach("ta", [entry.function]) if "ta" in used else []
        if "host" in used:
            whole = reach("host", [entry.function]) if "ta" not in used else []
            targets += whole or reach("host", called[entry.function])
        api.append(Node(entry.name, "api", entry.location, targets))

    # Callers come before callees in reverse post-order, so one pass finds the longest paths.
    ordered = api + finished[::-1]
    rank = {node: index for index, node in enumerate(ordered)}
    for node in ordered:
        for callee in node.callees:
            if rank[callee] > rank[node]:
                depth = max(abs(callee.column), abs(node.column) + 1)
                callee.column = -depth if callee.style == "host" else depth
    return ordered


def _order(columns: dict[int, list[Node]], height: int) -> None:
    """Put each node near the mean height of its neighbours, which untangles most edges."""
    nodes = [node for column in columns.values() for node in column]
    neighbours = {node: list(node.callees) for node in nodes}
    for node in nodes:
        for callee in node.callees:
            neighbours[callee].append(node)

    def pull(node: Node) -> float:
        heights = [other.y for other in neighbours[node] if other.y] or [node.y]
        return sum(heights) / len(heights)

    for _ in range(_SWEEPS):
        for number in sorted(columns, key=abs):
            column = sorted(columns[number], key=pull)
            for row, node in enumerate(column):
                node.y = _HEADING + round((row + 0.5) * height / len(column)) - NODE_HEIGHT // 2
