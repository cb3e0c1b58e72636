"""Finds what would stop a service's build, without building it."""

import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from partitioner import optee
from partitioner.base import cache, process
from partitioner.base.diagnostics import Diagnostic
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.base.files import write_tree
from partitioner.base.source import Location
from partitioner.board import provision
from partitioner.glue.folder import SOURCE
from partitioner.model import wire
from partitioner.model.halves import Half
from partitioner.model.service import Service
from partitioner.optee import libc

_ERROR = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: (.*?)(?: \[-W.*\])?$", re.MULTILINE)
# GCC passes over these, and the type or the call then means something else.
_IGNORED = re.compile(
    r"^(.+?):(\d+):\d+: warning: ('(?:__)?(?:ext_vector_type|neon_vector_type|matrix_type"
    r"|overloadable|address_space)(?:__)?' attribute directive ignored)",
    re.MULTILINE,
)
_CHECK = ("-fsyntax-only", "-Werror=implicit-function-declaration", "-fdiagnostics-color=never")


def obstacles(service: Service) -> list[Diagnostic]:
    """The TA's compiler reads both halves, if it and a dev kit are at hand. Nothing is fetched."""
    assert service.halves
    try:
        generated = optee.emit(service)
    except UsageError as error:
        error.diagnostic.rule = "unsupported"
        return [error.diagnostic]
    compiler = service.program.compiler
    kit = Path(os.environ.get("TA_DEV_KIT_DIR") or provision.dev_kit_path()).absolute() / "include"
    if not compiler or not kit.is_dir():
        return []
    texts = (part for pair in generated.files.items() for part in pair)
    passed = cache.root() / "dry-runs" / digest(*texts, repr(compiler), str(kit), Path(__file__))
    if passed.is_dir():
        return []
    own = process.call([compiler.program, "-print-file-name=include"], "ask the compiler").stdout
    in_ta = ["-std=gnu11", "-nostdinc", "-isystem", own.strip(), f"-I{libc.FOLDER}", f"-I{kit}"]
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        write_tree(Path(scratch), generated.files)
        found = [
            *_read(
                Path(scratch, "ta"),
                generated.wire.ta,
                service.halves.ta,
                [compiler.program, *in_ta],
            ),
            *_read(
                Path(scratch, "host"), generated.wire.host, service.halves.host, [compiler.program]
            ),
        ]
    if not found:
        cache.once(passed, lambda _: None)
    return list({each.location: each for each in reversed(found)}.values())[::-1]


def _read(folder: Path, build: wire.Build, half: Half, command: list[str]) -> list[Diagnostic]:
    what = "the TA" if folder.name == "ta" else "the host library"

    def first_error(unit: str) -> Diagnostic | None:
        done = process.attempt(
            [*command, *build.flags, *_CHECK, *(f"-I{each}" for each in build.include_dirs), unit],
            f"read {unit}",
            cwd=folder,
            env={**os.environ, "LC_ALL": "C"},
        )
        said = _ERROR.search(done.stderr) if done.returncode else _IGNORED.search(done.stderr)
        if not said and not done.returncode:
            return None
        return Diagnostic.at(
            _origin(half, said[1], int(said[2])) if said else None,
            f"{what} would not build: {said[3] if said else done.stderr.strip()}",
            "use only what GCC and OP-TEE's C library have, or choose with `#if`",
            rule="unsupported",
        )

    with ThreadPoolExecutor(process.jobs()) as pool:
        return [each for each in pool.map(first_error, build.service) if each]


def _origin(half: Half, emitted: str, line: int) -> Location | None:
    file = os.path.normpath(emitted).removeprefix(f"{SOURCE}/")
    lines = half.source_lines(file, line)
    return Location(half.origins[file], lines[0]) if lines else None
