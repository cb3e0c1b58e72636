"""Fuzz a service's TA with sequences of commands, in the simulator.

Exit status 1 means that an input broke the TA; it is saved for --replay.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from partitioner.base.errors import UsageError
from partitioner.commands import _options as options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_build_arguments(parser)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--seconds", metavar="N", type=int, default=60, help="default: 60")
    length.add_argument("--runs", metavar="N", type=int, help="stop after N inputs instead")
    length.add_argument("--replay", metavar="FILE", type=Path, help="run one saved input")
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="default: a random one")


def run(args: argparse.Namespace) -> int:
    from partitioner.commands import _generated
    from partitioner.simulator import build as simulator
    from partitioner.simulator import fuzz, twins

    if args.seconds < 1 or (args.runs is not None and args.runs < 1):
        raise UsageError("--seconds and --runs must be at least 1")
    if args.replay and not args.replay.is_file():
        raise UsageError(f"{args.replay} is not a file")
    if not (subject := _generated.prepare(args)):
        return 1
    folder, stand_ins = subject.build_folder, twins.of(subject.service)
    simulated = simulator.build(subject.generated, folder, twins=stand_ins, fuzzing=True)
    examples = subject.service.interface.examples if subject.service else []
    fuzzer = fuzz.build_fuzzer(simulated, examples)
    corpus = fuzz.seed_corpus(simulated.service, folder / "fuzz/corpus", examples)
    limit = f"-runs={args.runs}" if args.runs else f"-max_total_time={args.seconds}"
    inputs = [str(args.replay.absolute())] if args.replay else [limit, str(corpus.absolute())]
    flags = [*fuzz.OPTIONS, f"-seed={args.seed}", f"-artifact_prefix={corpus.parent}/"]
    environment = {k: v for k, v in os.environ.items() if k != "PARTITIONER_STORAGE"}
    if subprocess.run([fuzzer, *flags, *inputs], env=environment).returncode:
        print("the TA broke: pass the input named above to --replay", file=sys.stderr)
        return 1
    return 0
