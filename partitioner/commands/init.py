"""Write a starter spec from a library's header."""

import argparse
import sys
from pathlib import Path

from partitioner.base.errors import UsageError
from partitioner.commands import _options as options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("header", metavar="HEADER", type=Path, help="the library's public header")
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path,
        help="the spec to write, which names the service; - prints it (default: <header>.split)",
    )  # fmt: skip
    parser.add_argument(
        "--sources", metavar="DIR", type=Path, action="append", default=[],
        help="a folder of the library's C files (default: the header's, or src/ near it)",
    )  # fmt: skip
    parser.add_argument(
        "--entry", dest="entries", metavar="FUNCTION", action="append", default=[],
        help="offer this one, and find the sources that it needs at any depth (default: all)",
    )  # fmt: skip
    options.add_preprocessor_options(parser)
    options.add_target_options(parser)


def run(args: argparse.Namespace) -> int:
    from partitioner.base.diagnostics import warning
    from partitioner.base.wording import counted
    from partitioner.spec import loader
    from partitioner.spec.starter import library, writer
    from partitioner.spec.syntax import UNDECIDED

    if not args.header.is_file():
        raise UsageError(f"{args.header}: no such header")
    header = args.header.resolve()
    printed = args.output == Path("-")
    name = loader.implied(header if printed else args.output or header).name
    path = Path(name + loader.SUFFIX) if printed or args.output is None else args.output
    if path.suffix != loader.SUFFIX:
        raise UsageError(f"the name of a spec ends in {loader.SUFFIX}, and {path} does not")
    if path.exists() and not printed:
        raise UsageError(f"{path} exists already", "choose another name with -o")

    found = library.read(
        header, args.sources, args.includes, args.defines, args.ta_target, args.entries
    )
    if not found.functions(header):
        raise UsageError(f"{args.header} declares no function")
    if found.trouble:
        print(warning("the sources cannot be read yet, so only the header was:"), file=sys.stderr)
        print(found.trouble, file=sys.stderr)
    targets = {"ta": args.ta_target, "host": args.host_target}
    text = writer.write(name, header, found, args.defines, path.resolve().parent, targets)
    if printed:
        print(text, end="")
        return 0
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    left = writer.choices(text)
    first = f"make the {counted(left, 'choice')} marked {UNDECIDED}, then " if left else ""
    print(f"Wrote {path}: {first}run `partitioner --annotate {path}`")
    return 0
