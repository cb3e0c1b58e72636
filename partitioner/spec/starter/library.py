"""Finds out what a header offers, and which sources lie behind it."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from partitioner.analyzer import frontend
from partitioner.base import source
from partitioner.base.errors import UsageError
from partitioner.base.wording import shown
from partitioner.model.program import Function, Source
from partitioner.spec import loader, sources
from partitioner.spec.names import Names

ENTROPY_NAME = re.compile(r"\w*(?:random_?bytes|get_?random|entropy|rand_bytes)", re.IGNORECASE)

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

    def functions(self, header: Path) -> list[Function]:
        """What the header declares, as the sources define it."""
        mine = [f for f in self.header.program.functions if not f.system and f.linkage != "static"]
        own = [f for f in mine if Path(f.location.file) == header] or mine
        own.sort(key=lambda function: function.location)
        if self.code is None:
            return own
        defined = {f.name: f for f in self.code.program.functions if f.defined}
        return [defined[f.name] for f in own if f.name in defined] or own

    def entropy(self) -> list[Function]:
        functions = (self.code or self.header).program.functions
        return [
            function
            for function in functions
            if ENTROPY_NAME.fullmatch(function.written_name or function.name)
            and len(function.parameters) == 2
            and not (function.defined or function.system)
        ]


def read(
    header: Path,
    folders: Sequence[Path],
    includes: Sequence[Path],
    defines: Sequence[str],
    ta_target: str | None = None,
) -> Library:
    for folder in folders:
        if not any(folder.glob("*.c")):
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
    (alone,) = sources.collect(spec, header, search, defines)
    prelude = ("-include", "stddef.h", "-include", "stdint.h")
    program = frontend.read([Source(alone.path, (*alone.flags, *prelude))], spec.target)
    library = Library(found, excluded, search, Names(program), None)
    if kept := [Source(os.fspath(file), alone.flags) for file in files if file not in excluded]:
        try:
            library.code = Names(frontend.read(kept, spec.target))
        except UsageError as error:
            library.trouble = str(error)
    return library
