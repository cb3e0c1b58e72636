"""Runs the stages in order: read, merge, analyse, place, and emit."""

import argparse
import atexit
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from partitioner import diagnostics, frontend, output
from partitioner.errors import UsageError
from partitioner.excerpt import Caution, shown, similar_file, with_excerpt
from partitioner.model.analysis import Analysis
from partitioner.model.interface import Interface
from partitioner.options import add_service_arguments
from partitioner.service import Declared, Service
from partitioner.spec import loader, sources
from partitioner.spec.merge import merge

__all__ = [
    "Declared", "Refused", "Service", "add_service_arguments", "analyse",
    "declare", "generate", "generate_from", "load", "load_from",
]  # fmt: skip

DEFAULT_OUTPUT = Path("generated")


class Refused(Exception):
    """The service has findings, so nothing was generated."""


def declare(
    path: Path,
    spec: Path | None = None,
    *,
    backend: str | None = None,
    includes: Sequence[Path] = (),
    defines: Sequence[str] = (),
) -> Declared:
    """Read a spec, or a C file or folder with or without one."""
    _check_exists(path)
    code: Path | None = path
    if path.suffix.lower() == loader.SUFFIX and not path.is_dir():
        if spec is not None:
            raise UsageError(f"{shown(path)} is a spec already, so --spec has no use")
        code, spec = None, path
    if spec is not None:
        _check_exists(spec)
    parsed = loader.load(spec, backend) if spec else loader.implied(path, backend)
    files = sources.collect(parsed, code, includes, defines)
    # Later stages read the bitcode, so it lives as long as the process.
    workdir = Path(tempfile.mkdtemp(prefix="partitioner-"))
    atexit.register(shutil.rmtree, workdir, ignore_errors=True)
    try:
        program = frontend.read(files, workdir)
    except UsageError as error:
        raise with_excerpt(error) from None
    interface, warnings = merge(program, parsed)
    program = frontend.with_secrets(program, interface.secrets)
    return Declared(parsed, program, interface, warnings)


def analyse(declared: Declared, *, whole: bool = False) -> Service:
    from partitioner import engine, placement

    program, interface = declared.program, declared.interface
    analysis = engine.analyse(program, interface)
    diagnostics.use_written_names(analysis.findings, program)
    try:
        halves = placement.split(program, interface, analysis, whole=whole)
    except UsageError:
        if not analysis.findings:
            raise
        halves = None
    warnings = declared.warnings + _public_kinds(interface, analysis)
    return Service(declared.spec, program, interface, warnings, analysis, halves, whole)


def load(
    path: Path,
    spec: Path | None = None,
    *,
    backend: str | None = None,
    includes: Sequence[Path] = (),
    defines: Sequence[str] = (),
    whole: bool = False,
) -> Service:
    declared = declare(path, spec, backend=backend, includes=includes, defines=defines)
    return analyse(declared, whole=whole)


def load_from(args: argparse.Namespace) -> Service:
    """Load what the options of `add_service_arguments` name."""
    return load(
        args.service,
        args.spec,
        backend=args.backend,
        includes=args.includes,
        defines=args.defines,
        whole=args.whole,
    )


def emit(service: Service, *, allow_unsound: bool = False) -> dict[str, str]:
    """Every file of the output, by its relative path."""
    from partitioner import glue, report

    findings, halves = service.findings, service.halves
    if findings and not allow_unsound:
        raise Refused("nothing was generated")
    if halves is None or not halves.buildable or any(f.rule == "unsupported" for f in findings):
        raise Refused("nothing was generated: --allow-unsound does not override `unsupported`")
    files = glue.emit(
        service.program, service.interface, service.analysis, halves, unsound=bool(findings)
    )
    return files | report.files(service, files)


def generate(service: Service, folder: Path | None = None, *, allow_unsound: bool = False) -> Path:
    folder = folder or DEFAULT_OUTPUT / service.interface.name
    files = emit(service, allow_unsound=allow_unsound)
    inputs = {Path(i.file) for unit in service.program.units for i in unit.inclusions}
    output.check_replaceable(folder, [*sorted(inputs), *filter(None, [service.spec.path])])
    output.replace(folder, files)
    return folder


def generate_from(args: argparse.Namespace, service: Service | None = None) -> Path | None:
    """Generate as the options say, with diagnostics on standard error. None if it is refused."""
    if args.output:
        output.check_replaceable(args.output)  # before the slow part
    service = service or load_from(args)
    print(diagnostics.render(service.findings, service.warnings), end="", file=sys.stderr)
    try:
        folder = generate(service, args.output, allow_unsound=args.allow_unsound)
    except Refused as refusal:
        print(f"{diagnostics.tally(service.findings)}; {refusal}", file=sys.stderr)
        return None
    if service.findings:
        message = f"generated in spite of {diagnostics.tally(service.findings)}: never deploy this"
        print(Caution(message), file=sys.stderr)
    return folder


def _check_exists(path: Path) -> None:
    if os.path.exists(path):  # noqa: PTH110 (Path raises on an overlong name)
        return
    hint = similar_file(path, [*path.parent.glob("*"), *Path("spec").glob(f"*{loader.SUFFIX}")])
    advice = f"\n  = help: {hint}" if hint else ""
    raise UsageError(f"{path}: no such file or folder{advice}")


def _public_kinds(interface: Interface, analysis: Analysis) -> list[Caution]:
    """A key that holds no secret is most often one whose entropy source was never declared."""
    if any(finding.rule == "unsupported" for finding in analysis.findings):
        return []
    return [
        Caution(
            f"the kind `{kind.name}` holds no secret, so the host may be shown all of it",
            kind.location,
            "if it is a key, fill it from `SPLIT_RANDOM` or mark its fields `SPLIT_SECRET`; "
            "if this is intended, mark the type `SPLIT_PUBLIC`",
        )
        for kind in interface.kinds
        if not (kind.public or kind.secret)
        and (spans := analysis.kinds.get(kind.name))
        and not any(span.label.secret for span in spans)
    ]
