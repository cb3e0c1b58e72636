"""Renders the report, and adds to it what later steps find out."""

import functools
import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import jinja2
import msgspec
from markupsafe import Markup

from partitioner import templating
from partitioner.errors import UsageError
from partitioner.report import graph, labels, listing, sarif
from partitioner.report.facts import Facts
from partitioner.report.summary import SCHEMA, FileNamer, Json
from partitioner.service import Service


class Proof(msgspec.Struct, kw_only=True):
    """One claim about the generated code, and how far it was shown."""

    claim: str
    status: Literal["proved", "analysed", "tested", "assumed", "failed"]
    method: str
    detail: str = ""


class Binary(msgspec.Struct, kw_only=True):
    """What only a build of the TA can measure, in bytes."""

    code: int  # with constants
    data: int
    stack: int


def files(service: Service, emitted: Mapping[str, str]) -> dict[str, str]:
    """The report's files, given the others of the output."""
    halves = service.halves
    assert halves is not None
    name = _file_namer(service)
    facts = Facts(service, halves, emitted, name).collect()
    listings = {name(file): lines for file, lines in listing.listings(service, halves).items()}
    page = _templates().get_template("report.html.j2")
    return {
        "report.json": _json(facts),
        "report.sarif": _json(sarif.convert(facts)),
        "report.html": page.render(
            r=facts,
            graph=graph.lay_out(service, halves),
            node_height=graph.NODE_HEIGHT,
            listings=listings,
            anchors={file: f"f{index}" for index, file in enumerate(listings)},
            name=name,
        ),
    }


def amend(
    source: Path,
    target: Path,
    *,
    proofs: Sequence[Proof] | None = None,
    binary: Binary | None = None,
) -> None:
    """Copy the report in the folder `source` to `target`, with these sections filled in."""
    facts = json.loads((source / "report.json").read_bytes())
    if facts.get("schema") != SCHEMA:
        raise UsageError(f"another version of partitioner made {source}: generate it again")
    html = (source / "report.html").read_text(encoding="utf-8")
    for section, value in (("proofs", proofs), ("binary", binary)):
        if value is not None:
            facts[section] = msgspec.to_builtins(value)
            text = _templates().get_template(f"{section}.html.j2").render(r=facts)
            before, _, after = re.split(f"<!-- /?{section} -->\n", html)
            html = f"{before}<!-- {section} -->\n{text}<!-- /{section} -->\n{after}"
    target.mkdir(parents=True, exist_ok=True)
    for name, text in (("report.json", _json(facts)), ("report.html", html)):
        staged = target / f".{name}.{os.getpid()}"
        staged.write_text(text, encoding="utf-8")
        staged.replace(target / name)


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
    environment = templating.environment(__file__, html=True)
    environment.filters |= {"n": "{:,}".format, "colour": labels.colour, "code": _with_code}
    return environment
