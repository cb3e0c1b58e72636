"""Findings and placement as plain data: what `--format json` prints, and report.json extends."""

from collections.abc import Callable
from typing import Any

from partitioner.model.analysis import Finding
from partitioner.model.program import Location
from partitioner.service import Service

SCHEMA = 1

Json = dict[str, Any]
FileNamer = Callable[[str], str]


def summarise(service: Service, name: FileNamer) -> Json:
    functions = {function.id: function for function in service.program.functions}
    placed = service.halves.functions if service.halves else []
    plans = service.halves.plans if service.halves else []
    return {
        "schema": SCHEMA,
        "service": service.interface.name,
        "findings": [_finding(finding, name) for finding in service.findings],
        "warnings": [
            {"message": warning.message, **where(warning.location, name), "fix": warning.fix}
            for warning in service.warnings
        ],
        "functions": [
            {
                "name": function.name,
                "side": function.side,
                **where(
                    functions[function.id].location if function.id in functions else None, name
                ),
                "why": function.why,
            }
            for function in placed
        ],
        "hoisted": [
            {
                "function": hoist.function,
                "entry": plan.name,
                "handle": hoist.handle,
                "bytes": hoist.size,
                **where(hoist.location, name),
            }
            for plan in plans
            for hoist in plan.hoists
            if hoist.function
        ],
    }


def where(location: Location | None, name: FileNamer) -> Json:
    if location is None or not location.file:
        return {"file": "", "line": 0}
    return {"file": name(location.file), "line": location.line}


def _finding(finding: Finding, name: FileNamer) -> Json:
    return {
        "rule": finding.rule,
        **where(Location(finding.file, finding.line), name),
        "column": finding.column,
        "function": finding.function,
        "entry": finding.entry,
        "message": finding.message,
        "fix": finding.fix,
        "trace": [
            {
                **where(Location(step.file, step.line), name),
                "column": step.column,
                "function": step.function,
                "note": step.note,
            }
            for step in finding.trace
        ],
    }
