"""Finds expressions whose meaning depends on an order of evaluation that C leaves open.

The analysis sees Clang's order, and another compiler builds the TA. Objects are told apart by the
names through which they are reached, so two pointer parameters count as two objects.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import NamedTuple

from partitioner.base.diagnostics import Diagnostic
from partitioner.model.interface import Interface
from partitioner.model.program import Effect, Function, Program, Route, Unordered

_MOST_STEPS = 6
_FIX = "move one of them into a statement of its own"


class _Touch(NamedTuple):
    route: Route
    writes: bool
    in_call: bool


def reachable(program: Program, interface: Interface) -> list[Function]:
    """The functions that the host can make run."""
    roots = [*(entry.function for entry in interface.entries), *interface.hooks]
    reached = program.reached_from(roots)
    return [function for function in program.functions if function.id in reached]


def check(program: Program, interface: Interface) -> list[Diagnostic]:
    """Errors where Clang and GCC are known to differ, and warnings where they happen to agree."""
    effects = _Effects(program)
    found = (
        _judge(function, each, effects)
        for function in reachable(program, interface)
        for each in function.unordered
    )
    return list({(each.location, each.level): each for each in found if each}.values())


def _judge(function: Function, expression: Unordered, effects: "_Effects") -> Diagnostic | None:
    operands = [effects.touches(function, each) for each in expression.operands]
    clashes = [
        pair
        for one, other in combinations(operands, 2)
        for pair in product(one, other)
        if _clash(*pair)
    ]
    if not clashes:
        return None

    def goes_left_to_right(pair: tuple[_Touch, _Touch]) -> bool:
        if expression.form == "arguments":
            return all(each.in_call for each in pair if each.writes)
        return expression.form == "operands" and all(each.in_call for each in pair)

    unsure = [pair for pair in clashes if not goes_left_to_right(pair)]
    root = min((pair[0].route.root for pair in unsure or clashes), key=str)
    name = function.variables[root].name if isinstance(root, int) else effects.name_of(root)
    parts = "arguments" if expression.form == "arguments" else "operands"
    message = f"C leaves the order of these {parts} open, and one changes what another uses of "
    if unsure:
        return Diagnostic.at(
            expression.location, f"{message}`{name}`", _FIX, rule="unsupported",
            function=function.name,
        )  # fmt: skip
    return Diagnostic.at(
        expression.location, f"{message}`{name}`; left to right is assumed", _FIX, level="warning"
    )


def _clash(one: _Touch, other: _Touch) -> bool:
    first, second = one.route, other.route
    if not (one.writes or other.writes):
        return False
    if first.root != second.root:
        return _may_alias(first, second) or _may_alias(second, first)
    if (first.is_element or second.is_element) and not (one.in_call or other.in_call):
        return False  # unrolled code reads one element while it assigns another
    short, long = sorted((first.steps, second.steps), key=len)
    return long[: len(short)] == short and "*" not in long[len(short) :]


def _may_alias(pointed: Route, other: Route) -> bool:
    """A global pointer may point to anything that has a member of the same name."""
    is_member = isinstance(pointed.root, str) and "*" in pointed.steps[:-1]
    return is_member and pointed.steps[-1] != "*" and other.steps[-1:] == pointed.steps[-1:]


class _Effects:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._summaries: dict[str, set[_Touch]] = {}

    def name_of(self, root: str) -> str:
        variable = self._program.global_by_id.get(root)
        return variable.name if variable else root

    def touches(self, function: Function, effects: Iterable[Effect]) -> set[_Touch]:
        return {
            touch._replace(route=route)
            for effect in effects
            for touch in self._of(effect)
            for route in _with_aliases(function, touch.route, frozenset())
        }

    def _of(self, effect: Effect) -> Iterator[_Touch]:
        route, callee = effect.route, self._program.function_by_id.get(effect.callee)
        inside = self._summary(callee) if callee and callee.defined else None
        if route is None:
            shared = (each for each in inside or () if isinstance(each.route.root, str))
            yield from (each._replace(in_call=True) for each in shared)
        elif effect.action in ("reads", "writes"):
            yield _Touch(route, effect.action == "writes", in_call=False)
        elif inside is None:
            yield _Touch(route, effect.action == "lends", in_call=True)
        else:
            for each in inside:
                if each.route.root == effect.position and each.route.steps[:1] == ("*",):
                    yield _Touch(_through(route, each.route), each.writes, in_call=True)

    def _summary(self, function: Function) -> set[_Touch]:
        if function.id not in self._summaries:
            self._summaries[function.id] = set()  # for a recursive call
            self._summaries[function.id] = self.touches(function, function.effects)
        return self._summaries[function.id]


def _through(target: Route, use: Route) -> Route:
    """`use` starts from a pointer to `target`."""
    steps = (*target.steps, *use.steps[1:])[:_MOST_STEPS]
    return Route(target.root, steps, target.is_element or use.is_element)


def _with_aliases(function: Function, route: Route, seen: frozenset[int]) -> Iterator[Route]:
    yield route
    if isinstance(route.root, int) and route.root not in seen and route.steps[:1] == ("*",):
        for variable, target in function.aliases:
            if variable == route.root:
                yield from _with_aliases(function, _through(target, route), seen | {variable})
