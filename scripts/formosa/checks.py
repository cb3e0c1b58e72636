"""The steps of a full run: the gate, the kernels of a target, and the service's theorems."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scripts.formosa import easycrypt, jasmin, statements
from scripts.formosa.tree import FOLDERS, KERNELS, PROOFS, SERVICE, Folder, Rejected, Target


def screen(root: Path) -> None:
    """The part of the gate that needs no tool."""
    expected = {file for folder in FOLDERS for file in folder.files(root)}
    found = {file for file in (root / PROOFS).rglob("*.ec*") if file.suffix != ".eco"}
    # A stray file could also stand in for a library or for the extraction.
    if stray := sorted(found - expected):
        raise Rejected("gate", f"nothing checks {stray[0].relative_to(root)}")
    if missing := sorted(expected - found):
        raise Rejected("gate", f"{missing[0].relative_to(root)} is missing")
    easycrypt.screen(sorted(found))
    statements.require_pinned(root)


def compile_kernels(root: Path, target: Target) -> str:
    """Gives the target's assembly, once Jasmin's own checkers have passed it."""
    jasmin.check_constant_time(root, target)
    with tempfile.TemporaryDirectory() as name:
        assembly = jasmin.assemble(root, target, Path(name))
    jasmin.check_safety(root, target, assembly)
    return assembly


def prove_kernels(root: Path, target: Target) -> None:
    with _extraction(root, target) as scratch:
        extracted = sorted(scratch.glob("*.ec"))
        easycrypt.screen(extracted)
        for file in extracted:
            easycrypt.check(file, [scratch])
        _prove(root, KERNELS, [root / KERNELS.path, scratch])


def prove_service(root: Path) -> None:
    _prove(root, SERVICE, [root / SERVICE.path])


def prove_file(root: Path, file: Path, target: Target) -> None:
    """Checks one file as a full run does, taking the files that it requires on trust."""
    if file.parent == KERNELS.path:
        with _extraction(root, target) as scratch:
            easycrypt.check(root / file, [root / file.parent, scratch])
    else:
        easycrypt.check(root / file, [root / file.parent])


def _prove(root: Path, folder: Folder, search: list[Path]) -> None:
    easycrypt.refuse_hidden_axioms(folder.files(root), search)
    for file in folder.files(root):
        easycrypt.check(file, search)


@contextmanager
def _extraction(root: Path, target: Target) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        jasmin.extract(root, target, Path(name))
        yield Path(name)
