"""Finds and runs the external programs that builds and the board need."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from partitioner.errors import UsageError

CROSS_PREFIX = "aarch64-linux-gnu-"

# The Debian package of each program whose package has another name.
PACKAGES = {
    "apt-cache": "apt",
    "apt-get": "apt",
    "dpkg-deb": "dpkg",
    "dpkg-source": "dpkg-dev",
    "mke2fs": "e2fsprogs",
    "qemu-system-aarch64": "qemu-system-arm",
    f"{CROSS_PREFIX}addr2line": "binutils-aarch64-linux-gnu",
    f"{CROSS_PREFIX}gcc": "gcc-aarch64-linux-gnu",
}

# A calling make exports its job server and its command line through these.
_MAKE_STATE = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES")


def find(program: str) -> str | None:
    search = os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/sbin", "/sbin"])
    return shutil.which(program, path=search)


def require(program: str) -> str:
    if found := find(program):
        return found
    if os.sep in program:
        raise UsageError(f"`{program}` is not an executable file")
    package = PACKAGES.get(program, program)
    raise UsageError(f"`{program}` is not installed: install {package}")


def call(
    command: Sequence[str | Path],
    doing: str,
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    """Run a program quietly. If it fails, say that we could not do `doing`, with its output."""
    words = [require(str(command[0])), *map(str, command[1:])]
    inherited = os.environ if env is None else env
    done = subprocess.run(
        words,
        cwd=cwd,
        env={name: value for name, value in inherited.items() if name not in _MAKE_STATE},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode:
        said = (done.stderr.strip() or done.stdout.strip()).splitlines()[-60:]
        raise UsageError("\n".join([f"could not {doing}:", *(said or [shlex.join(words)])]))
    return done


def jobs() -> int:
    return len(os.sched_getaffinity(0))
