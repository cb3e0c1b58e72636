"""Runs the checks before signing, and prints each result as it comes."""

import argparse
import sys
from typing import TYPE_CHECKING

from partitioner.model.evidence import GATE, Evidence

if TYPE_CHECKING:
    from partitioner.build.compile import Compiled
    from partitioner.model.service import Service


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--skip", choices=GATE, action="append", default=[],
        help="leave a check out; the report says so",
    )  # fmt: skip
    parser.add_argument(
        "--skip-trace-check", dest="skip", action="append_const", const="trace",
        help="the same as --skip trace",
    )  # fmt: skip


def run(args: argparse.Namespace, service: "Service", compiled: "Compiled") -> list[Evidence]:
    from partitioner import pipeline
    from partitioner.report import timing

    evidence = []
    for each in pipeline.check_before_signing(service, compiled, args.skip):
        print(timing.details([each]) + timing.one_line(each), file=sys.stderr, flush=True)
        evidence.append(each)
    return evidence


def describe_skips(args: argparse.Namespace) -> list[str]:
    return [f"`--skip {name}`: that check was not made" for name in GATE if name in args.skip]
