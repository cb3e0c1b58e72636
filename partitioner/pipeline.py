"""Runs the stages in order: read, merge, analyse, place, rewrite, emit, and check."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from partitioner import placement, rewrite
from partitioner.analyzer import frontend, guards, saves
from partitioner.base import cache, diagnostics, output
from partitioner.base.diagnostics import Diagnostic, warning
from partitioner.base.errors import UsageError
from partitioner.base.files import read_tree
from partitioner.base.wording import shown, similar_file
from partitioner.model.analysis import Analysis
from partitioner.model.evidence import Evidence
from partitioner.model.interface import Interface
from partitioner.model.plan import Plan
from partitioner.model.service import Declared, Service
from partitioner.placement import widths
from partitioner.spec import adapters, loader, sources, waivers
from partitioner.spec.merge import merge

if TYPE_CHECKING:
    from partitioner.build.compile import Compiled
    from partitioner.ct.subject import Subject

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
    ta_target: str | None = None,
    host_target: str | None = None,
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

    def read(ta: str | None, host: str | None) -> Declared:
        choices = backend, ta, host
        parsed = loader.load(spec, *choices) if spec else loader.implied(path, *choices)
        program = frontend.read(sources.collect(parsed, code, includes, defines), parsed.target)
        program = adapters.add(program, parsed)
        interface, warnings = merge(program, parsed)
        return Declared(frontend.with_secrets(program, interface.secrets), interface, warnings)

    declared = read(ta_target, host_target)
    if other := declared.interface.host_target:
        declared.for_host = lambda: read(other.name, other.name)
    return declared


def analyse(declared: Declared, *, whole: bool = False) -> Service:
    program, interface = declared.program, declared.interface
    analysis = guards.analyse(program, interface)
    # Which entries write persistent globals is known only now, and each may end where it saves.
    if added := saves.needed(program, interface, analysis):
        interface = replace(interface, declassifications=interface.declassifications + added)
        analysis = guards.analyse(program, interface)
    analysis.findings += saves.refusals(program, interface, analysis)
    warnings, in_host = list(declared.warnings), None
    try:
        plan = placement.decide(program, interface, analysis, whole=whole)
        if declared.for_host:
            in_host = _analyse_for_host(declared, plan, warnings)
            kept = [entry.name for entry in in_host.interface.entries] if in_host else []
            plan = placement.decide(program, interface, analysis, whole=whole, in_host=kept)
        halves = rewrite.halves(program, interface, plan)
    except UsageError:
        if not analysis.findings:
            raise
        halves = None
    warnings += _public_kinds(interface, analysis) + waivers.unneeded(interface, analysis)
    return Service(program, interface, warnings, analysis, halves, whole, in_host)


def _analyse_for_host(declared: Declared, plan: Plan, warnings: list[Diagnostic]) -> Service | None:
    """The entries that can run in a host of another target, as read for that one."""
    assert declared.for_host and declared.interface.host_target
    asked = widths.asked_for_in_host(declared.program, declared.interface)
    if not (names := asked & widths.wholly_in_host(plan)):
        return None
    try:
        other = declared.for_host()
    except UsageError as error:
        target = declared.interface.host_target.name
        message = f"nothing can run in the host, since the sources cannot be read for {target}"
        warnings.append(warning(f"{message}: {error}"))
        return None
    names = widths.with_the_same_records(names, declared.interface, other.interface)
    while names:
        service = analyse(Declared(other.program, widths.only(names, other.interface), []))
        if service.findings or not service.halves:
            return service
        if (kept := widths.wholly_in_host(service.halves.plan)) == names:
            return service
        names = kept
    return None


def load(
    path: Path,
    spec: Path | None = None,
    *,
    backend: str | None = None,
    includes: Sequence[Path] = (),
    defines: Sequence[str] = (),
    ta_target: str | None = None,
    host_target: str | None = None,
    whole: bool = False,
) -> Service:
    declared = declare(
        path,
        spec,
        backend=backend,
        includes=includes,
        defines=defines,
        ta_target=ta_target,
        host_target=host_target,
    )
    return analyse(declared, whole=whole)


def add_obstacles(service: Service) -> None:
    """Makes a finding of whatever would stop the build of a service that has none."""
    from partitioner.build import dry_run

    if service.halves and not service.findings:
        service.halves.findings += dry_run.obstacles(service)


def emit(service: Service, *, allow_unsound: bool = False) -> dict[str, str]:
    """Every file of the output, by its relative path."""
    # Later stages are imported when they run, since their libraries are slow to load.
    from partitioner import optee, report

    findings, halves = service.findings, service.halves
    if findings and not allow_unsound:
        raise Refused("nothing was generated")
    placed = not service.in_host or service.in_host.halves
    if not (halves and halves.plan.buildable and placed) or any(
        f.rule == "unsupported" for f in findings
    ):
        raise Refused("nothing was generated: --allow-unsound does not override `unsupported`")
    generated = optee.emit(service)
    return generated.files | report.files(service, generated)


def write(service: Service, files: Mapping[str, str], folder: Path | None = None) -> Path:
    from partitioner.glue import format1

    folder = folder or DEFAULT_OUTPUT / service.interface.name
    inputs = {i.file for unit in service.program.units for i in unit.inclusions}
    inputs |= {release.path for release in service.interface.released}
    output.check_replaceable(folder, map(Path, sorted({*inputs, *service.interface.spec_files})))
    format1.check_replaced(files["service.json"], folder)
    output.replace(folder, files)
    return folder


def generate(service: Service, folder: Path | None = None, *, allow_unsound: bool = False) -> Path:
    return write(service, emit(service, allow_unsound=allow_unsound), folder)


@contextmanager
def in_scratch(service: Service) -> Iterator["Subject"]:
    """The service generated into a scratch folder, for the checks and the profiler."""
    from partitioner.ct.subject import Subject

    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        try:
            # Code with findings can be examined too: nothing here is signed or kept.
            generated = generate(service, Path(scratch, service.interface.name), allow_unsound=True)
        except Refused:
            unsupported = [f for f in service.findings if f.rule == "unsupported"]
            causes = diagnostics.render(unsupported or service.findings)
            raise UsageError(f"no TA can be generated for this service\n\n{causes}") from None
        yield Subject(service, generated, Path(scratch))


def check_before_signing(
    service: Service, compiled: "Compiled", skipped: Collection[str] = ()
) -> Iterator[Evidence]:
    """The checks of GATE. Each reads the generated files or the binary, and not our plans."""
    from partitioner import compare, recheck
    from partitioner.ct import gate

    # A source with findings would only have them found again.
    if "recheck" not in skipped and not service.findings:
        folder = compiled.generated.with_name("recheck")
        with cache.locked(folder):
            shutil.rmtree(folder, ignore_errors=True)
            yield recheck.check(service, read_tree(compiled.generated), folder)
    if "trace" not in skipped:
        yield gate.check_built(service, compiled.generated, compiled.elf)
    if "compare" not in skipped:
        yield compare.check(service, compiled)


def _check_exists(path: Path) -> None:
    if os.path.exists(path):  # noqa: PTH110 (Path raises on an overlong name)
        return
    hint = similar_file(path, [*path.parent.glob("*"), *Path("spec").glob(f"*{loader.SUFFIX}")])
    raise UsageError(f"{path}: no such file or folder", hint)


def _public_kinds(interface: Interface, analysis: Analysis) -> list[Diagnostic]:
    """A key that holds no secret is most often one whose entropy source was never declared."""
    if any(finding.rule == "unsupported" for finding in analysis.findings):
        return []
    return [
        warning(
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
