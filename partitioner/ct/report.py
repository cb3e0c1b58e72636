"""The results of timing checks as text, JSON and SARIF."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec

from partitioner import diagnostics
from partitioner.ct.results import Result
from partitioner.excerpt import printable, shown
from partitioner.model.analysis import Finding

FORMAT = 1
_MOST_NAMED = 6
_COLUMNS = "{:<8}{:<22}{:>6}  {:<22}{}"
HEADING = _COLUMNS.format("check", "build", "calls", "secret code run", "result")


def row(result: Result) -> str:
    outcome = diagnostics.tally(result.findings) if result.findings else result.verdict
    calls = result.calls if result.check == "trace" else "all"
    return _COLUMNS.format(result.check, result.build, calls, str(result.coverage or "-"), outcome)


def one_line(result: Result) -> str:
    if result.findings or result.failures:
        found = diagnostics.tally(result.findings) if result.findings else "it gave up"
        return f"trace check: {found}"
    gaps = f", but {diagnostics.counted(len(result.gaps), 'call')} could not be made" * bool(
        result.gaps
    )
    return (
        f"trace check: no leak in {diagnostics.counted(result.calls, 'call')}{gaps}; "
        f"ran {result.coverage} secret-handling instructions"
    )


def details(results: Sequence[Result], missed: bool = False) -> str:
    """What many builds share is said once."""
    lines = []
    for finding, builds in _findings(results):
        lines.append(f"{diagnostics.describe(finding)}\n  = note: found in {_some(builds)}\n")
    for level, text in _remarks(results):
        lines.append(f"{level}: {printable(text)}")
    for result in results if missed else []:
        if result.coverage and result.coverage.missed:
            counts = [f"{name} ({count})" for name, count in result.coverage.missed.items()]
            lines.append(f"note: instructions that no run reached: {printable(_some(counts))}")
    return "".join(f"{line}\n" for line in lines)


def as_json(name: str, results: Sequence[Result]) -> dict[str, Any]:
    rows = [{**msgspec.to_builtins(result), "verdict": result.verdict} for result in results]
    for entry in rows:
        entry["findings"] = [_relative(finding) for finding in entry["findings"]]
    return {"format": FORMAT, "service": name, "results": rows}


def as_sarif(results: Sequence[Result]) -> dict[str, Any]:
    from partitioner.report import sarif

    findings = [
        _relative(msgspec.to_builtins(finding))
        | {"message": f"{finding.message} ({_some(builds)})"}
        for finding, builds in _findings(results)
    ]
    remarks = [{"message": text, "fix": "", "file": ""} for _, text in _remarks(results)]
    return sarif.convert({"findings": findings, "warnings": remarks})


def _findings(results: Sequence[Result]) -> list[tuple[Finding, list[str]]]:
    first: dict[object, Finding] = {}
    builds: dict[object, list[str]] = defaultdict(list)
    for result in results:
        for finding in result.findings:
            key = finding.rule, finding.file, finding.line
            first.setdefault(key, finding)
            builds[key].append(result.build + " (static)" * (result.check == "static"))
    return [(finding, builds[key]) for key, finding in first.items()]


def _remarks(results: Sequence[Result]) -> list[tuple[str, str]]:
    remarks = []
    for result in results:
        remarks += [("error", f"{result.build}: {text}") for text in result.failures]
        remarks += [("warning", text) for text in result.gaps]
        remarks += [("note", text) for text in result.notes]
    return list(dict.fromkeys(remarks))


def _relative(item: dict[str, Any]) -> dict[str, Any]:
    steps = {"trace": [_relative(step) for step in item["trace"]]} if "trace" in item else {}
    return {**item, "file": shown(item["file"]), **steps}


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
