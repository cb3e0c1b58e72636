"""`partitioner --annotate`: analyses a service, and prints its findings and placement."""

import argparse
import json
import os
import textwrap
from collections.abc import Iterable, Mapping

from partitioner import pipeline
from partitioner.base import diagnostics
from partitioner.base.wording import printable
from partitioner.commands._service import load_from
from partitioner.model.halves import Halves
from partitioner.report import sarif
from partitioner.report.summary import Json, accesses, route, summarise

_WIDTH = 100


def run(args: argparse.Namespace) -> int:
    service = load_from(args)
    pipeline.add_obstacles(service)
    if args.format == "text":
        print(diagnostics.render(service.warnings + service.findings), end="")
        if service.halves:
            print(
                *_placement(service.halves, service.program.written_names),
                *_accesses(accesses(service, os.path.relpath)),
                "",
                sep="\n",
            )
        print(f"{service.interface.name}: {diagnostics.tally(service.findings)}")
    elif args.format == "json":
        print(json.dumps(summarise(service, os.path.relpath), indent=2))
    else:
        found = service.findings + service.warnings
        print(json.dumps(sarif.convert(found, os.path.relpath), indent=2))
    return 1 if service.findings else 0


def _placement(halves: Halves, names: Mapping[str, str]) -> list[str]:
    width = max((len(plan.name) for plan in halves.plan.entries), default=0)
    lines = ["Entries"]
    lines += [
        printable(f"  {plan.name:<{width}}  {route(plan, names)}") for plan in halves.plan.entries
    ]
    lines.append("Functions")
    for side in ("ta", "both", "host", "unused"):
        lines += _wrapped(
            side, (names.get(f.name, f.name) for f in halves.functions if f.side == side)
        )
    return lines


def _accesses(said: Json) -> list[str]:
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in said["accesses"].items())
    lines = [
        f"  {title:<6}  {each['file']}:{each['line']}, in {each['function']}: {each[detail]}"
        for title, detail in (("guard", "text"), ("waiver", "why"))
        for each in said[f"{title}s"]
    ]
    return ["Accesses", f"  {counts}", *map(printable, lines)]


def _wrapped(title: str, names: Iterable[str]) -> list[str]:
    head = f"  {title:<6}  "
    return textwrap.wrap(
        printable(", ".join(sorted(set(names)))),
        _WIDTH,
        initial_indent=head,
        subsequent_indent=" " * len(head),
        break_long_words=False,
    )
