"""Count a service's instructions by entry and function, on an emulator.

It runs the TA as `build` compiles it, or with --target as bare-metal code for another processor.
If the spec's first back end does not compile for that, it takes the one named `portable`.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from partitioner.base.errors import UsageError
from partitioner.commands import _options as options
from partitioner.commands.ct import COMPILERS, LEVELS
from partitioner.model.target import TARGETS

if TYPE_CHECKING:
    from partitioner.ct.compilers import Cell
    from partitioner.ct.subject import Subject
    from partitioner.emulator.image import Image
    from partitioner.model.interface import Side

MOST_RUNS = 1000
PORTABLE = "portable"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_service_arguments(parser)
    parser.add_argument(
        "--entry", metavar="NAME", action="append", default=[], help="default: every entry"
    )
    parser.add_argument("--cold", action="store_true", help="count first uses, which fill caches")
    parser.add_argument("--host", action="store_true", help="count what runs in the host too")
    parser.add_argument("--target", choices=TARGETS, help="build for bare metal")
    parser.add_argument("--compiler", choices=COMPILERS, help="for bare metal (default: gcc)")
    parser.add_argument("--level", choices=LEVELS, help="for bare metal (default: O2)")
    parser.add_argument(
        "--sample", metavar="N", type=int, default=0, help="look at one instruction in every N"
    )
    parser.add_argument(
        "--runs", metavar="N", type=int, default=1, help="add up N runs, each with other keys"
    )
    parser.add_argument(
        "--ram", metavar="BYTES", type=int, help="for bare metal: fail if it needs more RAM"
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


class _Unbuildable(UsageError):
    """The chosen back end is for another processor."""


def run(args: argparse.Namespace) -> int:
    try:
        return _profile(args, args.backend)
    except _Unbuildable:
        if args.backend or not _may_fall_back(args):
            raise
    print(
        f"note: the first back end does not compile here, so `{PORTABLE}` is used", file=sys.stderr
    )
    return _profile(args, PORTABLE)


def _profile(args: argparse.Namespace, backend: str | None) -> int:
    from partitioner import pipeline
    from partitioner.base.wording import suggestion
    from partitioner.ct.compilers import Cell
    from partitioner.profile import flame, report, session

    bare = bool(args.target or args.compiler or args.level)
    _check_options(args, bare)
    declared = pipeline.declare(
        args.service,
        args.spec,
        backend=backend,
        includes=args.includes,
        defines=args.defines,
        ta_target=args.ta_target,
        host_target=args.host_target,
    )
    interface = declared.interface
    names = [entry.name for entry in interface.entries]
    for name in args.entry:
        if name not in names:
            raise UsageError(f"there is no entry `{name}`; {suggestion(name, names)}".rstrip("; "))
    cell = Cell(
        args.target or declared.program.target.name, args.compiler or "gcc", args.level or "O2"
    )
    settings = session.Settings(
        args.entry or names, args.cold, args.sample, not args.symbols, args.runs
    )
    with pipeline.in_scratch(pipeline.analyse(declared, whole=args.whole)) as built:
        images = _images(built, cell if bare else None, args.host)
        profile = session.profile(interface, built.generated, images, settings)

    title = f"{interface.name}, {cell if bare else 'built TA'}"
    if args.format == "json":
        print(json.dumps(report.as_json(title, profile, bare), indent=2))
    elif args.format == "folded":
        print(report.folded(profile), end="")
    else:
        print(report.table(title, profile, args.top, bare), end="")
    if args.flame:
        graph = flame.draw(title, report.unit(profile), report.stacks(profile))
        args.flame.write_text(graph, encoding="utf-8")
    for name, why in profile.missing.items():
        print(f"warning: `{name}` was not profiled: {why}", file=sys.stderr)
    if args.ram is not None and profile.ram.total > args.ram:
        needed = report.describe_ram(profile.ram)
        print(f"error: --ram allows {args.ram:,} bytes, and it needs {needed}", file=sys.stderr)
        return 1
    # An entry that did not run may need more RAM than those that did.
    needs_all = args.entry or args.ram is not None
    return int(not profile.entries or bool(needs_all and profile.missing))


def _check_options(args: argparse.Namespace, bare: bool) -> None:
    if not 0 <= args.sample < 2**32 or args.top < 1:
        raise UsageError("--sample must be between 1 and 2^32 - 1, and --top at least 1")
    if not 1 <= args.runs <= MOST_RUNS:
        raise UsageError(f"--runs must be between 1 and {MOST_RUNS:,}")
    if args.ram is not None and (args.ram < 1 or not bare):
        raise UsageError("--ram takes a positive number of bytes, and needs --target")
    if args.flame and (args.flame.is_dir() or not args.flame.parent.is_dir()):
        raise UsageError(f"{args.flame} cannot be written: name a file in a folder that exists")


def _may_fall_back(args: argparse.Namespace) -> bool:
    from partitioner.spec import loader

    try:
        return not loader.load(args.spec or args.service, PORTABLE).clauses("use")
    except UsageError:  # it has no such back end
        return False


def _images(built: "Subject", cell: "Cell | None", with_host: bool) -> "dict[Side, Image]":
    from partitioner.emulator.image import Image

    try:
        images: dict[Side, Image] = {"ta": built.rebuilt(cell) if cell else Image(built.built())}
    except UsageError as error:
        if not cell or not (backend := built.service.interface.backend):
            raise
        problem = f"the back end `{backend}` cannot be built for {cell}; --backend chooses another"
        raise _Unbuildable(f"{problem}\n\n{error}") from None
    try:
        if with_host and (host := built.host(cell)):
            images["host"] = host
    except UsageError as error:
        why = f"they cannot be built without Linux: {error}"
        print(f"warning: the host's parts are left out, as {why}", file=sys.stderr)
    return images
