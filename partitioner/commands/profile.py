"""Count a service's instructions by entry and function, on an emulator.

It runs the TA as `build` compiles it, or with --target as bare-metal code for another processor.
"""

import argparse
import json
import sys
from pathlib import Path

from partitioner import options
from partitioner.commands.ct import COMPILERS, LEVELS, TARGETS
from partitioner.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_service_arguments(parser)
    parser.add_argument(
        "--entry", metavar="NAME", action="append", default=[], help="default: every entry"
    )
    parser.add_argument("--cold", action="store_true", help="count first uses, which fill caches")
    parser.add_argument("--target", choices=TARGETS, help="build for bare metal")
    parser.add_argument("--compiler", choices=COMPILERS, help="for bare metal (default: gcc)")
    parser.add_argument("--level", choices=LEVELS, help="for bare metal (default: O2)")
    parser.add_argument(
        "--sample", metavar="N", type=int, default=0, help="look at one instruction in every N"
    )
    parser.add_argument(
        "--symbols", action="store_true", help="count inlined code with the function that holds it"
    )
    parser.add_argument(
        "--top", metavar="N", type=int, default=15, help="rows for each entry (default: 15)"
    )
    parser.add_argument("--flame", metavar="FILE", type=Path, help="write a flame graph, in SVG")
    parser.add_argument(
        "--format", choices=["text", "json", "folded"], default="text", help="default: text"
    )


def run(args: argparse.Namespace) -> int:
    from partitioner import pipeline
    from partitioner.ct import subject
    from partitioner.ct.compilers import Cell
    from partitioner.ct.image import Image
    from partitioner.excerpt import suggestion
    from partitioner.profile import flame, report, session

    if not 0 <= args.sample < 2**32 or args.top < 1:
        raise UsageError("--sample must be between 1 and 2^32 - 1, and --top at least 1")
    if args.flame and (args.flame.is_dir() or not args.flame.parent.is_dir()):
        raise UsageError(f"{args.flame} cannot be written: name a file in a folder that exists")
    service = pipeline.load_from(args)
    names = [entry.name for entry in service.interface.entries]
    for name in args.entry:
        if name not in names:
            raise UsageError(f"there is no entry `{name}`; {suggestion(name, names)}".rstrip("; "))
    bare = args.target or args.compiler or args.level
    cell = Cell(args.target or "aarch64", args.compiler or "gcc", args.level or "O2")
    settings = session.Settings(args.entry or names, args.cold, args.sample, not args.symbols)
    with subject.prepared(service) as ta:
        image = ta.rebuilt(cell) if bare else Image(ta.built())
        counts, missing = session.profile(service.interface, ta.generated, image, settings)

    title = f"{service.interface.name}, {cell if bare else 'built TA'}"
    unit = "samples" if args.sample else "instructions"
    if args.format == "json":
        print(json.dumps(report.as_json(title, args.sample, counts), indent=2))
    elif args.format == "folded":
        print(report.folded(counts), end="")
    else:
        print(report.table(title, unit, counts, args.top), end="")
    if args.flame:
        args.flame.write_text(flame.draw(title, unit, report.stacks(counts)), encoding="utf-8")
    for name, why in missing.items():
        print(f"warning: `{name}` was not profiled: {why}", file=sys.stderr)
    return int(not counts or bool(set(missing) & set(args.entry)))
