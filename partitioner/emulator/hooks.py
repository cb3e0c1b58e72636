"""Builds the small native hooks that watch each instruction."""

import ctypes
import functools
from importlib.metadata import version
from pathlib import Path

import unicorn

from partitioner.base import cache, llvm, process
from partitioner.base.digest import digest


@functools.cache
def load(source: Path) -> ctypes.CDLL:
    """Compiles `source` against the Unicorn that Python has loaded, once for each version."""
    package = Path(unicorn.__file__).parent

    def build(folder: Path) -> None:
        process.call(
            [llvm.CLANG, "-O2", "-shared", "-fPIC", "-isystem", package / "include", source,
             "-L", package / "lib", "-l:libunicorn.so.2", "-o", folder / "hooks.so"],
            "build the emulator's hooks",
        )  # fmt: skip

    name = digest(source, str(package), version("unicorn"))
    return ctypes.CDLL(str(cache.once(cache.root() / "hooks" / name, build) / "hooks.so"))
