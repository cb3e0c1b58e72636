"""The results of checks as text, JSON and SARIF."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from partitioner.base import diagnostics
from partitioner.base.diagnostics import Diagnostic
from partitioner.base.wording import counted, printable, shown
from partitioner.model.evidence import Evidence
from partitioner.report import sarif, summary

FORMAT = 1
_MOST_NAMED = 6
_COLUMNS = "{:<8}{:<22}{:>6}  {:<22}{}"
HEADING = _COLUMNS.format("check", "build", "calls", "secret code run", "result")


def row(result: Evidence) -> str:
    outcome = diagnostics.tally(result.findings) if result.findings else result.verdict
    calls = result.calls if result.check == "trace" else "all"
    return _COLUMNS.format(result.check, result.build, calls, str(result.coverage or "-"), outcome)


def one_line(result: Evidence) -> str:
    name = "trace check" if result.check == "trace" else result.check
    if result.rejects:
        return f"{name}: {diagnostics.tally(result.findings) if result.findings else 'it gave up'}"
    found = {"trace": "no leak", "compare": "no difference"}.get(result.check, "no findings")
    calls = f" in {counted(result.calls, 'call')}" if result.calls else ""
    gaps = f", but with {counted(len(result.gaps), 'gap')}" if result.gaps else ""
    run = f"; ran {result.coverage} secret-handling instructions" if result.coverage else ""
    return f"{name}: {found}{calls}{gaps}{run}"


def details(results: Sequence[Evidence], missed: bool = False) -> str:
    """What many builds share is said once."""
    lines = []
    for finding, builds in _findings(results):
        lines.append(f"{replace(finding, notes=[*finding.notes, f'found in {_some(builds)}'])}\n")
    for level, text in _remarks(results):
        lines.append(f"{level}: {printable(text)}")
    for result in results if missed else []:
        if result.coverage and result.coverage.missed:
            counts = [f"{name} ({count})" for name, count in result.coverage.missed.items()]
            lines.append(f"note: instructions that no run reached: {printable(_some(counts))}")
    return "".join(f"{line}\n" for line in lines)


def as_json(name: str, results: Sequence[Evidence]) -> summary.Json:
    rows = [summary.of_check(result, shown) for result in results]
    return {"format": FORMAT, "service": name, "results": rows}


def as_sarif(results: Sequence[Evidence]) -> summary.Json:
    findings = [
        replace(finding, message=f"{finding.message} ({_some(builds)})")
        for finding, builds in _findings(results)
    ]
    remarks = [diagnostics.warning(text) for _, text in _remarks(results)]
    return sarif.convert(findings + remarks, shown)


def _findings(results: Sequence[Evidence]) -> list[tuple[Diagnostic, list[str]]]:
    first: dict[object, Diagnostic] = {}
    builds: dict[object, list[str]] = defaultdict(list)
    for result in results:
        for finding in result.findings:
            key = finding.rule, finding.file, finding.line
            first.setdefault(key, finding)
            builds[key].append(
                f"{result.build} (static)" if result.check == "static" else result.build
            )
    return [(finding, builds[key]) for key, finding in first.items()]


def _remarks(results: Sequence[Evidence]) -> list[tuple[str, str]]:
    remarks = []
    for result in results:
        remarks += [("error", f"{result.build}: {text}") for text in result.failures]
        remarks += [("warning", text) for text in result.gaps]
        remarks += [("note", text) for text in result.notes]
    return list(dict.fromkeys(remarks))


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
