"""Finds what would stop a service's build, without building it."""

import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from partitioner import optee
from partitioner.analyzer import targets
from partitioner.base import cache, process
from partitioner.base.diagnostics import Diagnostic
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.base.files import write_tree
from partitioner.base.source import Location
from partitioner.board import kinds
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
_INSTRUCTIONS = re.compile(r'\b_*asm_*\b[\w\s]*\((?!\s*""\s*:)')


def obstacles(service: Service) -> list[Diagnostic]:
    """Each half's compiler reads it, if both and a dev kit are at hand. Nothing is fetched."""
    assert service.halves
    try:
        generated = optee.emit(service, formatted=False)
    except UsageError as error:
        error.diagnostic.rule = "unsupported"
        return [error.diagnostic]
    compiler, target = service.program.compiler, service.program.target
    for_host = targets.compiler_for(service.interface.host_target or target)
    kit = (
        Path(os.environ.get("TA_DEV_KIT_DIR") or kinds.dev_kit_path(target)).absolute() / "include"
    )
    if not compiler or not for_host or not kit.is_dir():
        return []
    texts = (part for pair in generated.files.items() for part in pair)
    setting = (repr(compiler), for_host, str(kit), Path(__file__))
    passed = cache.root() / "dry-runs" / digest(*texts, *setting)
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
                Path(scratch, "host"),
                generated.wire.host,
                ((service.in_host or service).halves or service.halves).host,
                [os.path.abspath(for_host)],  # noqa: PTH100
            ),
        ]
    if not found:
        cache.once(passed, lambda _: None)
    return list({each.location: each for each in reversed(found)}.values())[::-1]


def _read(folder: Path, build: wire.Build, half: Half, command: list[str]) -> list[Diagnostic]:
    is_ta = folder.name == "ta"
    # Some obstacles show only as warnings.
    flags = ["-Wno-error" if flag == "-w" else flag for flag in build.flags]
    flags += ["-fdiagnostics-color=never", *(f"-I{each}" for each in build.include_dirs)]
    flags.append("-Werror=implicit-function-declaration")
    # Only the assembler can judge inline assembly, and reaching it takes much longer.
    assembles = any(_INSTRUCTIONS.search(text) for text in half.files.values())
    flags += ["-c", "-o", os.devnull] if assembles else ["-fsyntax-only"]

    def obstacle(place: re.Match[str] | None, cause: str, fix: str) -> Diagnostic:
        return Diagnostic.at(
            _origin(half, place[1], int(place[2])) if place else None,
            f"{'the TA' if is_ta else 'the host library'} would not build: {cause}",
            fix,
            rule="unsupported",
        )

    def first_error(unit: str) -> Diagnostic | None:
        english = {**os.environ, "LC_ALL": "C"}
        asked = [*command, *flags, unit]
        done = process.attempt(asked, f"read {unit}", cwd=folder, env=english)
        said = _ERROR.search(done.stderr) if done.returncode else _IGNORED.search(done.stderr)
        if said or done.returncode:
            fix = "use only what GCC and OP-TEE's C library have, or choose with `#if`"
            return obstacle(said, said[3] if said else _last_words(done.stderr), fix)
        return None

    with ThreadPoolExecutor(process.jobs()) as pool:
        return [each for each in pool.map(first_error, build.service) if each]


def _last_words(errors: str) -> str:
    """The assembler names only a temporary file."""
    said = re.search(r"\.s:\d+: Error: (.*)", errors)
    return f"the assembler says: {said[1]}" if said else errors.strip()


def _origin(half: Half, emitted: str, line: int) -> Location | None:
    file = os.path.normpath(emitted).removeprefix(f"{SOURCE}/")
    lines = half.source_lines(file, line)
    return Location(half.origins[file], lines[0]) if lines else None
