"""Diagnostics as SARIF 2.1.0, which editors and code-scanning services read."""

from collections.abc import Iterable
from urllib.parse import quote

from partitioner.base.diagnostics import Diagnostic, Step
from partitioner.model.analysis import RULES
from partitioner.report.summary import FileNamer, Json

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_WARNING_RULE = "warning"


def convert(diagnostics: Iterable[Diagnostic], name: FileNamer) -> Json:
    rules = [*RULES.items(), (_WARNING_RULE, "Something that is allowed, but often a mistake.")]
    driver = {
        "name": "partitioner",
        "rules": [{"id": rule, "shortDescription": {"text": text}} for rule, text in rules],
    }
    results = [_result(diagnostic, name) for diagnostic in diagnostics]
    return {
        "$schema": _SCHEMA,
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }


def _result(item: Diagnostic, name: FileNamer) -> Json:
    text = item.message + (f"\nhelp: {item.fix}" if item.fix else "")
    rule = item.rule or _WARNING_RULE
    result: Json = {"ruleId": rule, "level": item.level, "message": {"text": text}}
    if item.file:
        result["locations"] = [_location(item, name)]
    if steps := [step for step in item.trace if step.file]:
        flow = [{"location": {**_location(s, name), "message": {"text": s.note}}} for s in steps]
        result["codeFlows"] = [{"threadFlows": [{"locations": flow}]}]
    return result


def _location(item: Diagnostic | Step, name: FileNamer) -> Json:
    physical: Json = {"artifactLocation": {"uri": quote(name(item.file), errors="surrogateescape")}}
    if item.line:
        physical["region"] = {"startLine": item.line}
        if item.column:
            physical["region"]["startColumn"] = item.column
    return {"physicalLocation": physical}
