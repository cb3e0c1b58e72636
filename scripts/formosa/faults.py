"""Planted faults. Each is made in a copy, and must be caught by the step that is meant to."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from scripts.formosa import checks
from scripts.formosa.tree import JASMIN, MANUAL, PROOFS, TARGETS, Rejected


@dataclass(frozen=True)
class Fault:
    name: str
    file: Path
    right: str
    wrong: str
    step: str
    says: str  # tells the fault from a mere syntax error


_KERNELS = JASMIN / "kernels.jinc"
_UNPROVED = "cannot prove goal"

FAULTS = (
    Fault("a wrong constant", _KERNELS, "= 40318;", "= 40317;", "Compress.ec", _UNPROVED),
    Fault(
        "a secret division",
        _KERNELS,
        "x = quotient(x, q, reciprocal);",
        "x = x / q;",
        "jasmin-ct",
        "secret",
    ),
    Fault("an index out of bounds", _KERNELS, "at <<= 3;", "at <<= 4;", "safety", "Violation"),
    Fault(
        "a cached matrix taken from the host",
        PROOFS / "split/Service.ec",
        "<- expand_key sk;",
        "<- offered;",
        "Hoisting.ec",
        _UNPROVED,
    ),
    Fault("an admit", PROOFS / "split/Hoisting.ec", "qed.", "admitted.", "gate", "not allowed"),
    Fault(
        "an axiom in disguise",
        PROOFS / "split/Kem.ec",
        "type cache.",
        "type cache. op absurd : { int | false } as anything.",
        "gate",
        "anything",
    ),
)


def copy(root: Path, destination: Path) -> Path:
    """Copies all that the checks read."""
    for folder in (JASMIN, PROOFS):
        shutil.copytree(root / folder, destination / folder)
    (destination / MANUAL).parent.mkdir()
    shutil.copy(root / MANUAL, destination / MANUAL)
    return destination


def plant(root: Path, fault: Fault) -> None:
    text = (root / fault.file).read_text()
    if fault.right not in text:
        raise Rejected(fault.name, f"{fault.file} no longer has `{fault.right}`")
    (root / fault.file).write_text(text.replace(fault.right, fault.wrong, 1))


def require_caught(root: Path, fault: Fault) -> None:
    with tempfile.TemporaryDirectory() as name:
        faulty = copy(root, Path(name))
        plant(faulty, fault)
        try:
            if fault.file.is_relative_to(JASMIN):
                checks.kernels(faulty, TARGETS[0])
            else:
                checks.split_theorem(faulty)
        except Rejected as rejection:
            if rejection.step == fault.step and fault.says in rejection.detail:
                return
            raise Rejected(fault.name, f"failed for another reason: {rejection}") from None
    raise Rejected(fault.name, "was not caught")
