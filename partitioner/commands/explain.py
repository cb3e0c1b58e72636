"""Say why a function or a value is where it is."""

import argparse

from partitioner import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_service_arguments(parser)
    parser.add_argument(
        "name",
        metavar="NAME",
        help="a function, an entry, a global, a kind, function.variable or kind.field",
    )


def run(args: argparse.Namespace) -> int:
    from partitioner import pipeline
    from partitioner.excerpt import printable
    from partitioner.explain import explain

    print(*map(printable, explain(pipeline.load_from(args), args.name)), sep="\n")
    return 0
