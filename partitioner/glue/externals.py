"""Copies the bodies of a half's externals, with the headers that they include."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from partitioner.base import lexer, source
from partitioner.base.errors import UsageError
from partitioner.glue.source_half import SourceHalf

FOLDER = "external"
_DEFINES = f"{FOLDER}/split_defines.h"


@dataclass
class Bodies:
    files: dict[str, str] = field(default_factory=dict)
    units: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def plain(path: str) -> str:
    """A path that make can take."""
    return re.sub(r"[^\w./+-]", "_", path, flags=re.ASCII)


def unit_name(path: str) -> str:
    """A body's path with the name under which it is compiled."""
    folder, name = os.path.split(path)
    return re.sub(r"\.s$", ".S", f"{folder}/{plain(name)}")


def _options(flags: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    words = iter(flags)
    for word in words:
        if word[:2] in ("-I", "-D", "-U"):
            yield word[:2], word[2:] or next(words, "")


def _define(option: str, argument: str) -> str:
    name, equals, value = argument.partition("=")
    if option == "-U":
        return f"#undef {name}\n"
    return f"#define {name} {value if equals else 1}\n"


def _with_headers(
    bodies: list[Path], search: list[Path]
) -> tuple[dict[Path, str], list[Path], list[Path]]:
    """The files by path, the folders in `search` that they need, and all folders on their way."""
    passed = [body.parent for body in bodies]
    files: dict[Path, str] = {}
    searched: dict[Path, None] = {}
    pending = list(bodies)
    while pending:
        file = pending.pop()
        if file in files:
            continue
        files[file] = source.text(file)
        for name in lexer.includes(files[file]):
            folder = next((f for f in (file.parent, *search) if (f / name).is_file()), None)
            if folder and name != "split.h":
                pending.append(Path(os.path.normpath(folder / name)))
                searched.update({folder: None} if folder != file.parent else {})
                passed += [Path(os.path.normpath(folder / up)) for up in Path(name).parents]
    return files, list(searched), passed


def _tops(folders: list[Path], annotations: Path) -> dict[Path, str]:
    """Each tree is copied on its own, under a name that tells nothing of where it lies."""
    theirs = [each for each in dict.fromkeys(folders) if not each.is_relative_to(annotations)]
    roots = [each for each in theirs if not any(other in each.parents for other in theirs)]
    ours = {annotations: "annotations"} if len(theirs) < len(set(folders)) else {}
    if len(ours) + len(roots) == 1:
        return dict.fromkeys([*ours, *roots], "")
    return ours | {root: f"tree{number}" for number, root in enumerate(roots, 1)}


def collect(half: SourceHalf, annotations: Path) -> Bodies:
    program = half.inputs.program
    called = {function.name: function for function in program.functions if half.calls(function)}
    bodies: dict[Path, None] = {}
    options: dict[tuple[str, str], None] = {}
    for external in half.inputs.interface.externals:
        if external.name in called and (paths := external.bodies.get(half.side)):
            bodies.update(dict.fromkeys(map(Path, paths)))
            options.update(
                dict.fromkeys(_options(program.sources[called[external.name].unit].flags))
            )
    if not bodies:
        return Bodies()

    search = [Path(argument) for option, argument in options if option == "-I"]
    files, searched, passed = _with_headers(list(bodies), [*search, annotations])
    tops = _tops(passed, annotations)

    def emitted(path: Path) -> str:
        root = next(root for root in tops if path.is_relative_to(root))
        return str(Path(FOLDER, tops[root]) / path.relative_to(root))

    result = Bodies(flags=[f"-I{emitted(folder)}" for folder in searched])
    for file, text in sorted(files.items()):
        name = emitted(file)
        if file in bodies:
            name = unit_name(name)
            result.units.append(name)
        if name in result.files or plain(str(Path(name).parent)) != str(Path(name).parent):
            raise UsageError(f"cannot copy {file} to {name}: give its folder a plain, unique name")
        result.files[name] = text
    if defines := [_define(*option) for option in options if option[0] != "-I"]:
        result.files[_DEFINES] = "".join(defines)
        result.flags += ["-include", _DEFINES]
    return result
