"""Check a service's TA with Frama-C: its interface, its secrecy and its safety.

It checks the back end named `proof`, or else `portable`, unless --backend names another.
"""

import argparse
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from partitioner.base.errors import UsageError
from partitioner.base.files import write
from partitioner.commands import _options as options

CHECKS = ("interface", "secrecy", "safety")
DEFAULT_BACKENDS = ("proof", "portable")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_service_arguments(parser)
    parser.add_argument("--format", choices=["text", "json"], default="text", help="default: text")
    parser.add_argument(
        "--build-dir", metavar="DIR", type=Path,
        help="the folder for proofs.json and the report (default: build and build/<service>)",
    )  # fmt: skip
    parser.add_argument(
        "--skip", choices=CHECKS, action="append", default=[],
        help="leave a check out; the evidence says so",
    )  # fmt: skip
    parser.add_argument(
        "--unroll", metavar="FUNCTION", type=_c_name, action="append", default=[],
        help="have Eva follow this function's loops turn by turn",
    )  # fmt: skip
    parser.add_argument(
        "--keep", metavar="DIR", type=Path, help="leave the ACSL and the logs in this new folder"
    )


def _c_name(text: str) -> str:
    if not re.fullmatch(r"[^\W\d]\w*", text):
        raise argparse.ArgumentTypeError("expected the name of a C function")
    return text


def _default_backend(args: argparse.Namespace) -> str | None:
    from partitioner.spec import loader

    path = args.spec or args.service
    if path.suffix != loader.SUFFIX or not path.is_file():
        return None
    for name in DEFAULT_BACKENDS:
        # It may have none; any other fault is reported when it is loaded again.
        with suppress(UsageError):
            return loader.load(path, name, args.ta_target).backend
    return None


def _make_folder(path: Path, *, exist_ok: bool) -> None:
    try:
        path.mkdir(parents=True, exist_ok=exist_ok)
    except OSError as error:
        raise UsageError(f"cannot make the folder {path}: {error.strerror}") from None


def run(args: argparse.Namespace) -> int:
    from partitioner import pipeline, report
    from partitioner.base import diagnostics
    from partitioner.commands._service import default_build_folder, load_from
    from partitioner.prove import checks, frama, results

    if set(args.skip) == set(CHECKS):
        raise UsageError("--skip leaves nothing to check")
    if args.keep and args.keep.exists():
        raise UsageError(f"{args.keep} exists: --keep needs a new folder")
    frama.require_tools()
    args.backend = args.backend or _default_backend(args)
    service = load_from(args)
    if service.findings:
        print(diagnostics.render(service.warnings + service.findings), end="", file=sys.stderr)
        print(f"{diagnostics.tally(service.findings)}; nothing was proved", file=sys.stderr)
        return 1
    folder = args.build_dir or default_build_folder(service.interface.name)
    _make_folder(folder, exist_ok=True)
    if args.keep:
        _make_folder(args.keep, exist_ok=False)
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        files = pipeline.emit(service)
        generated = pipeline.write(service, files, Path(scratch, "generated"))
        space = frama.Workspace(generated, args.keep or Path(scratch))
        found = checks.run(space, service, skipped=args.skip, unrolled=args.unroll)
    report.add(files["report.json"], folder, [results.as_evidence(found)], "prove")
    write((args.build_dir or folder.parent) / "proofs.json", results.as_json(found).encode())
    print(results.as_json(found) if args.format == "json" else results.as_text(found), end="")
    return 0 if found.passed else 1
