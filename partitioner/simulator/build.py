"""Compiles both halves of a generated folder for this machine, with ASan and UBSan."""

import platform
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from partitioner.base import cache, llvm
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.base.files import annotations_dir
from partitioner.base.process import call, jobs
from partitioner.board import provision
from partitioner.build.compile import identify
from partitioner.model import wire
from partitioner.model.target import Target

SHIM = Path(__file__).parent / "shim"
COMPILER = llvm.CLANG
_SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
_COMMON = ["-O1", "-g", "-fno-omit-frame-pointer", "-DSPLIT_SIMULATOR=1"]
_ONE_DATA_SECTION = ["-fno-sanitize-address-globals-dead-stripping", "-fno-data-sections"]
_CRYPTO_UNITS = ("aead.c", "bigint.c", "digest.c", "ecdh.c", "ecdsa.c", "keys.c")
_SHIM_UNITS = ("client.c", "core.c", "storage.c", "system_pta.c", *_CRYPTO_UNITS)
_PORTABLE_FLAG = re.compile(
    r"-([DUI]|std=|include|f(wrapv|signed-char|ms-ext|no-(strict-|delete-null|builtin)))|[^-]"
)

# Writes the C twins of assembly externals into a folder, and returns the files to compile
# and the names that they define.
Twins = Callable[[Path], tuple[list[Path], list[str]]]


@dataclass(frozen=True)
class Simulated:
    service: wire.Wire
    generated: Path
    folder: Path

    def link(
        self,
        sources: Sequence[Path],
        output: Path,
        *,
        also: Sequence["Simulated"] = (),
        flags: Sequence[str] = (),
    ) -> Path:
        """Compile a host program with this service, and any others, inside it."""
        services = (self, *also)
        done = call(
            [
                COMPILER, *_COMMON, *_SANITIZERS, *search_path(), "-Wall",
                _sign_of_char(self.service),
                *(f"-I{each.generated}/host/include" for each in services),
                *(source.absolute() for source in sources),
                *(half for each in services for half in sorted(each.folder.glob("*.o"))),
                *sorted(_shim().glob("*.o")), *flags, "-lcrypto", "-lm", "-pthread", "-o", output,
            ],
            f"link {sources[0]} with the simulator",
        )  # fmt: skip
        sys.stderr.write(done.stderr)
        return output


def search_path() -> list[str]:
    """The real TEE headers, behind this machine's C library."""
    images = provision.images()
    behind = (images.dev_kit / "include", images.teec / "include")
    return [f"-I{SHIM}", f"-isystem{SHIM}/include", *(f"-idirafter{path}" for path in behind)]


def build(
    generated: Path, output: Path, *, twins: Twins | None = None, fuzzing: bool = False
) -> Simulated:
    generated = generated.absolute()
    identify(generated)
    service = wire.load(generated)
    if service.target.word != 8 or service.host_target:
        raise UsageError(
            "the simulator runs only what was generated for 64 bits",
            "pass --ta-target aarch64 --host-target aarch64, or run it on the board",
        )
    flags = [*_COMMON, *_SANITIZERS, *_ONE_DATA_SECTION, *search_path(), "-w"]
    flags.append(_sign_of_char(service))
    flags += ["-fsanitize=fuzzer-no-link"] if fuzzing else []
    stem = "fuzzing" if fuzzing else "simulator"
    halves = output.absolute() / ".halves"

    def fill(folder: Path) -> None:
        _require_packages()
        stand_ins = _twins(service, folder, twins, flags)
        ta = _compile_half(
            service.ta, service.target, generated / "ta", folder, flags, [SHIM / "instance.c"]
        )
        _combine([*ta, *stand_ins], folder / "ta.o", [], ["-T", SHIM / "instance.ld"])
        if not fuzzing:  # the fuzzer speaks to the TA alone
            host = _compile_half(
                service.host, service.target, generated / "host", folder, flags, []
            )
            names = _text(generated / "host/exports.txt").split()
            _combine([*host, *stand_ins], folder / "host.o", names)
        shutil.rmtree(folder / "objects")

    inputs = digest(generated / "ta", generated / "host", SHIM, *flags)
    return Simulated(service, generated, cache.latest(halves, stem, inputs, fill))


def _sign_of_char(service: wire.Wire) -> str:
    return "-fsigned-char" if service.target.signed_char else "-funsigned-char"


def _text(file: Path) -> str:
    return file.read_text(errors="replace")


def _require_packages() -> None:
    runtime = call([COMPILER, "-print-runtime-dir"], "find the sanitizers").stdout.strip()
    needed = {
        f"libclang-rt-{llvm.VERSION}-dev": any(Path(runtime).parent.rglob("libclang_rt.asan*")),
        "libsimde-dev": Path("/usr/include/simde").is_dir(),
        "libssl-dev": Path("/usr/include/openssl").is_dir(),
    }
    if missing := [package for package, present in needed.items() if not present]:
        raise UsageError(f"the simulator needs {', '.join(missing)}: run `make packages-test`")


def _runs_here(unit: str, target: Target) -> bool:
    return unit.endswith(".c") or platform.machine() == target.architecture


def _twins(service: wire.Wire, folder: Path, twins: Twins | None, flags: list[str]) -> list[Path]:
    units_of_both = service.ta.units + service.host.units
    assembly = [unit for unit in units_of_both if not _runs_here(unit, service.target)]
    if not assembly:
        return []
    units, names = twins(folder / "twins") if twins else ([], [])
    if not units:
        raise UsageError(
            f"the simulator cannot run {Path(assembly[0]).name}",
            "name the service by its spec, in which that external must have a `twin`",
        )
    objects = _compile(
        units, folder / "twins", folder / "objects/twins", [*flags, f"-I{annotations_dir()}"]
    )
    # Twins repeat some of the service's own functions, so only their new names stay global.
    return [_combine(objects, folder / "objects/twins.o", names)]


def _compile_half(
    half: wire.Build,
    target: Target,
    source: Path,
    folder: Path,
    flags: list[str],
    extra: list[Path],
) -> list[Path]:
    own = [flag for flag in half.flags + half.external_flags if _PORTABLE_FLAG.match(flag)]
    includes = [f"-I{source / name}" for name in (".", *half.include_dirs)]
    units = [source / unit for unit in half.units if _runs_here(unit, target)] + extra
    output, flags = folder / "objects" / source.name, [*flags, *includes, *own]
    objects = _compile(units, source, output, flags)
    for number, unit in enumerate(unit for unit in half.units if not _runs_here(unit, target)):
        # Assembly for this machine overrides its twin, which is weak. Other assembly fails.
        with suppress(UsageError):
            objects += _compile([source / unit], source, output / f"assembly-{number}", flags)
    return objects


def _compile(units: Sequence[Path], cwd: Path, output: Path, flags: list[str]) -> list[Path]:
    output.mkdir(parents=True, exist_ok=True)

    def one(number: int, unit: Path) -> Path:
        made = output / f"{number}.o"
        command: list[str | Path] = [COMPILER, *flags, "-c", unit, "-o", made]
        call(command, f"compile {unit} for the simulator", cwd=cwd)
        return made

    with ThreadPoolExecutor(jobs()) as pool:
        return list(pool.map(one, range(len(units)), units))


def _combine(
    objects: list[Path], output: Path, exported: Iterable[str], options: Sequence[str | Path] = ()
) -> Path:
    """Join objects and hide their names, since the two halves may define the same ones."""
    call(["ld", "-r", "--force-group-allocation", *options, *objects, "-o", output], "join objects")
    kept = [f"--keep-global-symbol={name}" for name in sorted({*exported, "split_nothing"})]
    call(["objcopy", *kept, output], "hide symbols")
    return output


def _shim() -> Path:
    def fill(folder: Path) -> None:
        units = [SHIM / name for name in _SHIM_UNITS]
        _compile(units, SHIM, folder, [*_COMMON, *_SANITIZERS, *search_path()])

    return cache.once(cache.root() / f"simulator-{digest(SHIM, *_COMMON, *_SANITIZERS)}", fill)
