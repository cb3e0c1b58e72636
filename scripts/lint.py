"""Runs every linter on the files that git knows, or on the paths given.

usage: scripts/lint.py [PATH...]
"""

import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from partitioner.base.process import jobs
from partitioner.board import provision
from partitioner.board.provision import CROSS_PREFIX
from partitioner.model import wire
from partitioner.simulator import build as simulator
from partitioner.simulator import fuzz
from partitioner.spec import loader, syntax

BIN = Path(sys.executable).parent
ANALYZER = Path("partitioner/analyzer")
CPP_PROGRAMS = (ANALYZER / "frontend", ANALYZER / "engine", Path("tests/analysis/engine"))
SERVICE = Path("generated/mlkem768")  # committed, so its headers serve the programs that use it
# Inputs of the tool, in which faults and odd layout are the point, hold a file of this name.
EXEMPT = ".lint-exempt"
# The runtime is checked where it is complete: in the generated service.
NOT_COMPILED_IN_PLACE = (
    "partitioner/glue/runtime/",
    "partitioner/optee/runtime/",
    "partitioner/simulator/shim/instance.c",
)


@dataclass(frozen=True)
class Check:
    name: str
    command: list[str | Path]
    may_lack_headers: bool = False


def tracked(paths: list[str]) -> list[Path]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *paths]
    names = subprocess.run(listing, check=True, capture_output=True, text=True).stdout
    files = [Path(name) for name in names.split("\0") if Path(name).is_file()]
    return [f for f in files if not any((folder / EXEMPT).exists() for folder in f.parents)]


def first_line(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.readline(80)


def is_test(file: Path) -> bool:
    return file.parts[0] == "tests" or file.name.startswith(("test_", "conftest"))


def generated_headers(file: Path, text: str, scratch: Path) -> Iterator[str]:
    """A program with NAME.h, or in apps/NAME, is checked against the nearest service so named."""
    names = re.findall(r'^#include [<"]([\w-]+)\.h[>"]', text, re.MULTILINE)
    for name in names + ([file.parts[1]] if file.is_relative_to("apps") else []):
        places = [f"{name}.split", f"spec/{name}.split"]
        places += [f"services/{name}{rest}" for rest in (".split", ".c", f"/{name}.split")]
        found = (folder / place for folder in file.parents for place in places)
        if name != SERVICE.name and (service := next(filter(Path.is_file, found), None)):
            output = scratch / "services" / service
            if not output.exists():
                generate: list[str | Path] = [BIN / "partitioner", "generate", service]
                subprocess.run([*generate, "-o", output], check=True, capture_output=True)
            yield f"-I{output}/host/include"


def spec_macros(file: Path) -> list[str]:
    """The code in NAME/ has the macros of NAME/NAME.split, and a service's those of its spec."""
    specs = [file.parent / f"{file.parent.name}.split"]
    if file.parts[0] in ("apps", "services"):
        specs.append(Path(f"spec/{file.parts[1]}.split"))
    spec = next(filter(Path.is_file, specs), None)
    defines = loader.load(spec).all(syntax.Define) if spec else []
    return [f"-D{each.name.text}{each.parameters}={each.value}" for each in defines]


def c_flags(file: Path, scratch: Path) -> list[str]:
    images = provision.images()
    own = [f"-I{file.parent}", "-Iannotations", "-Isrc/mlkem", f"-I{SERVICE}/host/include"]
    own += ["-Itests/support/differential", *spec_macros(file)]
    arm64 = [f"--target={CROSS_PREFIX.rstrip('-')}"]
    if file.is_relative_to("partitioner/simulator"):
        (scratch / "fuzz_model.h").write_text(fuzz.model(wire.load(SERVICE)))
        return [*simulator.search_path(), f"-I{scratch}"]
    text = file.read_text(errors="replace")
    if "<unicorn/" in text:
        return [f"-isystem{resources.files('unicorn')}/include"]
    if "<tee_internal_api.h>" in text or "ta" in file.parts or "tee" in file.parts:
        kit = ["-nostdlibinc", f"-isystem{images.dev_kit}/include", "-DARM64=1", "-DTRACE_LEVEL=1"]
        return [*arm64, *kit, *own, f"-I{SERVICE}/ta"]
    own += generated_headers(file, text, scratch)
    if "<openssl/" in text or file.is_relative_to("apps"):
        own.append(f"-isystem{provision.openssl_kit()}/include")
    return [*arm64, *own, f"-isystem{images.teec}/include", f"-I{SERVICE}/host"]


def tidy_c(files: list[Path], scratch: Path) -> Iterator[Check]:
    for file in files:
        emitted = file.is_relative_to("generated") and file.parent.name not in ("ta", "host")
        if file.suffix == ".c" and not emitted and not str(file).startswith(NOT_COMPILED_IN_PLACE):
            command: list[str | Path] = [
                "clang-tidy-19",
                "--quiet",
                file,
                "--",
                *c_flags(file, scratch),
            ]
            yield Check(f"clang-tidy {file}", command, may_lack_headers=True)


def tidy_cpp(files: list[Path]) -> Iterator[Check]:
    """Each program as one unit, since LLVM's headers take nearly all of the time."""
    flags = [
        "-std=c++20",
        "-I.",
        f"-I{ANALYZER}/engine",
        "-isystem/usr/lib/llvm-19/include",
        '-DCLANG_PATH=""',
        '-DRESOURCE_DIR=""',
    ]
    options = ["--quiet", f"--config-file={ANALYZER}/.clang-tidy"]
    options += ["--checks=-clang-analyzer-*,-bugprone-suspicious-include"]
    for folder in CPP_PROGRAMS:
        if any(file.is_relative_to(folder) for file in files):
            main = folder / "Main.cpp"
            others = [f"-include{each}" for each in sorted(folder.rglob("*.cpp")) if each != main]
            command: list[str | Path] = ["clang-tidy-19", *options, main, "--", *flags, *others]
            yield Check(f"clang-tidy {folder}", command)


def checks(files: list[Path], scratch: Path) -> Iterator[Check]:
    """The slowest come first, so that they overlap with the rest."""
    written = [file for file in files if not file.is_relative_to("generated")]
    python = [f for f in written if f.suffix == ".py" or b"python" in first_line(f)[:30]]
    python = [f for f in python if f.suffix in (".py", "")]
    typed = [f for f in python if f.suffix and not is_test(f)]
    shell = [f for f in written if f.suffix == ".sh" or re.match(rb"#!.*sh\b", first_line(f))]
    native = [file for file in written if file.suffix in (".c", ".h", ".cpp")]
    yield from tidy_cpp(files)
    whole_list: list[tuple[str, list[str | Path], list[Path]]] = [
        ("mypy", [BIN / "mypy", "--strict", "--explicit-package-bases"], typed),
        ("ruff check", [BIN / "ruff", "check", "--quiet"], python),
        ("ruff format", [BIN / "ruff", "format", "--check", "--quiet"], python),
        ("clang-format", ["clang-format-19", "--dry-run", "--Werror"], native),
        ("shellcheck", ["shellcheck"], shell),
    ]
    yield from (Check(name, [*tool, *some]) for name, tool, some in whole_list if some)
    if any(file.is_relative_to("partitioner") for file in python):
        yield Check("import-linter", [BIN / "lint-imports", "--no-cache"])
    yield from tidy_c(files, scratch)


def run(check: Check) -> str:
    started = time.monotonic()
    done = subprocess.run(check.command, capture_output=True, text=True, errors="replace")
    said = done.stdout + done.stderr
    if (seconds := time.monotonic() - started) > 10:
        print(f"{check.name}: {seconds:.0f} s", flush=True)
    if not done.returncode:
        return "passed"
    if check.may_lack_headers and (header := re.search(r"'(\S+)' file not found", said)):
        print(f"skipped {check.name}: {header[1]} is not on its path", flush=True)
        return "skipped"
    print(f"FAILED {check.name}: {shlex.join(map(str, check.command[:3]))} ...\n{said}", flush=True)
    return "failed"


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(jobs()) as pool:
        outcomes = list(pool.map(run, checks(tracked(sys.argv[1:]), Path(scratch))))
    print(f"{outcomes.count('passed')} passed, {outcomes.count('failed')} failed")
    return 1 if "failed" in outcomes else 0


if __name__ == "__main__":
    sys.exit(main())
