"""Writes the report. Its page is drawn from report.json alone, which later steps add to."""

import functools
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup

from partitioner.base import cache, templates
from partitioner.base.digest import digest
from partitioner.base.files import PACKAGE, held, write
from partitioner.base.wording import shown
from partitioner.model.evidence import Binary, Evidence
from partitioner.model.service import Generated, Service
from partitioner.report import graph, listing, provenance, sarif, verdict
from partitioner.report.facts import Facts
from partitioner.report.summary import SCHEMA, FileNamer, Json, of_check


def files(service: Service, generated: Generated) -> dict[str, str]:
    """The report's files, given the others of the output."""
    assert service.halves is not None
    name = _file_namer(service)
    facts = Facts(service, service.halves, generated, name).collect()
    diagnostics = sarif.convert(service.findings + service.warnings, name)
    return {**_rendered(facts), "report.sarif": _json(diagnostics)}


def of_build(
    generated: str, folder: Path, evidence: Sequence[Evidence], binary: Binary, edited: bool = False
) -> dict[str, str]:
    """The report of a new binary, with what `prove` and `ct` have left in `folder`.

    `generated` is the text of report.json. No earlier check holds for files that were `edited`.
    """
    facts = json.loads(generated) | {"generator": "edited" if edited else _generator()}
    kept = [check for check in _read(folder).get("checks", []) if check["by"] != "build"]
    facts["checks"] = [*(_check(each, "build", facts) for each in evidence), *kept]
    facts["binary"] = msgspec.to_builtins(binary)
    return _rendered(facts)


def add(generated: str, folder: Path, evidence: Sequence[Evidence], by: str) -> None:
    """Add the evidence of the command `by` to the report in `folder`, or start one."""
    folder.mkdir(parents=True, exist_ok=True)
    with held(folder):
        current, old = json.loads(generated) | {"generator": _generator()}, _read(folder)
        # The report of a binary stays one of that binary, whatever the sources are now.
        facts = old if old.get("binary") else current
        checks = [*old.get("checks", []), *(_check(each, by, current) for each in evidence)]
        latest = {(c["by"], c["check"], c["build"], c["backend"]): c for c in checks}
        save(_rendered(facts | {"checks": list(latest.values())}), folder)


def save(files: dict[str, str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        write(folder / name, text.encode())


def _read(folder: Path) -> Json:
    """Nothing is taken over from a report that is missing, damaged or of another version."""
    try:
        facts: Json = msgspec.json.decode((folder / "report.json").read_bytes(), type=dict)
    except (FileNotFoundError, msgspec.DecodeError):
        return {}
    return facts if facts.get("schema") == SCHEMA and "verdict" in facts else {}


def _generator() -> str:
    """Another version of these packages may give other code for the same sources."""
    return digest(*(PACKAGE / name for name in ("placement", "rewrite", "glue", "optee")))


def _check(evidence: Evidence, by: str, facts: Json) -> Json:
    keys = ("generator", "backend", "ta_target", "host_target", "whole", "macros", "sources")
    subject = {key: facts[key] for key in keys}
    claims = msgspec.to_builtins(evidence.claims)
    return {**of_check(evidence, shown), "claims": claims, "by": by, **subject}


def _rendered(facts: Json) -> dict[str, str]:
    current = [check for check in facts["checks"] if not verdict.is_stale(check, facts)]
    proofs = [claim for check in current for claim in check["claims"]]
    facts = facts | {"verdict": verdict.judge(facts), "proofs": proofs}
    page = (
        _templates()
        .get_template("report.html.j2")
        .render(
            r=facts,
            current=current,
            graph=graph.lay_out(facts["graph"]),
            node_height=graph.NODE_HEIGHT,
            anchors={each["file"]: f"f{index}" for index, each in enumerate(facts["source"])},
        )
    )
    return {"report.json": _json(facts), "report.html": page}


def _json(data: Json) -> str:
    return json.dumps(data, indent=1) + "\n"


def _file_namer(service: Service) -> FileNamer:
    """Names that are the same on every machine: relative to the folder of all the sources."""
    included = set(map(Path, provenance.files_of(service)))
    # An adapter stands in the place of the source that it is read after.
    sources = (
        Path(each.flags[-1] if Path(each.path).is_relative_to(cache.of_adapters()) else each.path)
        for each in service.program.sources
    )
    root = Path(os.path.commonpath([source.parent for source in sources]))

    @functools.cache
    def name(file: str) -> str:
        path = Path(file)
        if path.is_relative_to(cache.of_adapters()):
            return f"(from the spec) {path.name}"
        if path.is_relative_to(root):
            return str(path.relative_to(root))
        # Of any other file, as little as tells it apart.
        rivals = [other.parts for other in included if other != path]
        endings = (path.parts[-kept:] for kept in range(1, len(path.parts)))
        unique = (e for e in endings if all(rival[-len(e) :] != e for rival in rivals))
        return "/".join(next(unique, [path.name]))

    return name


def _with_code(text: str) -> Markup:
    """A diagnostic's `quoted names`, set as code."""
    return Markup(re.sub(r"`([^`]*)`", r"<code>\1</code>", str(Markup.escape(text))))


def _templates() -> jinja2.Environment:
    environment = templates.environment(Path(__file__).parent, html=True)
    environment.filters |= {
        "n": "{:,}".format,
        "highlighted": listing.highlighted,
        "code": _with_code,
    }
    return environment
