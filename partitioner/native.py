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
TOOLS: tuple[Tool, ...] = ("frontend", "engine")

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
    return _supplied(name) or built(name)


def ready(name: Tool) -> Path | None:
    """The program, if using it needs no build."""
    return _supplied(name) or _reusable(name)


def _supplied(name: Tool) -> Path | None:
    return _first(f"partitioner-{name}", _PACKAGE / "bin")


def _reusable(name: Tool) -> Path | None:
    return _first(f"partitioner-{name}-{digest(name)}", _build_dir() / "bin")


def _first(program: str, own: Path) -> Path | None:
    for folder in (os.environ.get("PARTITIONER_TOOLS"), own):
        if folder and Path(folder, program).is_file():
            return Path(folder).resolve() / program
    return None


def built(name: Tool) -> Path:
    """The program that today's sources give: its name ends in their digest, so it can be reused."""
    if found := _reusable(name):
        return found
    program, folder = f"partitioner-{name}", _build_dir()
    binary = folder / "bin" / f"{program}-{digest(name)}"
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


def check_loads(program: Path) -> None:
    """A wheel carries the programs, but not the LLVM libraries that they use."""
    tracing = {**os.environ, "LD_TRACE_LOADED_OBJECTS": "1"}  # lists them, and runs nothing
    try:
        listed = subprocess.run(
            [program], env=tracing, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
    except OSError as error:
        raise UsageError(f"cannot run {program}: {error.strerror}") from error
    lines = (listed.stdout + listed.stderr).splitlines()
    if missing := [line.strip() for line in lines if "not found" in line]:
        raise UsageError(
            f"{program.name} cannot start ({missing[0]}): install clang-19, or else "
            "install partitioner from its sources, which builds it for this system"
        )


def _build_dir() -> Path:
    if (_PACKAGE.parent / "pyproject.toml").is_file():
        return _PACKAGE.parent / "build" / "analyzer"
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    # CMake ties a build folder to one source folder.
    installation = hashlib.sha256(bytes(_PACKAGE)).hexdigest()[:12]
    return cache / "partitioner" / f"analyzer-{installation}"


def digest(name: Tool) -> str:
    sources = hashlib.sha256()
    for path in [_ANALYZER / "CMakeLists.txt", *sorted((_ANALYZER / name).rglob("*"))]:
        if path.is_file():
            sources.update(path.name.encode() + b"\0" + path.read_bytes())
    return sources.hexdigest()[:16]


def check_can_build() -> None:
    for command, package in _PROGRAMS.items():
        if shutil.which(command) is None:
            raise UsageError(f"`{command}` is needed to build the analyzer: install {package}")


def _build(program: str, folder: Path) -> None:
    check_can_build()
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
