"""Runs other programs, and builds the small native hooks."""

import ctypes
import functools
import hashlib
import subprocess
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import unicorn

from partitioner.board import cache
from partitioner.errors import UsageError
from partitioner.tools import find


def run(command: Sequence[str | Path], text: str = "") -> str:
    if not find(str(command[0])):
        raise UsageError(f"`{command[0]}` is not installed: run `make packages-base packages-ct`")
    done = subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise UsageError(f"{command[0]} failed:\n{done.stderr.strip()}")
    return done.stdout


@functools.cache
def load_hooks(source: Path) -> ctypes.CDLL:
    """Compiles `source` against the Unicorn that Python has loaded, once for each version."""
    package = Path(unicorn.__file__).parent
    digest = hashlib.sha256(source.read_bytes() + f"{package}{version('unicorn')}".encode())

    def build(folder: Path) -> None:
        run(["clang-19", "-O2", "-shared", "-fPIC", "-isystem", package / "include", source,
             "-L", package / "lib", "-l:libunicorn.so.2", "-o", folder / "hooks.so"])  # fmt: skip

    folder = cache.once(cache.root() / "hooks" / digest.hexdigest()[:16], build)
    return ctypes.CDLL(str(folder / "hooks.so"))
