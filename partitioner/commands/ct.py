"""Check that a service runs in constant time, on its optimised IR and its machine code.

By default it checks the TA as `build` compiles it. --matrix, --target, --compiler and --level
check other builds instead; those that are not given range over all their values.
"""

import argparse
import itertools
import json
import sys
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from partitioner.base.errors import UsageError
from partitioner.commands import _options as options
from partitioner.model.target import TARGETS

if TYPE_CHECKING:
    from partitioner.ct.compilers import Cell
    from partitioner.model.evidence import Evidence
    from partitioner.model.service import Service

COMPILERS = ("gcc", "clang")
LEVELS = ("O0", "O1", "O2", "O3", "Os", "Oz")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_service_arguments(parser)
    options.add_format(parser)
    parser.add_argument("--only", choices=["static", "trace"], help="make one of the two checks")
    parser.add_argument("--matrix", action="store_true", help="check every build")
    for name, values in (("target", TARGETS), ("compiler", COMPILERS), ("level", LEVELS)):
        parser.add_argument(
            f"--{name}", type=_some_of(values), action="extend", metavar="LIST",
            help=f"some of {','.join(values)}",
        )  # fmt: skip
    parser.add_argument(
        "--elf", type=Path, metavar="FILE", help="trace this unstripped build of the TA"
    )
    parser.add_argument(
        "--quick", action="store_true", help="trace fewer inputs and secrets in a matrix"
    )
    parser.add_argument("--all-inputs", action="store_true", help="ignore `trace_once` in the spec")
    options.add_build_folder(parser, "the folder of the report that gets the results")


def _some_of(values: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        if not set(text.split(",")) <= set(values):
            raise argparse.ArgumentTypeError(f"expected some of {','.join(values)}")
        return text.split(",")

    return parse


def run(args: argparse.Namespace) -> int:
    from partitioner.commands._service import load_from
    from partitioner.report import timing

    cells = _cells(args)
    if args.elf and (cells or args.only == "static"):
        raise UsageError("--elf names the one build to trace, so it takes no matrix")
    if args.elf and not args.elf.is_file():
        raise UsageError(f"{args.elf}: no such file")
    service = load_from(args)
    if args.only == "static" and cells and not _static_levels(service, cells):
        target = service.program.target.name
        raise UsageError(
            f"the static check is of Clang's IR for {target}, and no such build is named"
        )
    results: list[Evidence] = []
    for result in _check(service, cells, args):
        if args.format == "text":
            print(*([] if results else [timing.HEADING]), timing.row(result), sep="\n", flush=True)
        results.append(result)
    if args.format == "text":
        details = timing.details(results, missed=not cells)
        print(f"\n{details}" if details else "", end="")
    else:
        name = service.interface.name
        made = timing.as_json(name, results) if args.format == "json" else timing.as_sarif(results)
        print(json.dumps(made, indent=2))
    _add_to_report(args, service, results)
    return int(any(result.verdict != "clean" for result in results))


def _add_to_report(args: argparse.Namespace, service: "Service", results: "list[Evidence]") -> None:
    from partitioner import pipeline, report
    from partitioner.base.diagnostics import warning
    from partitioner.commands._service import default_build_folder

    folder = args.build_dir or default_build_folder(service.interface.name)
    try:
        report.add(pipeline.emit(service, allow_unsound=True)["report.json"], folder, results, "ct")
    except (pipeline.Refused, UsageError, OSError) as error:
        print(
            warning(f"the results were not added to a report in {folder}: {error}"), file=sys.stderr
        )


def _cells(args: argparse.Namespace) -> "list[Cell]":
    from partitioner.ct.compilers import Cell

    if not (args.matrix or args.target or args.compiler or args.level):
        return []
    axes = args.target or TARGETS, args.compiler or COMPILERS, args.level or LEVELS
    return list(dict.fromkeys(itertools.starmap(Cell, itertools.product(*axes))))


def _static_levels(service: "Service", cells: "list[Cell]") -> list[str]:
    analysed = service.program.target.name, "clang"
    return [cell.level for cell in cells if (cell.target, cell.compiler) == analysed]


def _check(
    service: "Service", cells: "list[Cell]", args: argparse.Namespace
) -> "Iterator[Evidence]":
    from partitioner import pipeline
    from partitioner.ct import gate, static, trace

    if args.only != "trace":
        levels = _static_levels(service, cells)
        for level in levels if cells else [static.shipped_level(service.interface)]:
            yield static.check(service, level)
    if args.only == "static":
        return
    with pipeline.in_scratch(service) as ta:
        if not cells:
            yield gate.check_built(service, ta.generated, args.elf or ta.built(), args.all_inputs)
        for cell in cells:
            image = ta.rebuilt(cell, "-DSPLIT_MARK_WITH_NOP")
            yield trace.check(
                service, ta.generated, image, str(cell), not args.quick, args.all_inputs
            )
