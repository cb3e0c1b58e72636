"""Findings and placement as plain data: what `--format json` prints, and report.json extends."""

from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from partitioner.base.diagnostics import Diagnostic
from partitioner.base.source import Location
from partitioner.base.wording import counted
from partitioner.model.evidence import Evidence
from partitioner.model.plan import EntryPlan
from partitioner.model.service import Service

SCHEMA = 1

Json = dict[str, Any]
FileNamer = Callable[[str], str]


def summarise(service: Service, name: FileNamer) -> Json:
    functions = service.program.function_by_id
    placed = service.halves.functions if service.halves else []
    plans = service.halves.plan.entries if service.halves else []
    return {
        "schema": SCHEMA,
        "service": service.interface.name,
        "findings": [as_json(finding, name) for finding in service.findings],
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
        **accesses(service, name),
    }


def accesses(service: Service, name: FileNamer) -> Json:
    """How many are proved, and each guard and waiver."""
    analysis, functions = service.analysis, service.program.function_by_id
    return {
        "accesses": {
            "proved": analysis.proved,
            "guarded": len(analysis.guards),
            "waived": len({note.location for note in analysis.unproved}),
        },
        "guards": [
            {
                **where(guard.location, name),
                "function": functions[guard.functions[0]].name,
                "text": guard.text,
            }
            for guard in analysis.guards
        ],
        "waivers": [
            {
                **where(waiver.stretches[0].begin, name),
                "function": functions[waiver.function].name,
                "why": waiver.why,
            }
            for waiver in service.interface.bounds_ok
        ],
    }


def of_check(evidence: Evidence, name: FileNamer) -> Json:
    return {
        "check": evidence.check,
        "build": evidence.build,
        "findings": [as_json(each, name) | {"notes": each.notes} for each in evidence.findings],
        "failures": evidence.failures,
        "gaps": evidence.gaps,
        "notes": evidence.notes,
        "calls": evidence.calls,
        "coverage": msgspec.to_builtins(evidence.coverage),
        "verdict": evidence.verdict,
    }


def route(plan: EntryPlan, names: Mapping[str, str]) -> str:
    """Where an entry runs, in a phrase."""
    calls = sum(part.side == "ta" for part in plan.parts)
    sides = " -> ".join(part.side for part in plan.parts)
    text = f"{sides}, {counted(calls, 'call') if calls else 'no call'} into the TA"
    if cached := dict.fromkeys(
        names.get(h.function, h.function or "a statement") for h in plan.hoists
    ):
        text += f"; caches {', '.join(cached)}"
    return text


def where(location: Location | None, name: FileNamer) -> Json:
    if location is None or not location.file:
        return {"file": "", "line": 0}
    return {"file": name(location.file), "line": location.line}


def as_json(finding: Diagnostic, name: FileNamer) -> Json:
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
