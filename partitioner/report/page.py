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

from partitioner.base import templates
from partitioner.base.errors import UsageError
from partitioner.base.files import write
from partitioner.base.wording import shown
from partitioner.model.evidence import Binary, Evidence
from partitioner.model.service import Generated, Service
from partitioner.report import graph, listing, sarif
from partitioner.report.facts import Facts
from partitioner.report.summary import SCHEMA, FileNamer, Json, of_check


def files(service: Service, generated: Generated) -> dict[str, str]:
    """The report's files, given the others of the output."""
    assert service.halves is not None
    name = _file_namer(service)
    facts = Facts(service, service.halves, generated, name).collect()
    diagnostics = sarif.convert(service.findings + service.warnings, name)
    return {**_rendered(facts), "report.sarif": _json(diagnostics)}


def update(
    source: Path, target: Path, evidence: Sequence[Evidence] = (), binary: Binary | None = None
) -> None:
    """Write to the folder `target` the report in `source`, with what has been found since."""
    facts = json.loads((source / "report.json").read_bytes())
    if facts.get("schema") != SCHEMA or "checks" not in facts:
        raise UsageError(f"another version of partitioner made {source}: generate it again")
    for each in evidence:
        others = [
            c for c in facts["checks"] if (c["check"], c["build"]) != (each.check, each.build)
        ]
        facts["checks"] = [*others, of_check(each, shown)]
        if each.check == "proofs":
            facts["proofs"] = msgspec.to_builtins(each.claims)
    if binary:
        facts["binary"] = msgspec.to_builtins(binary)
    target.mkdir(parents=True, exist_ok=True)
    for name, text in _rendered(facts).items():
        write(target / name, text.encode())


def _rendered(facts: Json) -> dict[str, str]:
    page = (
        _templates()
        .get_template("report.html.j2")
        .render(
            r=facts,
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
    included = {Path(i.file) for unit in service.program.units for i in unit.inclusions}
    root = Path(
        os.path.commonpath([Path(source.path).parent for source in service.program.sources])
    )

    @functools.cache
    def name(file: str) -> str:
        path = Path(file)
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
