"""Loads and generates the service that a command's options name."""

import argparse
import sys
from pathlib import Path

from partitioner import pipeline
from partitioner.base import diagnostics, output
from partitioner.commands import _origin
from partitioner.model.service import Service


def load_from(args: argparse.Namespace) -> Service:
    """Load what the options of `add_service_arguments` name."""
    return pipeline.load(
        args.service,
        args.spec,
        backend=args.backend,
        includes=args.includes,
        defines=args.defines,
        ta_target=args.ta_target,
        host_target=args.host_target,
        whole=args.whole,
    )


def generate_from(args: argparse.Namespace) -> tuple[Path, Service, dict[str, str]] | None:
    """Generate as the options say, with diagnostics on standard error. None if it is refused."""
    if args.output:
        output.check_replaceable(args.output)  # before the slow part
    service = load_from(args)
    if (files := emit(service, allow_unsound=args.allow_unsound)) is None:
        return None
    folder = pipeline.write(service, files, args.output)
    _origin.remember(files, args)
    return folder, service, files


def emit(service: Service, *, allow_unsound: bool) -> dict[str, str] | None:
    print(diagnostics.render(service.warnings + service.findings), end="", file=sys.stderr)
    try:
        files = pipeline.emit(service, allow_unsound=allow_unsound)
    except pipeline.Refused as refusal:
        print(f"{diagnostics.tally(service.findings)}; {refusal}", file=sys.stderr)
        return None
    if service.findings:
        message = f"generated in spite of {diagnostics.tally(service.findings)}: never deploy this"
        print(diagnostics.warning(message), file=sys.stderr)
    return files


def default_build_folder(name: str) -> Path:
    return Path("build", name)
