"""The generated files that `build`, `run` and `fuzz` start from."""

import argparse
from dataclasses import dataclass, field
from pathlib import Path

from partitioner.base.errors import UsageError
from partitioner.base.wording import listed
from partitioner.build import snapshot
from partitioner.build.compile import identify, is_generated
from partitioner.commands import _origin, _service
from partitioner.model.service import Service


@dataclass
class Subject:
    generated: Path  # a copy that no other command changes
    build_folder: Path
    service: Service | None
    report: str = ""  # the text of report.json, made from `service`
    edited: list[str] = field(default_factory=list)  # files that `service` gives otherwise


def prepare(args: argparse.Namespace, *, with_source: bool = False) -> Subject | None:
    """None if findings were printed. `with_source` finds the service of a generated folder."""
    if is_generated(args.service):
        return _of_folder(args, with_source)
    if with_source and args.origin:
        raise UsageError(f"--from is for a generated folder, and {args.service} is not one")
    if not (made := _service.generate_from(args)):
        return None
    generated, service, files = made
    folder = _build_folder(args, generated, service.interface.name)
    return Subject(snapshot.keep(files, folder), folder, service, files["report.json"])


def _of_folder(args: argparse.Namespace, with_source: bool) -> Subject | None:
    named = with_source and args.origin
    has_options = args.spec or args.backend or args.includes or args.defines or args.whole
    if args.output or (has_options and not named):
        raise UsageError(f"{args.service} is already generated, so it takes no source options")
    identity = identify(args.service)
    ta, host = (target.name for target in identity.targets)
    if (args.ta_target or ta, args.host_target or host) != (ta, host):
        raise UsageError(
            f"{args.service} was generated for a TA on {ta} and a host on {host}",
            "generate it again for other targets",
        )
    folder = _build_folder(args, args.service, identity.name)
    files = snapshot.read(args.service)
    if not with_source:
        return Subject(snapshot.keep(files, folder), folder, None)
    origin = (
        argparse.Namespace(**vars(args) | {"service": args.origin})
        if named
        else _origin.recall(files)
    )
    if origin is None:
        raise UsageError(
            f"{args.service} is checked against its source before it is signed, and that source "
            "is not known",
            "name the spec or the C code with --from, and give the options that generated it",
        )
    origin.ta_target, origin.host_target = ta, host
    service = _service.load_from(origin)
    if (fresh := _service.emit(service, allow_unsound=origin.allow_unsound)) is None:
        return None
    if any(files.get(name) != fresh[name] for name in ("service.json", "report.json")):
        raise UsageError(
            f"{args.service} is not what {origin.service} gives now",
            "generate it again, since its sources, its options or partitioner have changed",
        )
    code = (name for name in sorted({*files, *fresh}) if name.startswith(("ta/", "host/")))
    edited = [name for name in code if files.get(name) != fresh.get(name)]
    return Subject(snapshot.keep(files, folder), folder, service, fresh["report.json"], edited)


def describe_edits(subject: Subject) -> list[str]:
    return [f"the generated folder was edited: {listed(subject.edited)}"] if subject.edited else []


def _build_folder(args: argparse.Namespace, generated: Path, name: str) -> Path:
    folder: Path = args.build_dir or _service.default_build_folder(name)
    if folder.resolve().is_relative_to(generated.resolve()):
        raise UsageError(f"{folder} lies in the generated folder: pass another --build-dir")
    return folder
