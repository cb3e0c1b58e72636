"""The checks of the ML-KEM code itself, and a planted fault for each."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from partitioner.base import process
from partitioner.prove import eva, frama
from partitioner.prove.results import Goal

ROOT = Path(__file__).resolve().parents[2]
SETS = (512, 768, 1024)
PRECISION = (
    "-eva-auto-loop-unroll", "1600", "-eva-slevel-function",
    "kernel_ntt:2000,kernel_inverse_ntt:2000,mlkem_poly_encode:1000,mlkem_poly_decode:1000,"
    "absorb:30,keccak_squeeze:10,fill:10,mlkem_encaps_to:4,encapsulation:4",
    "-eva-split-return-function", "mlkem_encaps_to:0",
)  # fmt: skip


def check_harness(name: str, file: str, options: Sequence[str], root: Path = ROOT) -> list[Goal]:
    """Eva on a harness of this folder, which must reach a success and its own end."""
    file = f"proofs/frama-c/{file}"
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        ended, log = frama.run([file, *eva.OPTIONS, *options], root, Path(scratch, "log"))
    doubt = eva.doubt(log) if ended else frama.complaint(log)
    reached = all(f"Frama_C_show_each_{mark}:" in log for mark in ("succeeded", "end"))
    goal = Goal(
        invariant="safety",
        entry=name,
        file=file,
        claim=doubt or "each operation ends, and has no runtime error",
        method="Eva",
        verdict="proved" if reached and not doubt else "unproved",
    )
    return eva.alarms(log, name) or [goal]


def check_safety(parameter_set: int, root: Path = ROOT, *options: str) -> list[Goal]:
    """Eva on key generation, encapsulation and decapsulation."""
    flags = f"-cpp-extra-args=-Iannotations -DMLKEM_SET={parameter_set}"
    return check_harness(f"ML-KEM-{parameter_set}", "mlkem.c", [flags, *PRECISION, *options], root)


def check_arithmetic(root: Path = ROOT) -> str:
    """What is wrong with the arithmetic on any value of its domain, or nothing."""
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        program, source = Path(scratch, "arithmetic"), root / "proofs/frama-c/arithmetic.c"
        flags = ["-O2", "-fsanitize=undefined", "-fsanitize-trap=undefined"]
        process.call(["clang-19", *flags, source, "-o", program], "build the arithmetic check")
        done = subprocess.run([program], capture_output=True, text=True, check=False)
    return (done.stdout.strip() or "undefined behaviour") if done.returncode else ""


def controls() -> dict[str, bool]:
    """Whether each planted fault is caught."""
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        root = Path(scratch).resolve()
        for folder in ("annotations", "src", "proofs/frama-c"):
            shutil.copytree(ROOT / folder, root / folder)
        for name, old, new in (
            ("keccak/permute.c", "round < 24", "round < 25"),
            ("mlkem/portable_poly.c", "(MLKEM_Q >> 1)", "(MLKEM_Q >> 1) + 1"),
        ):
            file = root / "src" / name
            file.write_text(file.read_text().replace(old, new))
        alarms = check_safety(SETS[0], root, "-eva-stop-at-nth-alarm", "1")
        return {
            "a read past Keccak's constants": any(g.file.endswith("permute.c") for g in alarms),
            "compression that rounds wrongly": "mlkem_poly_compress" in check_arithmetic(root),
        }
