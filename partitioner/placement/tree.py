"""One call of an entry, as a tree of statements that joins their syntax to their facts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from partitioner.base.source import Range
from partitioner.model.analysis import EntryFacts
from partitioner.model.program import Call, Function, Statement
from partitioner.placement.facts import Facts, Place


@dataclass(eq=False)
class Node:
    """A statement in one invocation of its function."""

    frame: "Invocation"
    statement: Statement
    parent: "Node | None"  # the block or `if` around it
    own: Facts  # callees included, children left out
    children: list["Node"] = field(default_factory=list)
    callees: list["Invocation"] = field(default_factory=list)

    @cached_property
    def facts(self) -> Facts:
        if not self.children:
            return self.own
        return Facts.together([self.own, *(child.facts for child in self.children)])

    @property
    def index(self) -> int:
        return self.statement.index

    @property
    def range(self) -> Range:
        assert self.statement.range
        return self.statement.range

    @property
    def is_arm(self) -> bool:
        return self.parent is not None and self.parent.statement.kind == "if"

    @property
    def siblings(self) -> list["Node"]:
        """The statements that run in sequence with it, itself included."""
        if self.is_arm:
            return [self]
        return self.parent.children if self.parent else self.frame.body

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def outwards(self) -> Iterator["Node"]:
        """Itself, then each statement that holds or calls it, up to the entry's body."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent or node.frame.caller


@dataclass(eq=False)
class Invocation:
    """A call that happens at most once in a call of the entry."""

    number: int
    function: Function
    caller: Node | None
    call: Call | None  # None for the entry, and where the syntax is not known
    body: list[Node] = field(default_factory=list)

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for top in self.body for node in top.walk()]

    @cached_property
    def steps(self) -> int:
        return sum(node.own.steps for node in self.nodes)

    @cached_property
    def places(self) -> list[Place]:
        """Where each of the function's variables lives."""
        return [
            Place("local", variable.name, self.number, variable.location.line)
            for variable in self.function.variables
        ]

    def declaration_of(self, variable: int) -> Node | None:
        """The statement that declares a local, unless that is inside a loop or a macro."""
        for node in self.nodes:
            if node.statement.kind == "declaration" and variable in node.statement.declares:
                return node
        return None

    def outwards(self) -> Iterator["Invocation"]:
        yield self
        if self.caller:
            yield from self.caller.frame.outwards()


def build(facts: EntryFacts, functions: dict[str, Function]) -> Invocation:
    """The invocation of the entry itself."""
    frames: dict[int, Invocation] = {}
    for number, frame in enumerate(facts.frames):
        function = functions.get(frame.function)
        parent = None if frame.parent is None else frames.get(frame.parent)
        nodes = parent.nodes if parent else []
        caller = next((node for node in nodes if node.index == frame.statement), None)
        if function is None or (number and caller is None):
            continue
        calls = [
            call
            for call in (parent.function.calls if parent else [])
            if call.location == frame.call and call.callee == function.id
        ]
        invocation = Invocation(number, function, caller, calls[0] if len(calls) == 1 else None)
        ran = {each.index: Facts.of(each) for each in frame.statements}
        invocation.body = [_node(invocation, each, None, ran) for each in function.statements]
        frames[number] = invocation
        if caller:
            caller.callees.append(invocation)
    return frames[0]


def _node(
    frame: Invocation, statement: Statement, parent: Node | None, ran: dict[int, Facts]
) -> Node:
    node = Node(frame, statement, parent, ran.get(statement.index, Facts()))
    node.children = [_node(frame, child, node, ran) for child in statement.children]
    return node
