"""Say why a function or a value is where it is."""

import argparse

from partitioner.commands import _options as options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_service_arguments(parser)
    parser.add_argument(
        "name",
        metavar="NAME",
        help="a function, entry, global or kind, or a variable or field of one, as owner.name",
    )


def run(args: argparse.Namespace) -> int:
    from partitioner.base.wording import printable
    from partitioner.commands._service import load_from
    from partitioner.report.explain import explain

    print(*map(printable, explain(load_from(args), args.name)), sep="\n")
    return 0
