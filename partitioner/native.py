"""Finds the C++ programs and the headers that the tool runs on, building the programs if needed."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Literal

from partitioner.errors import UsageError

Tool = Literal["frontend", "engine"]

_PACKAGE = Path(__file__).resolve().parent
_ANALYZER = _PACKAGE / "analyzer"
_PROGRAMS = {"cmake": "cmake", "ninja": "ninja-build", "clang++-19": "clang-19"}
_LIBRARIES = "llvm-19-dev libclang-19-dev libclang-cpp19-dev"


def annotations_dir() -> Path:
    """The folder of split.h: inside an installed package, beside it in a checkout."""
    for folder in (_PACKAGE / "annotations", _PACKAGE.parent / "annotations"):
        if (folder / "split.h").is_file():
            return folder
    raise UsageError(f"split.h is missing from {_PACKAGE}: install partitioner again")


def tool(name: Tool) -> Path:
    """A program from $PARTITIONER_TOOLS, or from the package, or else built from its sources."""
    program = f"partitioner-{name}"
    for folder in (os.environ.get("PARTITIONER_TOOLS"), _PACKAGE / "bin"):
        if folder and (Path(folder) / program).is_file():
            return Path(folder).resolve() / program

    folder = _build_dir()
    binary = folder / "bin" / f"{program}-{_digest(name)}"
    if binary.exists():
        return binary
    try:
        binary.parent.mkdir(parents=True, exist_ok=True)
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not binary.exists():
                _build(program, folder)
                _publish(folder / program, binary)
    except OSError as error:
        raise UsageError(f"cannot build {program} in {folder}: {error.strerror}") from error
    return binary


def _build_dir() -> Path:
    if (_PACKAGE.parent / "pyproject.toml").is_file():
        return _PACKAGE.parent / "build" / "analyzer"
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    # CMake ties a build folder to one source folder.
    installation = hashlib.sha256(bytes(_PACKAGE)).hexdigest()[:12]
    return cache / "partitioner" / f"analyzer-{installation}"


def _digest(name: Tool) -> str:
    digest = hashlib.sha256()
    for path in [_ANALYZER / "CMakeLists.txt", *sorted((_ANALYZER / name).rglob("*"))]:
        if path.is_file():
            digest.update(path.name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


def _build(program: str, folder: Path) -> None:
    for command, package in _PROGRAMS.items():
        if shutil.which(command) is None:
            raise UsageError(f"`{command}` is needed to build the analyzer: install {package}")
    print(f"Building {program}; this happens once.", file=sys.stderr)
    if not (folder / "build.ninja").exists():
        compilers = ["-DCMAKE_C_COMPILER=clang-19", "-DCMAKE_CXX_COMPILER=clang++-19"]
        _run(["cmake", "-G", "Ninja", "-S", str(_ANALYZER), "-B", str(folder), *compilers])
    jobs = len(os.sched_getaffinity(0))
    _run(["cmake", "--build", str(folder), "--target", program, "--parallel", str(jobs)])


def _run(command: list[str]) -> None:
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
    if result.returncode != 0:
        tail = "\n".join(result.stdout.splitlines()[-25:])
        raise UsageError(f"cannot build the analyzer, which needs {_LIBRARIES}:\n{tail}")


def _publish(built: Path, binary: Path) -> None:
    """Installs a copy, so that a later build never writes to a program that is running."""
    staged = binary.with_name("staged")
    shutil.copy2(built, staged)
    staged.replace(binary)
    versions = sorted(binary.parent.glob(f"{built.name}-*"), key=lambda path: path.stat().st_mtime)
    for old in versions[:-2]:
        if old != binary:
            old.unlink()


if __name__ == "__main__":
    try:
        print(tool("frontend"), tool("engine"), sep="\n")
    except UsageError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
