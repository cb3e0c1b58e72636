"""What ta/ and host/ have in common: the half's source, its thunks and its externals."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from partitioner.analyzer import libc
from partitioner.base import lexer, source
from partitioner.base.errors import UsageError
from partitioner.base.files import annotations_dir
from partitioner.base.names import identifier
from partitioner.glue import bounds, externals, render, text, thunks
from partitioner.glue.source_half import SourceHalf
from partitioner.model import guards, wire

SOURCE = "src"

_MACROS = (
    "SPLIT_ENTRY", "SPLIT_RANDOM", "SPLIT_HOST", "SPLIT_TA", "SPLIT_TIMING_OK(why)",
    "SPLIT_BOUNDS_OK(why)",
    "SPLIT_SECRET", "SPLIT_PUBLIC", "SPLIT_IN", "SPLIT_CHOSEN(why)", "SPLIT_OUT",
    "SPLIT_RELEASE(why)", "SPLIT_NEW", "SPLIT_HANDLE", "SPLIT_LEN(length, max)",
)  # fmt: skip


@dataclass
class Folder:
    """One side's files, by relative path. Only the `generated` ones are to be formatted."""

    stock: render.Stock
    build: wire.Build
    copied: dict[str, str] = field(default_factory=dict)
    generated: dict[str, str] = field(default_factory=dict)

    def add_runtime(self, side: str, *names: str) -> None:
        self.copied.update({name: self.stock.runtime(f"{side}/{name}") for name in names})
        self.build.glue += [name for name in names if name.endswith(".c")]

    def add_template(self, name: str, template: str, context: dict[str, object]) -> None:
        self.generated[name] = self.stock.template(template, context)
        self.build.glue += [name] if name.endswith(".c") else []


def _add_units(
    folder: Folder, half: SourceHalf, found: list[thunks.Thunk], renames: dict[str, str]
) -> None:
    for unit in half.half.units:
        path = f"{SOURCE}/{unit}"
        own = [thunk for thunk in found if thunk.unit == unit]
        if not (own or renames or half.library) and externals.plain(path) == path:
            folder.build.service.append(path)
            continue
        if re.search(r'["\\\n]', path):
            raise UsageError(f"C cannot include `{unit}`: rename it")
        stem = identifier(PurePosixPath(unit).stem)
        taken = {name.removesuffix(".c") for name in folder.generated}
        name = text.unused(f"split_unit_{stem}", taken) + ".c"
        context = {
            "path": path,
            "thunks": own,
            "renames": renames.items(),
            "library": [(each.name, libc.PREFIX + each.name) for each in half.library],
            "assertions": list(dict.fromkeys(a for thunk in own for a in thunk.assertions)),
        }
        folder.generated[name] = folder.stock.template("unit.c", context)
        folder.build.service.append(name)


def _add_library(folder: Folder, half: SourceHalf, renames: dict[str, str]) -> None:
    for name in libc.files_of(half.library):
        # What it allocates, the service frees.
        heap = f"#define malloc {renames.get('malloc', 'malloc')}\n" * (name == libc.WITH_HEAP)
        folder.copied[name] = heap + source.text(libc.FOLDER / name)
        folder.build.glue += [name] if name.endswith(".c") else []


def start(
    stock: render.Stock, half: SourceHalf, service: wire.Layout, renames: dict[str, str]
) -> Folder:
    """`renames` gives other names to functions, in the service's own code."""
    annotations = annotations_dir()
    bodies = externals.collect(half, annotations)
    folder = Folder(
        stock,
        wire.Build(
            externals=bodies.units,
            external_flags=bodies.flags,
            include_dirs=["."],
            flags=["-O2", *half.inputs.interface.flags.get(half.side, [])],
        ),
    )
    folder.copied = {f"{SOURCE}/{name}": code for name, code in half.half.files.items()}
    folder.copied.update(bodies.files)

    # Headers that the tool ships are found by name, so the half may not have brought them.
    brought = {PurePosixPath(name).name for name in half.half.files} | {"split.h"}
    for names in half.includes.values():
        for name in names:
            if name not in brought and "/" not in name and (annotations / name).is_file():
                folder.copied[name] = source.text(annotations / name)

    found = thunks.collect(half, service)
    _add_units(folder, half, found, renames)
    _add_library(folder, half, renames)
    marked = (code for code in folder.copied.values() if "SPLIT_" in code)
    words = {word for code in marked for word in lexer.words(code)}
    macros = [macro for macro in _MACROS if macro.partition("(")[0] in words]
    guarded = [thunk for thunk in found if thunk.guard_prototype]
    checks_bounds = bool(half.inputs.analysis.guards)
    context: dict[str, object] = {
        "macros": macros,
        "side": half.side,
        "guarded": guarded,
        "saves": half.side == "ta" and bool(service.guards),
        "checks_bounds": checks_bounds,
        "most_allocations": bounds.most_allocations(half, service),
        "service": service,
    }
    folder.add_template("split.h", "split.h", context)
    if guarded or checks_bounds:
        folder.add_template("split_guards.c", "split_guards.c", context)
    if checks_bounds:
        folder.copied[guards.HEADER] = stock.runtime(guards.HEADER)
    calls = {
        "thunks": found,
        "guarded": guarded,
        "random": bool(thunks.random_sources(half)),
        "target": half.inputs.program.target,
    }
    folder.add_template("split_calls.h", "split_calls.h", calls)
    if calls["random"]:
        folder.add_runtime(half.side, "split_random.c")
    return folder
