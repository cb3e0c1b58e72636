"""A generated function as a list of named steps, and how its errors reach its end.

A step says what it does and when it fails. Only `function` decides whether a failure returns at
once or jumps to the cleanup, so a new step needs to know nothing of the others.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

SUCCESS = "TEE_SUCCESS"


@dataclass(frozen=True)
class Loop:
    """Counts from zero. `invariant` and `assigns` are ACSL, in the terms of prove's ghosts."""

    counter: str
    bound: str
    invariant: str
    assigns: str


@dataclass(frozen=True)
class Do:
    """A statement, within `loops` and only `when` a condition holds."""

    statement: str
    when: str = ""
    loops: tuple[Loop, ...] = ()


@dataclass(frozen=True)
class Stop:
    """Ends the function with the result `code`, `when` a condition holds."""

    when: str
    code: str
    loops: tuple[Loop, ...] = ()


@dataclass(frozen=True)
class Attempt:
    """A call that gives a result code. Any but success ends the function with that code."""

    call: str


Action = Do | Stop | Attempt


@dataclass
class Step:
    """`cleanup` runs on every path from this step on, and may run although the step did not.

    So it must be harmless while `locals` hold their initial values.
    """

    name: str
    actions: list[Action] = field(default_factory=list)
    locals: list[str] = field(default_factory=list)
    cleanup: list[str] = field(default_factory=list)


@dataclass
class Function:
    """What templates/function.j2 prints."""

    comment: str
    head: str
    locals: list[str]
    steps: list[tuple[str, list[Do]]]
    has_label: bool
    cleanup: list[str]
    result: str


class _Result:
    """Follows the local `res`, which is set just before the jump that needs it."""

    def __init__(self, success: str) -> None:
        self.success = success
        self.initial: str | None = None  # stays None if the function needs no `res`
        self.current: str | None = None
        self.has_jumped = False

    def set(self, code: str) -> list[Do]:
        is_needed = self.current not in (None, code)
        self.initial, self.current = self.initial or code, code
        return [Do(f"res = {code};")] if is_needed else []

    def statements(self, action: Action, jumps: bool) -> list[Do]:
        if isinstance(action, Do):
            return [action]
        self.has_jumped |= jumps
        if isinstance(action, Attempt):
            self.initial, self.current = self.initial or self.success, self.success
            return [Do(f"res = {action.call};"), Do("goto out;" if jumps else "return res;", "res")]
        if not jumps:
            return [Do(f"return {action.code};", action.when, action.loops)]
        return [*self.set(action.code), Do("goto out;", action.when, action.loops)]


def function(
    comment: str,
    result_type: str,
    declarator: str,
    listed: Iterable[Step],
    success: str = SUCCESS,
) -> Function:
    """The steps run in order, and their cleanups in reverse. Steps may share a local."""
    steps = list(listed)
    cleanup = [statement for step in reversed(steps) for statement in step.cleanup]
    *before, last = steps
    tail = last.actions[-1] if last.actions and not cleanup else None
    if isinstance(tail, Attempt):
        steps = [*before, replace(last, actions=last.actions[:-1])]

    res, jumps = _Result(success), False
    printed = []
    for step in steps:
        jumps |= bool(step.cleanup)
        statements = [each for action in step.actions for each in res.statements(action, jumps)]
        printed += [(step.name, statements)] if statements else []
    if res.has_jumped:
        printed[-1][1].extend(res.set(success))

    declared = list(dict.fromkeys(local for step in steps for local in step.locals))
    declared += [f"{result_type} res = {res.initial};"] if res.initial else []
    return Function(
        comment=comment,
        head=f"static {result_type} {declarator}",
        locals=declared,
        steps=printed,
        has_label=res.has_jumped,
        cleanup=cleanup,
        result=tail.call if isinstance(tail, Attempt) else "res" if res.has_jumped else success,
    )
