"""Planted faults. Each is made in a copy, and must be caught by the step that is meant to."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from scripts.formosa import checks, easycrypt
from scripts.formosa.tree import (
    JASMIN,
    KERNELS,
    MANUAL,
    PROOFS,
    SERVICE,
    STATEMENTS_PAGE,
    TARGETS,
    Rejected,
)


@dataclass(frozen=True)
class Edit:
    file: Path
    right: str
    wrong: str


@dataclass(frozen=True)
class Fault:
    name: str
    edits: tuple[Edit, ...]
    # A file is checked without the gate, so its proof must fail even if the pins are renewed.
    step: str | Path
    says: str  # tells the fault from a mere syntax error


_SOURCE = JASMIN / "kernels.jinc"
_COMPRESS = KERNELS.path / "Compress.ec"
_REAL = SERVICE.path / "Service.ec"
_IDEAL = SERVICE.path / "Idealised.ec"
_HOISTING = SERVICE.path / "Hoisting.ec"
_LOCK = SERVICE.path / "Lock.ec"
_CONFIDENTIALITY = SERVICE.path / "Confidentiality.ec"

_UNPROVED = "cannot prove goal"
_MISMATCH = "does not apply"
_OWN_DECAPS = "decaps (derive (oget (oget keys.[key]))).`2 c"
_OWN_BIT = f"ok <- low_bit ({_OWN_DECAPS});"
_LOCK_LEMMA = "lemma locked_to_pins &m : Pr[Unpinned(I).main() @ &m : res] = 0%r.\n"
_LOCK_PROOF = "proof. by byphoare => //; hoare; apply never_unpinned. qed.\n"

OF_THE_KERNELS = (
    Fault("a wrong constant", (Edit(_SOURCE, "= 40318;", "= 40317;"),), _COMPRESS, _UNPROVED),
    Fault(
        "a secret division",
        (Edit(_SOURCE, "x = quotient(x, q, reciprocal);", "x = x / q;"),),
        "jasmin-ct",
        "secret",
    ),
    Fault(
        "an index out of bounds", (Edit(_SOURCE, "at <<= 3;", "at <<= 4;"),), "safety", "Violation"
    ),
    Fault(
        "a weakened lemma of a kernel",
        (Edit(_COMPRESS, "1 <= d <= 11 ==>", "1 <= d <= 10 ==>"),),
        KERNELS.statements,
        _MISMATCH,
    ),
)

# Each leak is planted in the ideal service too, so that only the secret under test shows it.
OF_THE_MODEL = (
    Fault(
        "a `use` that returns the secret",
        (
            Edit(_REAL, "op answer ", "op raw : secret -> reply.\nop answer "),
            Edit(_REAL, "fun k => answer k q", "fun k => raw k"),
            Edit(_IDEAL, "answer (oget k) q", "raw (oget k)"),
        ),
        _CONFIDENTIALITY,
        _UNPROVED,
    ),
    Fault(
        "a `decaps` that returns a bit of the secret",
        (
            Edit(_REAL, "op answer ", "op low_bit : secret -> bool.\nop answer "),
            Edit(_REAL, ".`2, c, offered);", ".`2, c, offered); ok <- low_bit k;"),
            Edit(_IDEAL, f"Some ({_OWN_DECAPS});", f"Some ({_OWN_DECAPS}); {_OWN_BIT}"),
            Edit(_IDEAL, "Some (oget k);", "Some (oget k); ok <- low_bit (oget k);"),
        ),
        _CONFIDENTIALITY,
        _UNPROVED,
    ),
    Fault(
        "an encapsulation to an unpinned key after the lock",
        (Edit(_REAL, "(oget peer).`2 = epoch", "(oget peer).`2 <= epoch"),),
        _LOCK,
        _UNPROVED,
    ),
    Fault(
        "a cached matrix taken from the host",
        (Edit(_REAL, "<- expand_key sk;", "<- offered;"),),
        _HOISTING,
        _UNPROVED,
    ),
)

OF_THE_CLAIMS = (
    Fault(
        "a false premise under a listed name",
        (Edit(_CONFIDENTIALITY, "dseed_ll : is_lossless dseed.", "dseed_ll : false."),),
        SERVICE.statements,
        "is expected to prove",
    ),
    Fault(
        "a weakened lemma",
        (Edit(_LOCK, _LOCK_LEMMA, _LOCK_LEMMA.replace("= 0%r", "<= 1%r")),),
        SERVICE.statements,
        _MISMATCH,
    ),
    Fault(
        "a removed lemma",
        (Edit(_LOCK, _LOCK_LEMMA + _LOCK_PROOF, ""),),
        SERVICE.statements,
        "locked_to_pins",
    ),
    Fault(
        "a false axiom under a listed name",
        (Edit(_CONFIDENTIALITY, "\nsection.", "\naxiom guess_ends : false.\nsection."),),
        "gate",
        "the axiom guess_ends",
    ),
    Fault(
        "a weakened game",
        (Edit(SERVICE.path / "Games.ec", "return released <> None", "return false"),),
        "gate",
        "Games.ec is not what",
    ),
    Fault(
        "a weakened statement",
        (Edit(SERVICE.statements, "= 0%r.", "<= 1%r."),),
        "gate",
        "does not show",
    ),
    Fault("an admit", (Edit(_HOISTING, "qed.", "admitted."),), "gate", "not allowed"),
    Fault(
        "an axiom in disguise",
        (Edit(_HOISTING, "\nsection.", "\nop absurd : { int | false } as anything.\nsection."),),
        "axioms",
        "anything",
    ),
)

FAULTS = OF_THE_KERNELS + OF_THE_MODEL + OF_THE_CLAIMS


def copy(root: Path, destination: Path) -> Path:
    """Copies all that the checks read."""
    for folder in (JASMIN, PROOFS):
        shutil.copytree(root / folder, destination / folder)
    for page in (MANUAL, STATEMENTS_PAGE):
        (destination / page).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / page, destination / page)
    return destination


def plant(root: Path, fault: Fault) -> None:
    for edit in fault.edits:
        text = (root / edit.file).read_text()
        if edit.right not in text:
            raise Rejected(fault.name, f"{edit.file} no longer has `{edit.right}`")
        (root / edit.file).write_text(text.replace(edit.right, edit.wrong, 1))


def require_caught(root: Path, fault: Fault) -> None:
    with tempfile.TemporaryDirectory() as name:
        faulty = copy(root, Path(name))
        plant(faulty, fault)
        try:
            _run(faulty, fault.step)
        except Rejected as rejection:
            if rejection.step == Path(fault.step).name and fault.says in rejection.detail:
                return
            raise Rejected(fault.name, f"failed for another reason: {rejection}") from None
    raise Rejected(fault.name, "was not caught")


def _run(root: Path, step: str | Path) -> None:
    if isinstance(step, Path):
        checks.prove_file(root, step, TARGETS[0])
    elif step == "gate":
        checks.screen(root)
    elif step == "axioms":
        easycrypt.refuse_hidden_axioms(SERVICE.files(root), [root / SERVICE.path])
    else:
        checks.compile_kernels(root, TARGETS[0])
