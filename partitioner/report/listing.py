"""The source, line by line, with the label of what each line handles and the side it runs on."""

from collections import defaultdict
from dataclasses import dataclass

from partitioner.base import lexer, source
from partitioner.base.source import source_lines
from partitioner.model.analysis import Label
from partitioner.model.halves import Halves
from partitioner.model.service import Service
from partitioner.report import labels
from partitioner.report.summary import FileNamer, Json


@dataclass
class Line:
    number: int
    text: str
    side: str = ""
    label: Label | None = None
    cached: bool = False
    finding: bool = False

    @property
    def marks(self) -> str:
        marks = (
            self.side and f"on-{self.side}",
            self.label and labels.colour(self.label),
            self.cached and "cached",
            self.finding and "finding",
        )
        return " ".join(mark for mark in marks if isinstance(mark, str) and mark)


def listings(service: Service, halves: Halves, name: FileNamer) -> list[Json]:
    """For each file its lines, and by line number the words that style some of them."""
    return [
        {
            "file": name(file),
            "lines": [line.text for line in lines],
            "marks": {str(line.number): line.marks for line in lines if line.marks},
        }
        for file, lines in _marked(service, halves, name).items()
    ]


def highlighted(lines: list[str]) -> list[list[tuple[str, str]]]:
    """The pieces of each line, with their styles: "comment", "macro" or none."""
    text = "\n".join(lines)
    pieces, position = [], 0
    for kind, (start, end) in lexer.tokens(text):
        if kind == "comment" or text.startswith("SPLIT_", start):
            style = "comment" if kind == "comment" else "macro"
            pieces += [("", text[position:start]), (style, text[start:end])]
            position = end
    found: list[list[tuple[str, str]]] = [[]]
    for style, piece in [*pieces, ("", text[position:])]:
        for index, fragment in enumerate(piece.split("\n")):
            if index:
                found.append([])
            if fragment:
                found[-1].append((style, fragment))
    return found


def _marked(service: Service, halves: Halves, name: FileNamer) -> dict[str, list[Line]]:
    """By file: the specs, externals' bodies, and each source with used code or a finding."""
    sides = {placed.id: placed.side for placed in halves.functions}
    used = [f for f in service.program.functions if f.defined and sides.get(f.id) != "unused"]
    interface = service.interface
    wanted = {function.location.file for function in used if not function.system}
    wanted |= {kind.location.file for kind in interface.kinds}
    wanted |= {said.location.file for said in interface.declassifications}
    wanted |= {finding.file for finding in service.findings}
    wanted |= set(interface.spec_files)
    wanted |= {body for e in interface.externals for side in e.bodies.values() for body in side}
    files = {file: lines for file in sorted(wanted, key=name) if (lines := _read(file))}

    def between(file: str, first: int, last: int) -> list[Line]:
        return files.get(file, [])[max(first - 1, 0) : last]

    numbers = {file: source.Lines(source.content(file)) for file in files}
    for function in service.program.functions:
        if function.defined and (extent := function.range) and extent.file in files:
            spanned = numbers[extent.file].of(extent)
            for line in between(extent.file, spanned[0], spanned[-1]):
                line.side = sides.get(function.id, "")

    # A call that a cut passes through is listed by its callee's statements, not as itself.
    functions = service.program.function_by_id
    plans = {plan.name: plan for plan in halves.plan.entries}
    for entry in (entry for entry in interface.entries if len(plans[entry.name].parts) > 1):
        for call in functions[entry.function].calls:
            for line in between(call.location.file, call.location.line, call.location.line):
                line.side = sides.get(call.callee or "", line.side)

    cut: dict[tuple[str, int], set[str]] = defaultdict(set)
    for part in (part for plan in halves.plan.entries for part in plan.parts):
        for span in part.statements:
            for line in between(span.file, span.first, span.last):
                (on := cut[span.file, line.number]).add(part.side)
                line.side = part.side if len(on) == 1 else "both"
    for hoist in (hoist for plan in halves.plan.entries for hoist in plan.hoists):
        for line in between(hoist.location.file, hoist.location.line, hoist.location.line):
            line.cached = True
    for seen in labels.by_line(service):
        for line in between(seen.file, seen.line, seen.line):
            line.label = seen.label if seen.label != Label() else None
    for finding in service.findings:
        for line in between(finding.file, finding.line, finding.line):
            line.finding = True
    return files


def _read(file: str) -> list[Line]:
    lines = enumerate(source_lines(file), 1)
    return [Line(number, text.removeprefix("\ufeff")) for number, text in lines]
