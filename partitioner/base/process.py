"""Finds and runs other programs."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from partitioner.base import llvm
from partitioner.base.errors import UsageError

Command = Sequence[str | Path]
Done = subprocess.CompletedProcess[str]

SIGNALLED = 128  # plus the signal's number, as a shell reports it

# The Debian package of each program whose package has another name.
_PACKAGES = {
    "aarch64-linux-gnu-addr2line": "binutils-aarch64-linux-gnu",
    "aarch64-linux-gnu-gcc": "gcc-aarch64-linux-gnu",
    "apt-cache": "apt",
    "apt-get": "apt",
    "arm-linux-gnueabihf-gcc": "gcc-arm-linux-gnueabihf and libc6-dev-armhf-cross",
    "arm-none-eabi-gcc": "gcc-arm-none-eabi",
    "dpkg-deb": "dpkg",
    "dpkg-source": "dpkg-dev",
    "frama-c": "frama-c-base",
    "mke2fs": "e2fsprogs",
    "ninja": "ninja-build",
    "qemu-system-aarch64": "qemu-system-arm",
    "x86_64-linux-gnu-gcc": "gcc",
    llvm.named("clang++"): llvm.CLANG,
    llvm.named("ld.lld"): llvm.named("lld"),
    llvm.named("llvm-nm"): llvm.named("llvm"),
    llvm.named("llvm-symbolizer"): llvm.named("llvm"),
}

# A calling make exports its job server and its command line through these.
_MAKE_STATE = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES")
_STDERR = {"apart": subprocess.PIPE, "merged": subprocess.STDOUT, "shown": None}
_MOST_LINES = 60


class TimedOut(UsageError):
    """A program was stopped at its time limit."""


def find(program: str) -> str | None:
    search = os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/sbin", "/sbin"])
    return shutil.which(program, path=search)


def package_of(program: str) -> str:
    return _PACKAGES.get(program, program)


def require(program: str) -> str:
    if found := find(program):
        return found
    if os.sep in program:
        raise UsageError(f"`{program}` is not an executable file")
    raise UsageError(f"`{program}` is not installed: install {package_of(program)}")


def stamp(program: str) -> str:
    """It changes when the program does, so that a cache can be named by it."""
    path = Path(require(program)).resolve()
    return f"{path} {path.stat().st_mtime_ns}"


def attempt(
    command: Command,
    doing: str,
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: str = "",
    stderr: Literal["apart", "merged", "shown"] = "apart",
    seconds: float | None = None,
) -> Done:
    """Run a program to its end, whatever its exit status. `doing` completes "could not"."""
    inherited = os.environ if env is None else env
    try:
        return subprocess.run(
            [require(str(command[0])), *map(str, command[1:])],
            cwd=cwd,
            env={name: value for name, value in inherited.items() if name not in _MAKE_STATE},
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=_STDERR[stderr],
            encoding="utf-8",
            errors="replace",
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise TimedOut(f"could not {doing} in {seconds:g} s") from error
    except OSError as error:
        raise UsageError(f"could not {doing}: {command[0]}: {error.strerror}") from error


def call(
    command: Command,
    doing: str,
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: str = "",
) -> Done:
    """As `attempt`, for a program that must succeed. The error quotes the end of its output."""
    done = attempt(command, doing, cwd=cwd, env=env, stdin=stdin)
    if done.returncode:
        said = (done.stderr.strip() or done.stdout.strip()).splitlines()[-_MOST_LINES:]
        raise UsageError("\n".join([f"could not {doing}:", *(said or [shlex.join(done.args)])]))
    return done


def jobs() -> int:
    return len(os.sched_getaffinity(0))
