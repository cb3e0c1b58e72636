"""The two halves of a full run: the kernels of a target, and the split theorem."""

import tempfile
from pathlib import Path

from scripts.formosa import easycrypt, jasmin
from scripts.formosa.tree import PROOFS, Rejected, Target

_KERNELS = PROOFS / "kernels"
_SPLIT = PROOFS / "split"


def screen(root: Path) -> None:
    """The part of the gate that needs no tool."""
    files = sorted((root / PROOFS).rglob("*.ec*"))
    for file in files:
        if file.suffix != ".eco" and file not in _files(root, _KERNELS) + _files(root, _SPLIT):
            raise Rejected("gate", f"nothing checks {file.relative_to(root)}")
    easycrypt.screen([f for f in files if f.suffix == ".ec"], easycrypt.listed_axioms(root))


def kernels(root: Path, target: Target) -> tuple[str, set[str]]:
    """Gives the target's assembly, and the axioms of its proofs."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        jasmin.check_constant_time(root, target)
        assembly = jasmin.assemble(root, target, scratch)
        jasmin.check_safety(root, target, assembly)
        jasmin.extract(root, target, scratch)
        extracted = sorted(scratch.glob("*.ec"))
        easycrypt.screen(extracted, set())
        for file in extracted:
            easycrypt.check(file, [scratch])
        return assembly, _prove(root, _KERNELS, scratch)


def split_theorem(root: Path) -> set[str]:
    """Gives its axioms."""
    with tempfile.TemporaryDirectory() as name:
        return _prove(root, _SPLIT, Path(name))


def _prove(root: Path, folder: Path, scratch: Path) -> set[str]:
    files, search = _files(root, folder), [root / folder, scratch]
    allowed = easycrypt.listed_axioms(root)
    axioms = easycrypt.screen(files, allowed)
    axioms |= easycrypt.hidden_axioms(files, search, allowed, scratch)
    for file in files:
        easycrypt.check(file, search)
    return axioms


def _files(root: Path, folder: Path) -> list[Path]:
    return sorted((root / folder).glob("*.ec"))
