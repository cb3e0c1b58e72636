"""Replaces an output folder whole, or not at all."""

import ctypes
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from partitioner.base.errors import UsageError
from partitioner.base.files import held
from partitioner.base.wording import shown

MARKER = ".partitioner"
_MARKER_TEXT = "Made by partitioner, which replaces this folder whole. Keep nothing else here.\n"

_AT_FDCWD = -100
_RENAME_EXCHANGE = 2


def is_ours(folder: Path) -> bool:
    return os.path.isfile(folder / MARKER)  # noqa: PTH113 (Path raises if it may not look)


def check_replaceable(folder: Path, inputs: Iterable[Path] = ()) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise UsageError(f"{shown(folder)} is not a folder")
    advice = "choose another folder with -o"
    if any(folder.iterdir()) and not is_ours(folder):
        raise UsageError(f"will not replace {shown(folder)}: partitioner did not make it", advice)
    for path in (Path.cwd(), *inputs):
        if path.resolve().is_relative_to(folder.resolve()):
            what = "the working folder" if path == Path.cwd() else shown(path)
            raise UsageError(f"will not replace {shown(folder)}: it holds {what}", advice)


def replace(folder: Path, files: Mapping[str, str]) -> None:
    check_replaceable(folder)
    folder = folder.resolve()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (
            held(folder.parent),
            tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as scratch,
        ):
            new = Path(scratch, "new")
            for name, text in {MARKER: _MARKER_TEXT, **files}.items():
                _write(new, name, text.encode(errors="surrogateescape"), folder)
            _swap(new, folder)
    except OSError as error:
        raise UsageError(f"cannot write {shown(folder)}: {error.strerror}") from None


def _write(root: Path, name: str, data: bytes, previous: Path) -> None:
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise ValueError(f"{name} is outside the output folder")
    path, old = root / name, previous / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    if old.is_file() and old.read_bytes() == data:
        shutil.copystat(old, path)  # so that make rebuilds only what changed


def _swap(new: Path, folder: Path) -> None:
    if not folder.exists():
        new.rename(folder)
    elif not _exchange(new, folder):
        old = folder.rename(new.with_name("old"))
        try:
            new.rename(folder)
        except BaseException:
            old.rename(folder)
            raise


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, if the C library and the file system can."""
    renameat2 = getattr(ctypes.CDLL(None), "renameat2", None)
    return bool(
        renameat2
        and renameat2(_AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE) == 0
    )
