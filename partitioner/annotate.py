"""`partitioner --annotate`: analyses a service, and prints its findings and placement."""

import argparse
import json
import os
import textwrap
from collections.abc import Iterable, Mapping

from partitioner import diagnostics, pipeline
from partitioner.diagnostics import counted
from partitioner.excerpt import printable
from partitioner.model.halves import EntryPlan, Halves
from partitioner.report import sarif
from partitioner.report.summary import summarise

_WIDTH = 100


def run(args: argparse.Namespace) -> int:
    service = pipeline.load_from(args)
    if args.format == "text":
        print(diagnostics.render(service.findings, service.warnings), end="")
        if service.halves:
            print(
                *_placement(service.halves, diagnostics.written_names(service.program)),
                "",
                sep="\n",
            )
        print(f"{service.interface.name}: {diagnostics.tally(service.findings)}")
    else:
        summary = summarise(service, os.path.relpath)
        print(json.dumps(summary if args.format == "json" else sarif.convert(summary), indent=2))
    return 1 if service.findings else 0


def _placement(halves: Halves, names: Mapping[str, str]) -> list[str]:
    width = max((len(plan.name) for plan in halves.plans), default=0)
    lines = ["Entries"]
    lines += [printable(f"  {plan.name:<{width}}  {route(plan, names)}") for plan in halves.plans]
    lines.append("Functions")
    for side in ("ta", "both", "host", "unused"):
        lines += _wrapped(
            side, (names.get(f.name, f.name) for f in halves.functions if f.side == side)
        )
    return lines


def route(plan: EntryPlan, names: Mapping[str, str]) -> str:
    """Where an entry runs, in a phrase."""
    calls = sum(part.side == "ta" for part in plan.parts)
    sides = " -> ".join(part.side for part in plan.parts)
    text = f"{sides}, {counted(calls, 'call') if calls else 'no call'} into the TA"
    if cached := dict.fromkeys(names.get(h.function, h.function or "a loop") for h in plan.hoists):
        text += f"; caches {', '.join(cached)}"
    return text


def _wrapped(title: str, names: Iterable[str]) -> list[str]:
    head = f"  {title:<6}  "
    return textwrap.wrap(
        printable(", ".join(sorted(set(names)))),
        _WIDTH,
        initial_indent=head,
        subsequent_indent=" " * len(head),
        break_long_words=False,
    )
