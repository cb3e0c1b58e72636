"""Write the TA, the host library and the report of a service."""

import argparse

from partitioner import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_service_arguments(parser)
    options.add_generate_options(parser)


def run(args: argparse.Namespace) -> int:
    from partitioner import pipeline
    from partitioner.excerpt import shown

    folder = pipeline.generate_from(args)
    if folder is None:
        return 1
    print(f"Generated {shown(folder)}: ta/, host/ and report.html")
    return 0
