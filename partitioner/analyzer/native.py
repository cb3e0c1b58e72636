"""Finds the C++ programs of the analyzer, building them if needed."""

import os
import sys
from pathlib import Path
from typing import Literal

from partitioner.base import cache, files, llvm, process
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError

Tool = Literal["frontend", "engine"]
TOOLS: tuple[Tool, ...] = ("frontend", "engine")

_PACKAGE = files.PACKAGE
_ANALYZER = _PACKAGE / "analyzer"
_COMPILERS = {"C": llvm.CLANG, "CXX": llvm.named("clang++")}
_LIBRARIES = (
    f"llvm-{llvm.VERSION}-dev libclang-{llvm.VERSION}-dev libclang-cpp{llvm.VERSION}-dev libz3-dev"
)


def tool(name: Tool) -> Path:
    """A program from $PARTITIONER_TOOLS, or from the package, or else built from its sources."""
    return _supplied(name) or built(name)


def ready(name: Tool) -> Path | None:
    """The program, if using it needs no build."""
    return _supplied(name) or _reusable(name)


def _supplied(name: Tool) -> Path | None:
    return _first(f"partitioner-{name}", _PACKAGE / "bin")


def _reusable(name: Tool) -> Path | None:
    return _first(versioned(name), _build_dir() / "bin")


def _first(program: str, own: Path) -> Path | None:
    for folder in (os.environ.get("PARTITIONER_TOOLS"), own):
        if folder and Path(folder, program).is_file():
            return Path(folder).resolve() / program
    return None


def _build_dir() -> Path:
    if (_PACKAGE.parent / "pyproject.toml").is_file():
        return _PACKAGE.parent / "build" / "analyzer"
    # CMake ties a build folder to one source folder.
    return cache.root() / f"analyzer-{digest(str(_PACKAGE))}"


def versioned(name: Tool) -> str:
    """The name ends in the digest of the sources, so a program with that name can be reused."""
    sources = [path for path in (_ANALYZER / "CMakeLists.txt", _ANALYZER / name) if path.exists()]
    return f"partitioner-{name}-{digest(*sources)}"


def built(name: Tool) -> Path:
    """The program that today's sources give."""
    if found := _reusable(name):
        return found
    binary = _build_dir() / "bin" / versioned(name)
    try:
        with cache.locked(binary.parent):
            if not binary.exists():
                _publish(_build(f"partitioner-{name}"), binary)
    except OSError as error:
        raise UsageError(f"cannot build {binary}: {error.strerror}") from error
    return binary


def check_loads(program: Path) -> None:
    """A wheel carries the programs, but not the LLVM libraries that they use."""
    tracing = {**os.environ, "LD_TRACE_LOADED_OBJECTS": "1"}  # lists them, and runs nothing
    listed = process.attempt([program], "start the analyzer", env=tracing, stderr="merged").stdout
    if missing := [line.strip() for line in listed.splitlines() if "not found" in line]:
        raise UsageError(
            f"{program.name} cannot start ({missing[0]}): install {llvm.CLANG}, or else "
            "install partitioner from its sources, which builds it for this system"
        )


def check_can_build() -> None:
    for program in ("cmake", "ninja", _COMPILERS["CXX"]):
        if not process.find(program):
            package = process.package_of(program)
            raise UsageError(f"`{program}` is needed to build the analyzer: install {package}")


def _build(program: str) -> Path:
    check_can_build()
    print(f"Building {program}; this happens once.", file=sys.stderr)
    folder, doing = _build_dir(), f"build the analyzer, which needs {_LIBRARIES}"
    if not (folder / "build.ninja").exists():
        compilers = [f"-DCMAKE_{language}_COMPILER={name}" for language, name in _COMPILERS.items()]
        process.call(["cmake", "-G", "Ninja", "-S", _ANALYZER, "-B", folder, *compilers], doing)
    jobs = str(process.jobs())
    process.call(["cmake", "--build", folder, "--target", program, "--parallel", jobs], doing)
    return folder / program


def _publish(built: Path, binary: Path) -> None:
    """Installs a copy, so that a later build never writes to a program that is running."""
    binary.parent.mkdir(exist_ok=True)
    files.write(binary, built.read_bytes(), executable=True)
    versions = sorted(binary.parent.glob(f"{built.name}-*"), key=lambda path: path.stat().st_mtime)
    for old in versions[:-2]:
        if old != binary:
            old.unlink()
