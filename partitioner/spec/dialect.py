"""Flags that change what C means. A half must be compiled with those that the analysis saw."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from partitioner.base import lexer
from partitioner.base.errors import UsageError
from partitioner.base.wording import shown
from partitioner.model import target
from partitioner.model.program import Source

# Each gives a meaning to code that had none, so it does no harm to files that lacked it.
_PERMISSIONS = {
    "-fwrapv": "-fno-wrapv",
    "-fno-strict-overflow": "-fstrict-overflow",
    "-fno-strict-aliasing": "-fstrict-aliasing",
    "-fno-delete-null-pointer-checks": "-fdelete-null-pointer-checks",
    "-fms-extensions": "-fno-ms-extensions",
}
_UNDOING = {"-fwrapv": ["-ftrapv"]}
_SIGNED_CHAR = ("-fsigned-char", "-fno-unsigned-char")
_UNSIGNED_CHAR = ("-funsigned-char", "-fno-signed-char")  # the target's own
_PROCESSOR = ("-march=", "-mcpu=")
# The glue, OP-TEE and the user's program share types with the halves, and would not follow.
_LAYOUT = (
    "-fshort-enums", "-fshort-wchar", "-fpack-struct", "-funsigned-bitfields", "-mabi=ilp32",
    "-mabi=apcs", "-mabi=atpcs", "-mbig-endian", "-mstructure-size-boundary",
)  # fmt: skip


def is_dialect(flag: str) -> bool:
    """Whether a flag of another build matters here. Its processor may not be the TA's."""
    known = (*_PERMISSIONS, *_PERMISSIONS.values(), *_SIGNED_CHAR, *_UNSIGNED_CHAR)
    return flag in known or flag.startswith(_LAYOUT)


def for_half(
    sources: Sequence[Source], side: str, own: Sequence[str], *, is_as_read: bool = True
) -> list[str]:
    """The flags for a half: those carried over from reading, and then the spec's `own`.

    Unless it `is_as_read`, its target is not the one for which the sources were read.
    """
    _refuse_layouts(f"`flags {side}`", own)
    carried = dict.fromkeys(target.DEFINED_BEHAVIOUR)
    for source in sources:
        _refuse_layouts(shown(Path(source.path)), source.flags)
        for flag, opposite in _PERMISSIONS.items():
            if _is_on(source.flags, [flag], [opposite]):
                carried[flag] = None
        if is_as_read:
            carried |= dict.fromkeys(flag for flag in source.flags if flag.startswith(_PROCESSOR))
    signed = {_has_signed_char(source.flags): Path(source.path) for source in sources}
    if len(signed) > 1:
        raise UsageError(
            f"`char` is signed in {shown(signed[True])} but not in {shown(signed[False])}",
            'choose for all files, as in `flags source "-fsigned-char";`',
        )
    flags = [*carried, *([_SIGNED_CHAR[0]] if True in signed else []), *own]
    for needed in target.DEFINED_BEHAVIOUR:
        if not _is_on(flags, [needed], [_PERMISSIONS[needed], *_UNDOING.get(needed, [])]):
            raise UsageError(
                f"`flags {side}` undoes {needed}, which the analysis relies on", "drop that flag"
            )
    if _has_signed_char(flags) != (True in signed):
        raise UsageError(
            f"`flags {side}` gives `char` another sign than the analysis sees",
            "move the flag to `flags source`, which reaches both halves",
        )
    return flags


def check_outside(name: str, flags: Sequence[str], sources: Sequence[Source]) -> None:
    """Refuses flags from the environment that would change the meaning that was analysed."""
    _refuse_layouts(f"${name}", flags)
    is_signed = any(_has_signed_char(source.flags) for source in sources)
    opposed = [*(_UNSIGNED_CHAR if is_signed else _SIGNED_CHAR)]
    for needed in target.DEFINED_BEHAVIOUR:
        opposed += [_PERMISSIONS[needed], *_UNDOING.get(needed, [])]
    if flag := next((flag for flag in flags if flag in opposed), None):
        raise UsageError(
            f"${name} has {flag}, which gives the C another meaning than the analysis saw",
            "drop the flag; the sign of `char` is chosen by `flags source` in the spec",
        )


def check_macros(side: str, own: Sequence[str], files: Iterable[str]) -> None:
    """Refuses a `-D` for one half that would change the text of its `files`."""
    names = re.findall(r"(?:^| )-D ?(\w+)", " ".join(own))
    text = "\n".join(files) if names else ""
    words = set(lexer.words(text))
    for name in names:
        if name in words and not re.search(rf"#\s*(define|undef)\s+{name}\b", text):
            raise UsageError(
                f"`flags {side}` defines `{name}`, which the code uses, but the analysis saw no "
                "such macro",
                f"write `define {name}` in the spec instead",
            )


def _is_on(flags: Sequence[str], on: Sequence[str], off: Sequence[str]) -> bool:
    return next((flag in on for flag in reversed(flags) if flag in on or flag in off), False)


def _has_signed_char(flags: Sequence[str]) -> bool:
    return _is_on(flags, _SIGNED_CHAR, _UNSIGNED_CHAR)


def _refuse_layouts(holder: str, flags: Sequence[str]) -> None:
    if flag := next((flag for flag in flags if flag.startswith(_LAYOUT)), None):
        raise UsageError(
            f"{holder} has {flag}, but the halves must lay out types as OP-TEE and the host do",
            "drop the flag; fixed-width types and `packed` say the same in the source",
        )


def with_own_headers(flags: Sequence[str]) -> tuple[str, ...]:
    """Turns `-isystem` into a last `-I`, so that a half brings those headers with it.

    The folders of a C library or a compiler stay as they are, since each half has its own.
    """
    kept: list[str] = []
    last: list[str] = []
    words = iter(flags)
    for word in words:
        if not word.startswith("-isystem"):
            kept.append(word)
            continue
        folder = word.removeprefix("-isystem") or next(words, "")
        if any(Path(folder, name).is_file() for name in ("stddef.h", "string.h", "sys/types.h")):
            kept += ["-isystem", folder]
        else:
            last.append(f"-I{folder}")
    return (*kept, *last)
