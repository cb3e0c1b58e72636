"""The one record of an error or a warning, and its text, in the manner of rustc."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct

from partitioner.base.excerpt import excerpt, margin, place
from partitioner.base.source import Location, source_line
from partitioner.base.wording import counted, printable

_STEPS_AT_EACH_END = 6
_WIDEST_CODE = 100


class Step(Struct, frozen=True):
    """One step of a flow, from its annotation onwards."""

    file: str
    line: int
    column: int
    function: str
    note: str


class Diagnostic(Struct, kw_only=True):
    """A finding is an error with a rule. A warning changes neither output nor exit status."""

    level: Literal["error", "warning", "note"] = "error"
    rule: str = ""
    file: str = ""
    line: int = 0
    column: int = 0
    function: str = ""
    entry: str = ""
    message: str
    fix: str = ""
    trace: list[Step] = []
    notes: list[str] = []

    @staticmethod
    def at(location: Location | None, message: str, fix: str = "", **more: Any) -> "Diagnostic":
        where = location or Location("", 0)
        return Diagnostic(
            file=where.file, line=where.line, column=where.column, message=message, fix=fix, **more
        )

    @property
    def location(self) -> Location | None:
        return Location(self.file, self.line, self.column) if self.file else None

    @property
    def body(self) -> str:
        """Its text, from the message onwards."""
        location = self.location
        # A message with no place may quote the output of another program.
        message = [self.message] if location else self.message.split("\n")
        lines = [*map(printable, message), *(excerpt(location) if location else [])]
        remarks = []
        if self.entry:
            is_below = self.function not in ("", self.entry)
            where = f"in `{self.function}`, reached from" if is_below else "in"
            remarks.append(f"= note: {where} the entry `{self.entry}`")
        if self.trace:
            remarks.append("= note: the path of the flow:")
            remarks += [f"    {line}" for line in _path(self.trace)]
        remarks += [f"= help: {self.fix}"] if self.fix else []
        remarks += [f"= note: {note}" for note in self.notes]
        return "\n".join([*lines, *(printable(f"{margin(location)} {each}") for each in remarks)])

    def __str__(self) -> str:
        code = f"[{self.rule}]" if self.rule else ""
        return f"{self.level}{code}: {self.body}"


def warning(message: str, location: Location | None = None, fix: str = "") -> Diagnostic:
    return Diagnostic.at(location, message, fix, level="warning")


def render(diagnostics: Iterable[Diagnostic]) -> str:
    return "".join(f"{each}\n\n" for each in diagnostics)


def tally(findings: Sequence[Diagnostic]) -> str:
    if not findings:
        return "no findings"
    rules = Counter(finding.rule for finding in findings)
    detail = ", ".join(rule if len(rules) == 1 else f"{n} {rule}" for rule, n in rules.items())
    return f"{counted(len(findings), 'finding')} ({detail})"


def _path(trace: Sequence[Step]) -> list[str]:
    steps = [step for step, _ in itertools.groupby(trace)]
    hidden = range(_STEPS_AT_EACH_END, len(steps) - _STEPS_AT_EACH_END)
    lines = []
    for index, step in enumerate(steps):
        if len(hidden) > 1 and index in hidden:
            if index == hidden.start:
                lines.append(f"... {len(hidden)} more steps, which --format json lists")
            continue
        where = f"{place(Location(step.file, step.line))}: " if step.file else ""
        lines.append(f"{index + 1}. {where}{printable(step.note)}")
        repeated = index and (steps[index - 1].file, steps[index - 1].line) == (
            step.file,
            step.line,
        )
        if not repeated and (code := printable(source_line(step.file, step.line) or "").strip()):
            ellipsis = "..." if len(code) > _WIDEST_CODE else ""
            lines.append(f"{' ' * len(str(index + 1))}  | {code[:_WIDEST_CODE]}{ellipsis}")
    return lines
