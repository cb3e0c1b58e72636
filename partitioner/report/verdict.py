"""Each check as passed, failed or not run, and the one verdict that they give."""

from collections import defaultdict
from pathlib import PurePosixPath

from partitioner.model.evidence import GATE
from partitioner.report.summary import Json

TITLES = {
    "analysis": "Flows and timing of the source, for all inputs",
    "recheck": "The same of the generated TA, with all shared memory untrusted",
    "trace": "The compiled TA, run with different secrets",
    "compare": "The compiled halves, run beside their source",
    "static": "Timing of the optimised IR, for all inputs",
    "proofs": "Frama-C, on the generated TA",
}
_NEEDED = ("analysis", *GATE)


def judge(facts: Json) -> Json:
    """The report's `verdict`, from its findings and its `checks`."""
    rows = [
        _row("analysis", "failed" if facts["findings"] else "passed", "source", facts["backend"])
    ]
    for name in list(TITLES)[1:]:
        ran = [check for check in facts["checks"] if check["check"] == name]
        rows += [_row_of(check, facts) for check in ran]
        # Only the checks of this very binary count for the gate.
        if not any(name not in GATE or check["by"] == "build" for check in ran):
            rows.append(_row(name, "not run"))
    if any(row["status"] == "failed" for row in rows):
        result = "failed"
    else:
        open_ = (row["status"] != "passed" for row in rows if row["needed"])
        result = "incomplete" if any(open_) else "passed"
    return {"result": result, "checks": rows}


def is_stale(check: Json, facts: Json) -> bool:
    """Whether a check ran on other code. Another back end may have files that this lacks."""
    if any(
        check.get(key) != facts[key] for key in ("generator", "whole", "ta_target", "host_target")
    ):
        return True
    if check["backend"] == facts["backend"]:
        return any(check[key] != facts[key] for key in ("sources", "macros"))
    known = defaultdict(set)
    for source in facts["sources"]:
        known[PurePosixPath(source["file"]).name].add(source["sha256"])
    theirs = (
        (known[PurePosixPath(each["file"]).name], each["sha256"]) for each in check["sources"]
    )
    same = [digest in ours for ours, digest in theirs if ours]
    return not (same and all(same))


def _row_of(check: Json, facts: Json) -> Json:
    if is_stale(check, facts):
        status = "stale"
    elif check["findings"] or check["failures"]:
        status = "failed"
    else:
        status = "incomplete" if check["gaps"] else "passed"
    row = _row(check["check"], status, check["build"], check["backend"])
    covered = [f"{check['calls']:,} calls"] if check["calls"] else []
    if (run := check["coverage"]) and run["instructions"]:
        covered.append(f"{run['executed']:,} of {run['instructions']:,} instructions on secrets")
    covered += check["gaps"]
    return row | {"coverage": "; ".join(covered), "needed": check["by"] == "build"}


def _row(name: str, status: str, build: str = "", backend: str | None = None) -> Json:
    return {
        "check": name,
        "title": TITLES[name],
        "status": status,
        "build": build,
        "backend": backend,
        "coverage": "",
        "needed": name in _NEEDED,
    }
