"""What is measured, and how each program and TA is built."""

import subprocess
import sys
import uuid
from dataclasses import dataclass, replace
from pathlib import Path

from bench.results import COMPARED_BACKENDS, HARDENED, RELEASE
from partitioner.base.errors import UsageError
from partitioner.board import kinds
from partitioner.build import for_board, toolchain
from partitioner.build.compile import compile_service, link_program
from partitioner.model.target import AARCH64, ARMV7

ROOT = Path(__file__).resolve().parents[1]
SETS = (512, 768, 1024)

_ON_RELEASE = ("ree", "full_tee", "split")
_HERE = ROOT / "bench"
_SOURCE = ROOT / "src/mlkem"
# The neon back end's options for the host, as in spec/parts/mlkem.split.
_ASSEMBLY = ["-DMLKEM_ASSEMBLY", "-DKECCAK_USE_X18"]
_UNSPLIT_FLAGS = ["-O2", "-mtune=cortex-a53", *_ASSEMBLY, f"-I{ROOT / 'annotations'}"]


@dataclass(frozen=True)
class Subject:
    level: int
    variant: str
    driver: str
    spec: str | None = None
    options: tuple[str, ...] = ()  # of `partitioner generate`
    board: str = kinds.DEFAULT

    @property
    def name(self) -> str:
        return f"mlkem{self.level}-{self.variant}"

    @property
    def full_name(self) -> str:
        return self.name if self.board == kinds.DEFAULT else f"{self.board}/{self.name}"


def everything() -> list[Subject]:
    subjects = []
    for level in SETS:
        spec = f"mlkem{level}"
        subjects += [
            Subject(level, "ree", "unsplit.c"),
            Subject(level, "full_tee", "key_service.c", spec, ("--whole",)),
            Subject(level, "split", "key_service.c", spec),
            Subject(level, "portable", "key_service.c", spec, ("--backend", "portable")),
            Subject(level, "openssl", "openssl.c"),
        ]
    armv7 = ("--ta-target", "armv7", "--host-target", "aarch64")
    return [
        *subjects,
        Subject(768, "armv7", "key_service.c", "mlkem768", armv7),
        Subject(512, "core", "core_service.c", "mlkem512-core"),
        Subject(512, "passive", "core_service.c", "mlkem512-passive"),
        Subject(512, "published", "core_service.c", "mlkem512-published", ("--allow-unsound",)),
        *(replace(each, board=RELEASE) for each in subjects if each.variant in _ON_RELEASE),
        *(
            Subject(level, name, "key_service.c", f"mlkem{level}", ("--backend", name), HARDENED)
            for level in SETS
            for name in COMPARED_BACKENDS
        ),
    ]


def build(subject: Subject, folder: Path, *, for_device: bool) -> list[Path]:
    """The subject's program, and then its signed TA if it has one."""
    folder = folder / subject.full_name
    folder.mkdir(parents=True, exist_ok=True)
    targets = (ARMV7 if subject.variant == "armv7" else AARCH64), AARCH64
    tools = (
        toolchain.from_environment(*targets)
        if for_device
        else toolchain.of_board(*targets, subject.board)
    )
    sources = [_HERE / "measure.c", _HERE / subject.driver]
    flags = [f"-DMLKEM_SET={subject.level}", "-Wl,--wrap=TEEC_InvokeCommand"]
    if subject.variant == "ree":
        sources += [*sorted(_SOURCE.glob("*.c")), ROOT / "src/keccak/keccak_a64.S"]
        flags += _UNSPLIT_FLAGS
    if subject.variant == "split":
        flags.append("-DWITH_BATCHES")
    if subject.spec is None:
        return [link_program(sources, folder / subject.name, tools, flags=flags)]

    generated = folder / "generated"
    partitioner("generate", _renamed(subject, folder), *subject.options, "-o", generated)
    compiled = compile_service(generated, folder, tools)
    if for_device:
        partitioner(
            "build", generated, "--build-dir", folder, "--allow-test-key", "--allow-unsound"
        )
        ta = folder / f"{compiled.identity.uuid}.ta"
    else:
        ta = for_board.build(generated, folder, subject.board).ta
    return [link_program(sources, folder / subject.name, tools, [compiled], flags), ta]


def _renamed(subject: Subject, folder: Path) -> Path:
    """The shipped spec with one name for the drivers, and a UUID that lets all be installed."""
    base = Path(*[".."] * len(folder.relative_to(ROOT).parts), f"spec/{subject.spec}.split")
    identity = uuid.uuid5(uuid.NAMESPACE_URL, f"partitioner:bench:{subject.name}")
    spec = folder / "subject.split"
    spec.write_text(f'service subject extends "{base}";\nuuid "{identity}";\n')
    return spec


def partitioner(*arguments: str | Path) -> None:
    command = [sys.executable, "-m", "partitioner", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise UsageError(f"cannot {arguments[0]} {arguments[1]}:\n{done.stdout}{done.stderr}")
