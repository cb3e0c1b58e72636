"""The source, line by line, with the label of what each line handles and the side it runs on."""

import bisect
import itertools
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from partitioner.excerpt import source_lines
from partitioner.model.analysis import Label
from partitioner.model.halves import Halves
from partitioner.report import labels
from partitioner.service import Service

_TOKEN = re.compile(
    r"""(?P<comment>/\*.*?\*/|//[^\n]*)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
    r"|(?P<macro>\bSPLIT_[A-Z_]+\b)",
    re.DOTALL,
)


@dataclass
class Line:
    number: int
    pieces: list[tuple[str, str]] = field(default_factory=list)  # style and text
    side: str = ""
    label: Label | None = None
    cached: bool = False
    finding: bool = False


def listings(service: Service, halves: Halves) -> dict[str, list[Line]]:
    """By file: the spec, and each source that holds an entry, used code or a finding."""
    sides = {placed.id: placed.side for placed in halves.functions}
    used = [f for f in service.program.functions if f.defined and sides.get(f.id) != "unused"]
    interface = service.interface
    wanted = {function.location.file for function in used if not function.system}
    wanted |= {kind.location.file for kind in interface.kinds}
    wanted |= {said.location.file for said in interface.declassifications}
    wanted |= {finding.file for finding in service.findings}
    wanted |= {str(service.spec.path)} if service.spec.path else set()
    files = {file: lines for file in sorted(wanted) if (lines := _read(file))}

    def between(file: str, first: int, last: int) -> list[Line]:
        return files.get(file, [])[max(first - 1, 0) : last]

    starts = {file: _line_starts(file) for file in files}
    for function in service.program.functions:
        if function.defined and (extent := function.range) and extent.file in files:
            first = bisect.bisect_right(starts[extent.file], extent.start)
            last = bisect.bisect_left(starts[extent.file], extent.end)
            for line in between(extent.file, first, last):
                line.side = sides.get(function.id, "")

    # A call that a cut passes through is listed by its callee's statements, not as itself.
    functions = {function.id: function for function in service.program.functions}
    plans = {plan.name: plan for plan in halves.plans}
    for entry in (entry for entry in interface.entries if len(plans[entry.name].parts) > 1):
        for call in functions[entry.function].calls:
            for line in between(call.location.file, call.location.line, call.location.line):
                line.side = sides.get(call.callee or "", line.side)

    cut: dict[tuple[str, int], set[str]] = defaultdict(set)
    for part in (part for plan in halves.plans for part in plan.parts):
        for span in part.statements:
            for line in between(span.file, span.first, span.last):
                (on := cut[span.file, line.number]).add(part.side)
                line.side = part.side if len(on) == 1 else "both"
    for hoist in (hoist for plan in halves.plans for hoist in plan.hoists):
        for line in between(hoist.location.file, hoist.location.line, hoist.location.line):
            line.cached = True
    for seen in labels.by_line(service):
        for line in between(seen.file, seen.line, seen.line):
            line.label = seen.label if seen.label != Label() else None
    for finding in service.findings:
        for line in between(finding.file, finding.line, finding.line):
            line.finding = True
    return files


def _line_starts(file: str) -> list[int]:
    lines = Path(file).read_bytes().splitlines(keepends=True)
    return [0, *itertools.accumulate(map(len, lines))]


def _read(file: str) -> list[Line]:
    text = "\n".join(source_lines(file)).removeprefix("\ufeff")
    pieces, position = [], 0
    for match in _TOKEN.finditer(text):
        if match.lastgroup:
            pieces += [("", text[position : match.start()]), (match.lastgroup, match[0])]
            position = match.end()
    lines = [Line(1)]
    for style, piece in [*pieces, ("", text[position:])]:
        for index, fragment in enumerate(piece.split("\n")):
            if index:
                lines.append(Line(len(lines) + 1))
            if fragment:
                lines[-1].pieces.append((style, fragment))
    return lines if text else []
