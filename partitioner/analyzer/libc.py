"""The part of the C library that is analysed as code, and that the halves then carry."""

import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

from partitioner.base.files import PACKAGE
from partitioner.model.program import Program

FOLDER = PACKAGE / "libc"
PREFIX = "split_libc_"
# With this flag the functions have the names that C gives them.
PLAIN_NAMES = "-DLIBC(name)=name"
LOG, WITH_HEAP = "split_log.c", "split_strdup.c"

_HEADERS = {
    "split_ctype.c": ("ctype.h",),
    "split_string.c": ("string.h", "strings.h"),
    WITH_HEAP: ("string.h",),
    "split_stdlib.c": ("stdlib.h",),
    "split_stdio.c": ("stdio.h",),
    LOG: ("stdio.h",),
}
_DEFINITION = re.compile(r"^(\w[\w *]*)LIBC\((\w+)\)(\([^)]*\))", re.MULTILINE)


class Definition(NamedTuple):
    name: str
    file: str
    headers: tuple[str, ...]  # in which a program expects it
    prototype: str


@functools.cache
def definitions() -> dict[str, Definition]:
    return {
        name: Definition(name, file, headers, f"{result}{name}{' '.join(parameters.split())};")
        for file, headers in _HEADERS.items()
        for result, name, parameters in _DEFINITION.findall((FOLDER / file).read_text())
    }


def called_by(program: Program) -> list[Definition]:
    """Those that some function names, and that the program does not define itself."""
    holders = (*program.functions, *program.globals)
    named = {name for each in holders for name in each.references}  # type: ignore[attr-defined]
    wanted = (each.id for each in program.functions if not each.defined and each.id in named)
    return [definitions()[name] for name in wanted if name in definitions()]


def files_of(used: Iterable[Definition]) -> list[str]:
    """Their C files, and the headers that those need."""
    units = sorted({each.file for each in used})
    formats = any("stdio.h" in _HEADERS[unit] for unit in units)
    return units + ["split_libc.h"] * bool(units) + ["split_format.h"] * formats


def as_one_unit() -> str:
    return "".join(f'#include "{FOLDER / file}"\n' for file in _HEADERS)
