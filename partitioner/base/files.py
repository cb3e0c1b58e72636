"""Writes files, and finds those that the tool ships."""

import fcntl
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from partitioner.base.errors import UsageError

PACKAGE = Path(__file__).resolve().parents[1]


def annotations_dir() -> Path:
    """The folder of split.h: inside an installed package, beside it in a checkout."""
    for folder in (PACKAGE / "annotations", PACKAGE.parent / "annotations"):
        if (folder / "split.h").is_file():
            return folder
    raise UsageError(f"split.h is missing from {PACKAGE}: install partitioner again")


def write(path: Path, data: bytes, *, executable: bool = False) -> Path:
    """Replace a file whole. One that is already right keeps its date, for the user's make."""
    if not path.is_file() or path.read_bytes() != data:
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            draft.write_bytes(data)
            if executable:
                draft.chmod(0o755)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    return path


def write_tree(folder: Path, files: Mapping[str, str]) -> None:
    """Put texts, by their relative paths, into a scratch folder."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(errors="surrogateescape"))


def read_tree(folder: Path) -> dict[str, str]:
    """The inverse of `write_tree`."""
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        str(path.relative_to(folder)): path.read_bytes().decode(errors="surrogateescape")
        for path in found
    }


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Take turns with other processes at a folder that exists. It leaves no lock file."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        # NFS cannot lock a folder, and there the commands must take turns themselves.
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
