"""Command-line options that several commands share."""

import argparse
from pathlib import Path

from partitioner.model.target import DEPLOYED


def add_service_arguments(parser: argparse.ArgumentParser) -> None:
    """Add what `load_from` reads: the service, and how its sources are read."""
    parser.add_argument(
        "service", metavar="SERVICE", type=Path, help="a spec, or a C file or folder"
    )
    add_source_options(parser)


def add_source_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--spec", metavar="FILE", type=Path, help="the spec for a C file or folder")
    parser.add_argument("--backend", metavar="NAME", help="choose one of the spec's back ends")
    add_preprocessor_options(parser)
    add_target_options(parser)
    parser.add_argument(
        "--whole", action="store_true", help="put every entry in the TA, with no cut and no cache"
    )


def add_target_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ta-target", choices=DEPLOYED,
        help="default: the spec's, or that of your dev kit or compiler, or else aarch64",
    )  # fmt: skip
    parser.add_argument(
        "--host-target", choices=DEPLOYED,
        help="default: the spec's, or that of your compiler, or else the TA's",
    )  # fmt: skip


def add_preprocessor_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-I", dest="includes", metavar="DIR", type=Path, action="append", default=[],
        help="search DIR for headers",
    )  # fmt: skip
    parser.add_argument(
        "-D", dest="defines", metavar="NAME[=VALUE]", action="append", default=[],
        help="define a macro",
    )  # fmt: skip


def add_generate_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path,
        help="the folder to write (default: generated/<service>)",
    )  # fmt: skip
    parser.add_argument(
        "--allow-unsound",
        action="store_true",
        help="generate in spite of findings, for measurement; never overrides `unsupported`",
    )


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=["text", "json", "sarif"], default="text", help="default: text"
    )


def add_build_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "service", metavar="SERVICE", type=Path,
        help="a spec, a C file or folder, or a folder that `generate` wrote",
    )  # fmt: skip
    add_source_options(parser)
    add_generate_options(parser)
    add_build_folder(parser, "the folder for what is built")


def add_board(parser: argparse.ArgumentParser, purpose: str) -> None:
    from partitioner.board import kinds

    parser.add_argument(
        "--board", choices=kinds.KINDS, default=kinds.DEFAULT, help=f"the board {purpose}"
    )


def add_build_folder(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--build-dir", metavar="DIR", type=Path, help=f"{purpose} (default: build/<service>)"
    )
