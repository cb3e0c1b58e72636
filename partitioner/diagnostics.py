"""Findings as text, in the manner of rustc: the place, the path of the flow, and a fix."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from partitioner.excerpt import Caution, excerpt, margin, place, printable, source_line
from partitioner.model.analysis import Finding, Rule, Step
from partitioner.model.program import Location, Program

RULES: dict[Rule, str] = {
    "secret-leak": "A secret reaches the host other than through a release.",
    "forged-input": "Data that the host can forge influences a secret, a release or stored state.",
    "secret-branch": "A branch, a length or an early-exit comparison depends on a secret.",
    "secret-index": "An address depends on a secret.",
    "secret-division": "An operand of a division or a remainder depends on a secret.",
    "unsupported": "The analysis does not model this construct, so it refuses the program.",
}

_STEPS_AT_EACH_END = 6
_WIDEST_CODE = 100


def written_names(program: Program) -> dict[str, str]:
    """For each function that a macro renames, the name in its source."""
    return {f.name: f.written_name for f in program.functions if f.written_name not in ("", f.name)}


def use_written_names(findings: Sequence[Finding], program: Program) -> None:
    names = written_names(program)

    def reworded(text: str) -> str:
        return re.sub(r"(?<=`)\w+(?=`)", lambda match: names.get(match[0], match[0]), text)

    for finding in findings:
        finding.message, finding.fix = reworded(finding.message), reworded(finding.fix)
        finding.trace = [replace(step, note=reworded(step.note)) for step in finding.trace]


def render(findings: Sequence[Finding], warnings: Sequence[Caution] = ()) -> str:
    messages = [*map(str, warnings), *map(describe, findings)]
    return "".join(f"{message}\n\n" for message in messages)


def describe(finding: Finding) -> str:
    location = Location(finding.file, finding.line, finding.column)
    pad = margin(location)
    lines = [f"error[{finding.rule}]: {printable(finding.message)}"]
    if finding.file:
        lines += excerpt(location)
    if finding.entry:
        inside = f"in `{finding.function}`, " * (finding.function not in ("", finding.entry))
        reached = f"{inside}reached from" if inside else "in"
        lines.append(printable(f"{pad} = note: {reached} the entry `{finding.entry}`"))
    if finding.trace:
        lines.append(f"{pad} = note: the path of the flow:")
        lines += [f"{pad}     {line}" for line in _path(finding.trace)]
    if finding.fix:
        lines.append(f"{pad} = help: {printable(finding.fix)}")
    return "\n".join(lines)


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
            ellipsis = "..." * (len(code) > _WIDEST_CODE)
            lines.append(f"{' ' * len(str(index + 1))}  | {code[:_WIDEST_CODE]}{ellipsis}")
    return lines


def tally(findings: Sequence[Finding]) -> str:
    if not findings:
        return "no findings"
    rules = Counter(finding.rule for finding in findings)
    detail = ", ".join(rule if len(rules) == 1 else f"{n} {rule}" for rule, n in rules.items())
    return f"{counted(len(findings), 'finding')} ({detail})"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
