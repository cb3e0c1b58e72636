"""Reads compile_commands.json: for each C file, the flags that change what its text means."""

import re
import shlex
from pathlib import Path

import msgspec

from partitioner.base.errors import UsageError
from partitioner.base.wording import shown
from partitioner.spec import dialect

_KEPT_FLAG = re.compile(r"(-I|-iquote|-isystem|-include|-D|-U|-std=)(.*)", re.DOTALL)


class _Command(msgspec.Struct):
    directory: str
    file: str
    arguments: list[str] | None = None
    command: str = ""


def read(path: Path, overridden: set[str]) -> dict[Path, list[tuple[str, ...]]]:
    """The different ways in which each file is compiled, leaving out the overridden macros."""
    found: dict[Path, list[tuple[str, ...]]] = {}
    try:
        text = path.read_text(encoding="utf-8-sig")
        for command in msgspec.json.decode(text, type=list[_Command]):
            folder = path.parent / command.directory
            file = (folder / command.file).resolve()
            if file.suffix == ".c":
                flags = _kept(command.arguments or shlex.split(command.command), folder, overridden)
                if flags not in found.setdefault(file, []):
                    found[file].append(flags)
    except (ValueError, msgspec.DecodeError) as error:
        raise UsageError(f"{shown(path)} is not a compilation database: {error}") from None
    return found


def flags_of(file: Path, recorded: dict[Path, list[tuple[str, ...]]]) -> tuple[str, ...]:
    first, *others = recorded.get(file, [()])
    if others:
        difference = " ".join(sorted(set(first) ^ set(others[0]))) or "the order of flags"
        raise UsageError(
            f"the compilation database builds {shown(file)} in several ways: {difference}",
            "`define` or `undefine` these macros in the spec",
        )
    return first


def _kept(arguments: list[str], folder: Path, overridden: set[str]) -> tuple[str, ...]:
    kept: list[str] = []
    words = iter(arguments[1:])
    for word in words:
        if dialect.is_dialect(word):
            kept.append(word)
        if not (match := _KEPT_FLAG.fullmatch(word)):
            continue
        flag, value = match[1], match[2] or next(words, "")
        if flag in ("-D", "-U", "-std="):
            if re.split(r"[=(]", value)[0] not in overridden:
                kept.append(flag + value)
        elif flag == "-I":
            kept.append(f"-I{(folder / value).resolve()}")
        elif flag == "-include" and not (folder / value).exists():
            kept += [flag, value]  # it is found on the search path
        else:
            kept += [flag, str((folder / value).resolve())]
    return tuple(kept)
