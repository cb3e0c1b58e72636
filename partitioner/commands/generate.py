"""Write the TA, the host library and the report of a service."""

import argparse

from partitioner.commands import _options as options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_service_arguments(parser)
    options.add_generate_options(parser)


def run(args: argparse.Namespace) -> int:
    from partitioner.base.wording import shown
    from partitioner.commands._service import generate_from

    if not (made := generate_from(args)):
        return 1
    folder = made[0]
    print(f"Generated {shown(folder)}: ta/, host/ and report.html")
    return 0
