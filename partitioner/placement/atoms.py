"""Flattens an entry and its wrappers into the pieces between which a cut may fall."""

from dataclasses import dataclass, field, replace

from partitioner.base.source import Range
from partitioner.model.interface import Entry, Side
from partitioner.placement.costs import is_worth_a_copy
from partitioner.placement.facts import Facts, Place
from partitioner.placement.syntax import Syntax, is_record
from partitioner.placement.tree import Invocation, Node

MOST_ATOMS = 160  # beyond this, only wrappers that hold a pin are opened


@dataclass(eq=False)
class Atom:
    """Statements that must run together, innermost function first."""

    nodes: list[Node]
    facts: Facts
    fails: bool = False  # it may end the entry with a failure
    closes: list[Invocation] = field(default_factory=list)  # it gives these their results


@dataclass
class Outline:
    atoms: list[Atom] = field(default_factory=list)
    opened: dict[Node, Invocation] = field(default_factory=dict)  # calls of wrappers
    # Locals that never change and need nothing but other such locals and parameters.
    # Any part that names one declares it again.
    repeatable: set[Place] = field(default_factory=set)


def outline(
    root: Invocation, entry: Entry, pins: dict[str, Side], syntax: Syntax
) -> Outline | None:
    """None if the entry's own text cannot be taken apart."""
    flattener = _Flattener(pins, syntax)
    if not flattener.can_open(root):
        return None
    # If failure still delivers something, what follows a check cannot just be left out.
    may_fail = entry.result_is_status and not any(each.on_failure for each in entry.parameters)
    last = flattener.flatten(root, may_fail)
    if last.nodes:
        last.fails = entry.result_is_status and not flattener.returns_zero(last)
        if last.fails and not may_fail:
            return None
        flattener.outline.atoms.append(last)
    return flattener.outline


class _Flattener:
    def __init__(self, pins: dict[str, Side], syntax: Syntax) -> None:
        self.pins = pins
        self.syntax = syntax
        self.outline = Outline()

    def can_open(self, frame: Invocation) -> bool:
        function = frame.function
        return (
            function.id not in self.pins
            and self.syntax.can_copy(function)
            and not is_record(function.result)
            and all(self._can_share_out(node) for node in frame.body)
        )

    def flatten(self, frame: Invocation, may_fail: bool) -> Atom:
        """Adds a function's atoms but the last, which gives its result and is returned.

        `may_fail` says that a non-zero result of this function is a failure of the entry.
        """
        for position, node in enumerate(frame.body):
            self._note_repeatable(node)
            if self._only_declares(node):
                continue
            is_return = node.statement.kind == "return"
            atom = self._statement(node, may_fail and is_return)
            if is_return or (node.statement.jumps and not (may_fail and self._only_fails(node))):
                rest = frame.body[position + 1 :]
                facts = Facts.together([atom.facts, *(each.facts for each in rest)])
                return Atom(atom.nodes + rest, facts, closes=[*atom.closes, frame])
            atom.fails = bool(node.statement.jumps)
            self.outline.atoms.append(atom)
        return Atom([], Facts())

    def returns_zero(self, last: Atom) -> bool:
        first, *callers = last.nodes
        return first.statement.constant == 0 and all(
            node in self.outline.opened and node.statement.kind == "return" for node in callers
        )

    def _statement(self, node: Node, may_fail: bool) -> Atom:
        callee = self._wrapper(node)
        if callee is None:
            writes = {
                place: written
                for place, written in node.facts.writes.items()
                if place not in self.outline.repeatable
            }
            return Atom([node], replace(node.facts, writes=writes))
        assert callee.call
        self.outline.opened[node] = callee
        same_result = callee.function.result.canonical == node.frame.function.result.canonical
        last = self.flatten(callee, may_fail and same_result)
        before_call = Range(node.range.file, node.range.start, callee.call.range.start)
        targets = [use.variable for use in node.frame.function.uses_in(before_call)]
        stored = [node.frame.places[index] for index in (*targets, *self._declared(node))]
        own = Facts(writes={p: node.own.writes[p] for p in stored if p in node.own.writes})
        facts = Facts.together([last.facts, own, *(child.facts for child in node.children)])
        return Atom([*last.nodes, node], facts, closes=last.closes)

    def _wrapper(self, node: Node) -> Invocation | None:
        """The function that a statement calls, if it can be called once for each part."""
        if len(node.callees) != 1 or len(self._declared(node)) > 1 or node.own.repeats:
            return None
        callee, function = node.callees[0], node.frame.function
        wanted = "host" in node.own.effects or (
            is_worth_a_copy(node.own.steps, callee) and len(self.outline.atoms) < MOST_ATOMS
        )
        if not (
            wanted
            and callee.call
            and callee.call.respelled is None
            and self.syntax.can_redirect(callee)
        ):
            return None
        if (
            self.can_open(callee)
            and self.syntax.is_plain_call(node, callee.call)
            and not any(is_record(each.type) for each in callee.function.parameters)
            and all(
                self._is_steady(node.frame, index)
                for argument in callee.call.arguments
                for index in self.syntax.loaded(function, argument.range)
            )
            and node.statement.call_form is not None
            and node.statement.call_form.assigns != "other"
        ):
            return callee
        return None

    def _is_steady(self, frame: Invocation, index: int) -> bool:
        """Whether a variable has the same value in every part."""
        place = frame.places[index]
        if index < len(frame.function.parameters):
            return not any(place in node.facts.writes for node in frame.body)
        return place in self.outline.repeatable

    def _note_repeatable(self, node: Node) -> None:
        frame = node.frame
        for index in self._declared(node):
            declaration = frame.function.variables[index].declaration
            value = declaration.initialiser if declaration else None
            place = frame.places[index]
            if (
                value
                and self.syntax.is_pure(frame.function, value)
                and all(
                    self._is_steady(frame, i) for i in self.syntax.loaded(frame.function, value)
                )
                and not any(
                    place in other.facts.writes for other in frame.body if other is not node
                )
                and not node.own.calls
                and not (place in node.own.writes and node.own.writes[place].label.secret)
            ):
                self.outline.repeatable.add(place)

    def _only_declares(self, node: Node) -> bool:
        if node.statement.kind != "declaration":
            return node.statement.kind == "macro" and _is_idle(node) and _declares_for_others(node)
        variables = node.frame.function.variables
        return all(
            node.frame.places[index] in self.outline.repeatable
            or not ((declaration := variables[index].declaration) and declaration.initialiser)
            for index in node.statement.declares
        )

    def _only_fails(self, node: Node) -> bool:
        returns = [sure for where, sure in node.frame.function.failures if node.range.holds(where)]
        return set(node.statement.jumps) == {"return"} and bool(returns) and all(returns)

    def _can_share_out(self, node: Node) -> bool:
        """Whether each part that needs what this statement declares can have it."""
        if node.statement.kind == "declaration":
            return _is_idle(node) or self.syntax.can_redeclare(node)
        return _is_idle(node) or not _declares_for_others(node)

    @staticmethod
    def _declared(node: Node) -> list[int]:
        return node.statement.declares if node.statement.kind == "declaration" else []


def _is_idle(node: Node) -> bool:
    facts = node.facts
    return not (facts.places or facts.calls or facts.effects or node.statement.jumps)


def _declares_for_others(node: Node) -> bool:
    declared = set(node.statement.declares)
    return (node.statement.kind == "macro" and node.statement.declares_other) or any(
        declared.intersection(other.statement.names) for other in node.siblings if other is not node
    )
