"""Shows that two entries hoist the same work, so that one place in the cache serves both.

A fingerprint describes a statement and, recursively, everything that its inputs come from, back
to the handle. Equal fingerprints mean equal results. What cannot be traced gets a fingerprint
that equals no other.
"""

from collections.abc import Hashable, Iterator

from partitioner.model import ranges
from partitioner.model.ranges import Ranges
from partitioner.placement.facts import Accesses, Place
from partitioner.placement.groups import Group
from partitioner.placement.syntax import Syntax
from partitioner.placement.tree import Invocation, Node


class Fingerprints:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._numbers: dict[Hashable, int] = {}
        self._known: dict[tuple[Node, str], int] = {}

    def of(self, group: Group) -> Hashable:
        """Covers the work, and how its results are laid out."""
        return (
            tuple(self._statement(node, group.handle) for node in group.nodes),
            tuple(local.index for local in group.moved),
            tuple(
                (number, local.frame.function.id, local.index, local.is_output, saved)
                for number, run in enumerate(group.runs)
                for local, saved in run.saved.items()
            ),
        )

    def _statement(self, node: Node, handle: str) -> int:
        if (node, handle) not in self._known:
            frame = node.frame
            parameters = [i for i in node.statement.names if i < len(frame.function.parameters)]
            description = (
                frame.function.id,
                node.index,
                tuple(self._argument(frame, index, handle) for index in sorted(parameters)),
                self._sources(node, node.facts.reads, handle),
                # A write that may not happen leaves what was there.
                self._sources(node, node.facts.writes, handle),
            )
            self._known[node, handle] = self._numbers.setdefault(description, len(self._numbers))
        return self._known[node, handle]

    def _sources(self, node: Node, accesses: Accesses, handle: str) -> Hashable:
        return frozenset(
            (
                self._place(node, place, handle),
                each.ranges,
                self._writers(node, place, each.ranges, handle),
            )
            for place, each in accesses.items()
            if place.storage != "temporary" or place in node.facts.reads
        )

    def _place(self, node: Node, place: Place, handle: str) -> Hashable:
        if place == Place("parameter", handle):
            return "the handle"
        for frame in node.frame.outwards():
            if place.storage == "local" and place.frame == frame.number:
                return (frame.function.id, place.name, place.line)
        return object()

    def _writers(self, node: Node, place: Place, wanted: Ranges, handle: str) -> Hashable:
        found: list[Hashable] = []
        for outer in node.outwards():
            if outer is not node and self._writes_itself(outer, place):
                return object()
            for earlier in _before(outer):
                written = earlier.facts.writes.get(place)
                if "label" in earlier.statement.jumps:
                    return object()
                if written and ranges.common(written.ranges, wanted):
                    found.append(self._statement(earlier, handle))
        return tuple(found)

    def _writes_itself(self, outer: Node, place: Place) -> bool:
        """Whether a statement around the one in question may write this, other than in a callee."""
        if place not in outer.own.writes:
            return False
        call = outer.callees[0].call if len(outer.callees) == 1 else None
        return not (call and self._syntax.is_plain_call(outer, call))

    def _argument(self, frame: Invocation, index: int, handle: str) -> Hashable:
        """What a parameter holds when its function begins."""
        if frame.caller is None:
            return "the handle" if frame.function.parameters[index].name == handle else object()
        caller, call = frame.caller, frame.call
        function = caller.frame.function
        if not (call and index < len(call.arguments)):
            return object()
        argument = call.arguments[index]
        if argument.constant is not None:
            return ("constant", argument.constant)
        if argument.variable is not None:
            return self._variable(caller, argument.variable, handle)
        where = argument.range
        if argument.in_macro or not self._syntax.is_pure(function, where):
            return object()
        uses = function.uses_in(where)
        values = tuple(self._variable(caller, use.variable, handle) for use in uses)
        return (function.id, where, frame.function.id, index, values)

    def _variable(self, node: Node, index: int, handle: str) -> Hashable:
        frame = node.frame
        variable, place = frame.function.variables[index], frame.places[index]
        if index < len(frame.function.parameters):
            if any(place in each.facts.writes for each in frame.body):
                return object()
            return self._argument(frame, index, handle)
        if variable.type.category == "array":
            return (frame.function.id, index)  # an address; reads through it are traced apart
        writers = self._writers(node, place, ((0, variable.type.size),), handle)
        return (frame.function.id, index, writers)


def _before(node: Node) -> Iterator[Node]:
    return (other for other in node.siblings if other.index < node.index)
