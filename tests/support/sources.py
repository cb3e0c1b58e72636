"""Small C projects for the tests of the front end and the slicer."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import dedent

from partitioner.analyzer import frontend
from partitioner.base.files import annotations_dir
from partitioner.base.source import Range
from partitioner.model.halves import Half
from partitioner.model.program import Function, Program, Source
from partitioner.rewrite import slice
from partitioner.rewrite.index import Index

WARNINGS = ["-Wall", "-Wextra", "-Wundef", "-Werror"]


def write(folder: Path, files: Mapping[str, str | bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = dedent(content).lstrip("\n").encode()
        (folder / name).write_bytes(content)


def read(
    folder: Path,
    files: Mapping[str, str | bytes] | str,
    flags: Sequence[str] = (),
    units: Sequence[str] | None = None,
) -> Program:
    """Reads the .c files, or only `units`. A lone string is the text of a.c."""
    files = {"a.c": files} if isinstance(files, str) else files
    write(folder / "in", files)
    units = units or [name for name in files if name.endswith(".c")]
    sources = [Source(str(folder / "in" / name), tuple(flags)) for name in units]
    return frontend.read(sources)


def emit(program: Program, *arguments, **options) -> Half:
    return slice.emit(Index(program), *arguments, **options)


def function(program: Program, id: str) -> Function:
    return next(each for each in program.functions if each.id == id)


def text(span: Range) -> str:
    return Path(span.file).read_bytes()[span.start : span.end].decode()


def run(folder: Path, half: Half, expression: str = "f()", prelude: str = "int f(void);") -> int:
    """Checks that the TA's compiler takes a half without a warning, and evaluates a call to it."""
    out = folder / "out"
    write(out, {name: body.encode(errors="surrogateescape") for name, body in half.files.items()})
    flags = [*WARNINGS, f"-I{annotations_dir()}"]
    for unit in half.units:
        cross = ["aarch64-linux-gnu-gcc", *flags, "-S", "-o", str(folder / "unit.s"), unit]
        subprocess.run(cross, cwd=out, check=True)
    main = f'#include <stdio.h>\n{prelude}\nint main(void) {{ printf("%d", {expression}); }}\n'
    write(folder, {"main.c": main})
    # The pattern makes a byte that nothing wrote show up as not zero.
    build = ["gcc", *flags, "-ftrivial-auto-var-init=pattern", "../main.c", *half.units]
    subprocess.run([*build, "-o", "../main"], cwd=out, check=True)
    return int(subprocess.run([folder / "main"], check=True, capture_output=True).stdout)


def one_line(error) -> str:
    """An error as a compiler would write it: `file:line:column: message`."""
    said = error.diagnostic
    return f"{said.file}:{said.line}:{said.column}: {said.message}"
