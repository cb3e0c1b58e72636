"""Finds a service's C files and the flags with which to read each."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from partitioner.base import lexer, output, source
from partitioner.base.errors import InputError, UsageError
from partitioner.base.files import annotations_dir
from partitioner.base.wording import shown
from partitioner.model.program import Source
from partitioner.spec import database, dialect
from partitioner.spec.loader import Spec, existing, one_of
from partitioner.spec.syntax import Clause, Define, Text

MAX_SOURCES = 4096
# Few files hold this, and only those are worth the time of the lexer.
_NAMES_A_SOURCE = re.compile(r'\.c[">]')


def collect(
    spec: Spec, path: Path | None, includes: Sequence[Path] = (), defines: Sequence[str] = ()
) -> list[Source]:
    """The sources that the spec lists, or else those at `path`."""
    macros = _macros(spec, defines)
    recorded: dict[Path, list[tuple[str, ...]]] = {}
    for clause in spec.clauses("compile_commands"):
        for text in clause.texts:
            recorded |= database.read(existing(text), overridden=set(macros))

    listed = [
        file for clause in spec.clauses("sources") for t in clause.texts for file in _c_files(t)
    ] or sorted(recorded)
    search = [f"-I{folder}" for folder in _include_folders(spec, includes)]
    if path is not None and not listed:
        listed = _files_at(path)
        search += _header_folders(path.resolve()) if path.is_dir() else []
    elif path is not None and not any(file.is_relative_to(path.resolve()) for file in listed):
        raise UsageError(
            f"the spec lists its own sources, and none is at {shown(path)}",
            "give the spec alone, or remove its `sources`",
        )

    excluded = {file for c in spec.clauses("exclude") for t in c.texts for file in _matches(t)}
    files = [file for file in dict.fromkeys(listed) if excluded.isdisjoint([file, *file.parents])]
    if not files:
        raise UsageError(f"`{spec.name}` has no sources", 'add `sources "FILE.c";`')
    if len(files) > MAX_SOURCES:
        raise UsageError(f"{len(files):,} source files are over the limit of {MAX_SOURCES:,}")
    # The TA's level decides macros such as __OPTIMIZE__.
    level = [flag for flag in flags(spec, "ta") if flag.startswith("-O")][-1:]
    common = (*search, *_for_marks(spec), *macros.values(), *flags(spec, "source"), *level)
    return [
        Source(str(file), dialect.with_own_headers([*database.flags_of(file, recorded), *common]))
        for file in files
    ]


def flags(spec: Spec, side: str) -> list[str]:
    """A string may hold several flags, as it would in a Makefile."""
    found = []
    for clause in spec.clauses("flags"):
        if one_of(clause.modifiers[0], ("ta", "host", "source")) == side:
            for text in clause.texts:
                # They are written into makefiles, where a shell reads them.
                if not re.fullmatch(r"-[\w =,+./:@-]+", text.text, re.ASCII):
                    raise InputError(
                        text.location,
                        "this is not a plain compiler flag",
                        "a flag begins with `-` and holds letters, digits and `_=,+./:@-`",
                    )
                found += text.text.split()
    return found


def _macros(spec: Spec, defines: Sequence[str]) -> dict[str, str]:
    """The flag for each macro that the spec or the command line names."""
    macros = {}
    for statement in spec.statements:
        if isinstance(statement, Define):
            name = statement.name.text
            macros[name] = f"-D{name}{statement.parameters}={statement.value}"
        elif isinstance(statement, Clause) and statement.keyword.text == "undefine":
            macros[statement.tokens[0].text] = f"-U{statement.tokens[0].text}"
    for define in defines:
        if not (match := re.fullmatch(r"([A-Za-z_]\w*)(\([\w, .]*\))?(=.*)?", define)):
            raise UsageError(f"-D takes NAME or NAME=VALUE, not `{define}`")
        macros[match[1]] = f"-D{define}"
    return macros


def _for_marks(spec: Spec) -> list[str]:
    """The flags with which a library's marks for Valgrind and MemorySanitizer are read."""
    whys = [clause.texts[0] for clause in spec.clauses("marks")]
    if whys and not whys[-1].text.strip():
        raise InputError(whys[-1].location, "this reason is empty", "say why the marks are true")
    folder = f"-I{annotations_dir() / 'marks'}"
    return [folder, f"-DSPLIT_WHY_MARKED={lexer.literal(whys[-1].text)}"] if whys else []


def _include_folders(spec: Spec, includes: Sequence[Path]) -> list[Path]:
    for folder in includes:
        if not folder.is_dir():
            raise UsageError(f"there is no folder {folder} to search for headers")
    named = [existing(t, folder=True) for clause in spec.clauses("include") for t in clause.texts]
    return list(dict.fromkeys([folder.resolve() for folder in includes] + named))


def _matches(pattern: Text) -> list[Path]:
    text = pattern.text.replace("\\", "/")
    if os.path.lexists(pattern.folder / text):
        return [(pattern.folder / text).resolve()]
    if not re.search(r"[*?[]", text):
        return [existing(pattern)]
    # Path.glob takes neither absolute patterns nor a closing `**`.
    names = glob.glob(text, root_dir=pattern.folder, recursive=True)  # noqa: PTH207
    if not names:
        raise InputError(
            pattern.location, f"no file matches `{pattern.text}`", "paths are relative to the spec"
        )
    return [(pattern.folder / name).resolve() for name in sorted(names)]


def _c_files(pattern: Text) -> list[Path]:
    files = [path for path in _matches(pattern) if path.suffix == ".c" and path.is_file()]
    if not files:
        raise InputError(
            pattern.location,
            f"`{pattern.text}` names no C file",
            'write "folder/*.c" for a folder; assembly is the `body` of an `external`',
        )
    return files


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        if path.suffix not in (".c", ".h") or not path.is_file():
            raise UsageError(f"{shown(path)} is not a C file (.c), a folder or a spec (.split)")
        return [path.resolve()]
    files = [file.resolve() for file in walk(path) if file.suffix == ".c" and file.is_file()]
    if not files:
        raise UsageError(f"there is no C file in {shown(path)}")
    included = {
        (file.parent / name).resolve()
        for file in files[: MAX_SOURCES + 1]
        if _NAMES_A_SOURCE.search(text := source.text(file))
        for name in lexer.includes(text)
        if name.endswith(".c") and "\0" not in name
    }
    return [file for file in files if file not in included] or files


def walk(root: Path) -> Iterator[Path]:
    """Every file below a folder, but for hidden ones and this tool's own output."""
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(
            name for name in folders if name[0] != "." and not output.is_ours(Path(folder, name))
        )
        yield from (Path(folder, name) for name in sorted(names) if name[0] != ".")


def _header_folders(root: Path) -> list[str]:
    """Search the folder and each `include` in it; for quoted names, wherever there are headers."""
    holders = list(dict.fromkeys(file.parent for file in walk(root) if file.suffix == ".h"))
    public = [
        folder
        for holder in holders
        for folder in (holder, *holder.parents)
        if folder.name == "include" and folder.is_relative_to(root)
    ]
    found = [f"-I{folder}" for folder in dict.fromkeys([root, *public])]
    return found + [word for folder in holders for word in ("-iquote", str(folder))]
