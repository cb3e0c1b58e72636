"""Folders in the user's cache that are made once, under a lock, and appear whole."""

import fcntl
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from partitioner.base.errors import UsageError

_IN_USE_SECONDS = 4 * 3600

T = TypeVar("T")


def root() -> Path:
    if chosen := os.environ.get("PARTITIONER_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "partitioner"


def of_adapters() -> Path:
    """The C that is written for specs, and then read as a part of their sources."""
    return root().resolve() / "adapters"


def optional(name: str) -> Path | None:
    """A folder for what only saves time, or None if it cannot be written."""
    folder = root() / name
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None


def progress(message: str) -> None:
    print(f"partitioner: {message}", file=sys.stderr, flush=True)


@contextmanager
def locked(folder: Path, *, quiet: bool = False) -> Iterator[None]:
    """Keep other processes out of `folder`, which need not exist yet."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = folder.with_name(f".{folder.name}.lock").open("w")
    except OSError as error:
        raise UsageError(f"cannot write to {folder.parent}: {error.strerror}") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if not quiet:
                progress(f"waiting for another process that is making {folder}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def once(folder: Path, fill: Callable[[Path], None], *, quiet: bool = False) -> Path:
    """Return `folder`, first having `fill` make its contents if it does not exist."""
    if folder.is_dir():
        return folder
    with locked(folder, quiet=quiet):
        if not folder.is_dir():
            draft = folder.with_name(f".{folder.name}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                fill(draft)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return folder


def remembered(
    folder: Path, kind: type[T], compute: Callable[[], T], is_worth_keeping: Callable[[T], bool]
) -> T:
    """The record that `folder` holds, or else a new one."""
    if folder.is_dir():
        return msgspec.json.decode((folder / "result.json").read_bytes(), type=kind)
    result = compute()

    def fill(draft: Path) -> None:
        (draft / "result.json").write_bytes(msgspec.json.encode(result))

    if is_worth_keeping(result):
        once(folder, fill)
    return result


def latest(parent: Path, stem: str, version: str, fill: Callable[[Path], None]) -> Path:
    """As `once`, and removes the other versions, but for those that may still be in use."""
    folder = once(parent / f"{stem}-{version}", fill)
    folder.touch()
    for other in parent.glob(f"{stem}-*"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > _IN_USE_SECONDS:
                shutil.rmtree(other)
                other.with_name(f".{other.name}.lock").unlink()
    return folder
