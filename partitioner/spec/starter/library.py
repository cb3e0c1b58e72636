"""Finds out what a header offers, and which sources lie behind it."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from partitioner.analyzer import frontend
from partitioner.base import lexer, source
from partitioner.base.errors import UsageError
from partitioner.base.wording import shown, suggestion
from partitioner.model.program import Function, Global, Source
from partitioner.spec import entropy, loader, sources
from partitioner.spec.names import Names, spoken
from partitioner.spec.starter import guesses
from partitioner.spec.starter.closure import Tree

ENTROPY_NAME = re.compile(
    r"\w*(?:random_?bytes|get_?random|entropy|rand_bytes|rng_?generate_?block)(?:_buf)?",
    re.IGNORECASE,
)

# A program of its own, or the entropy source that the TA replaces.
_UNWANTED_DEFINITION = re.compile(
    rf"^\w[\w \t*]*\s(main|{ENTROPY_NAME.pattern})\s*\([^;{{)]*\)\s*{{",
    re.MULTILINE | re.IGNORECASE,
)


@dataclass
class Library:
    folders: list[Path]  # of its sources
    excluded: list[Path]
    includes: list[Path]
    header: Names  # the header, read alone
    code: Names | None  # the sources; None if there are none, or they cannot be read
    trouble: str = ""  # why they cannot
    wanted: list[Function] = field(default_factory=list)  # the entries, if the user named them
    files: list[Path] = field(default_factory=list)  # that those need, in place of `folders`

    def functions(self, header: Path) -> list[Function]:
        """What the header declares, as the sources define it."""
        mine = [f for f in self.header.program.functions if not f.system and f.linkage != "static"]
        own = [f for f in mine if Path(f.location.file) == header] or mine
        own = self.wanted or sorted(own, key=lambda function: function.location)
        if self.code is None:
            return own
        defined = {f.name: f for f in self.code.program.functions if f.defined}
        if self.wanted:
            return [defined.get(f.name, f) for f in own]
        return [defined[f.name] for f in own if f.name in defined] or own

    def entropy(self) -> list[Function]:
        program = (self.code or self.header).program
        reached = program.reached_from(each.id for each in self.wanted)
        return [
            function
            for function in program.functions
            if ENTROPY_NAME.fullmatch(function.written_name or function.name)
            and entropy.form_of(function)
            and (not self.wanted or function.id in reached)
            and not (function.defined or function.system)
        ]


def read(
    header: Path,
    folders: Sequence[Path],
    includes: Sequence[Path],
    defines: Sequence[str],
    ta_target: str | None = None,
    entries: Sequence[str] = (),
) -> Library:
    for folder in folders:
        if not any(folder.rglob("*.c") if entries else folder.glob("*.c")):
            raise UsageError(f"there is no C file in {shown(folder)}")
    nearby = [header.parent, header.parent / "src", *(p / "src" for p in header.parents[1:3])]
    found = [folder.resolve() for folder in folders]
    found = found or [folder for folder in nearby if any(folder.glob("*.c"))][:1]
    search = [folder.resolve() for folder in includes]
    roots = [folder for folder in header.parents[1:2] if folder.name == "include"]
    search += [folder for folder in (header.parent, *roots) if folder not in search]

    files = [file for folder in found for file in sorted(folder.glob("*.c")) if file.is_file()]
    excluded = [f for f in files if _UNWANTED_DEFINITION.search(source.text(f))]
    spec = loader.implied(header, ta_target=ta_target)
    roots = [folder.resolve() for folder in folders] or [_root_of(header)]
    search += _homes(header, roots) if entries else []
    (alone,) = sources.collect(spec, header, search, defines)
    prelude = ("-include", "stddef.h", "-include", "stdint.h")
    program = frontend.read([Source(alone.path, (*alone.flags, *prelude))], spec.target)
    library = Library(found, excluded, search, Names(program), None)
    flags = alone.flags
    if entries:
        tree = Tree(roots, flags, spec.target)
        _choose(library, entries, tree)
        files, flags = library.files, tree.flags
    if kept := [Source(os.fspath(file), flags) for file in files if file not in library.excluded]:
        try:
            library.code = Names(frontend.read(kept, spec.target))
        except UsageError as error:
            library.trouble = str(error)
    return library


def _root_of(header: Path) -> Path:
    """The nearest folder above a header that has C files at any depth."""
    return next((each for each in header.parents[:4] if any(each.rglob("*.c"))), header.parent)


def _homes(header: Path, roots: Sequence[Path]) -> list[Path]:
    """The folders above a header from which it names others, as in <lib/other.h>."""
    names = lexer.includes(source.text(header))
    above = (each for each in header.parents[1:4] if any(map(each.is_relative_to, roots)))
    return [each for each in above if any("/" in n and (each / n).is_file() for n in names)]


def _choose(library: Library, entries: Sequence[str], tree: Tree) -> None:
    declared = [each for each in library.header.program.functions if not each.system]
    by_name = {name: each for each in declared for name in (each.name, spoken(each))}
    for name in entries:
        if name not in by_name:
            raise UsageError(f"the header has no function `{name}`", suggestion(name, by_name))
    library.wanted = [by_name[name] for name in dict.fromkeys(entries)]
    hooks = guesses.destructors(library.wanted, declared).values()
    library.files = tree.needed_by([*library.wanted, *hooks], _is_entropy)
    library.folders, library.excluded = [], []
    library.includes = list(dict.fromkeys(library.includes + tree.includes))
    library.trouble = "" if library.files else next(iter(tree.troubles), "")


def _is_entropy(symbol: Function | Global) -> bool:
    return isinstance(symbol, Function) and bool(ENTROPY_NAME.fullmatch(spoken(symbol)))
