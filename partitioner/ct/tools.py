"""Runs other programs, and builds the small native hooks."""

import ctypes
import functools
import hashlib
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import unicorn

from partitioner.errors import UsageError


def run(command: Sequence[str | Path], text: str = "") -> str:
    try:
        done = subprocess.run(
            command, input=text, capture_output=True, encoding="utf-8", errors="replace"
        )
    except FileNotFoundError:
        raise UsageError(f"{command[0]} is not installed; `make packages-ct` adds it") from None
    if done.returncode:
        raise UsageError(f"{command[0]} failed:\n{done.stderr.strip()}")
    return done.stdout


def cache_directory() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    path = home / "partitioner" / "ct"
    path.mkdir(parents=True, exist_ok=True)
    return path


@functools.cache
def load_hooks(source: Path) -> ctypes.CDLL:
    """Compiles `source` against the Unicorn that Python has loaded, once for each version."""
    package = Path(unicorn.__file__).parent
    digest = hashlib.sha256(source.read_bytes() + f"{package}{unicorn.__version__}".encode())
    library = cache_directory() / f"{source.stem}-{digest.hexdigest()[:16]}.so"
    if not library.exists():
        with tempfile.TemporaryDirectory(dir=library.parent) as scratch:
            built = Path(scratch) / library.name
            run(["clang-19", "-O2", "-shared", "-fPIC", "-isystem", package / "include", source,
                 "-L", package / "lib", "-l:libunicorn.so.2", "-o", built])  # fmt: skip
            built.replace(library)
    return ctypes.CDLL(str(library))
