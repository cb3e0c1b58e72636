"""Findings as SARIF 2.1.0, which editors and code-scanning services read."""

from urllib.parse import quote

from partitioner.diagnostics import RULES
from partitioner.report.summary import Json

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_WARNING_RULE = "warning"


def convert(summary: Json) -> Json:
    rules = [*RULES.items(), (_WARNING_RULE, "Something that is allowed, but often a mistake.")]
    results = [_result(finding, finding["rule"], "error") for finding in summary["findings"]]
    results += [_result(warning, _WARNING_RULE, "warning") for warning in summary["warnings"]]
    driver = {
        "name": "partitioner",
        "rules": [{"id": rule, "shortDescription": {"text": text}} for rule, text in rules],
    }
    return {
        "$schema": _SCHEMA,
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }


def _result(item: Json, rule: str, level: str) -> Json:
    text = item["message"] + (f"\nhelp: {item['fix']}" if item["fix"] else "")
    result: Json = {"ruleId": rule, "level": level, "message": {"text": text}}
    if item["file"]:
        result["locations"] = [_location(item)]
    if steps := [step for step in item.get("trace", []) if step["file"]]:
        flow = [{"location": {**_location(s), "message": {"text": s["note"]}}} for s in steps]
        result["codeFlows"] = [{"threadFlows": [{"locations": flow}]}]
    return result


def _location(item: Json) -> Json:
    physical: Json = {"artifactLocation": {"uri": quote(item["file"], errors="surrogateescape")}}
    if item["line"]:
        physical["region"] = {"startLine": item["line"]}
        if item.get("column"):
            physical["region"]["startColumn"] = item["column"]
    return {"physicalLocation": physical}
