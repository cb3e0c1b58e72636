"""Checks proofs, and finds what they take on trust."""

import re
import tempfile
from pathlib import Path

from scripts.formosa.tree import Rejected, run

TOOLS = ("easycrypt",)
PROVERS = ("Z3", "CVC5")

# EasyCrypt exits 0 after each of these. They are refused even in a comment.
_ESCAPES = re.compile(r"\b(?:admit|admitted|abort|exit|pragma|undo)\b")
# A declared axiom becomes a premise of its section's lemmas, where Statements.ec pins it.
_AXIOM = re.compile(r"\b(declare\s+)?axiom\s+(?:\[[^\]]*\]\s*)?(?:nosmt\s+)?([\w']+)")


def versions() -> dict[str, str]:
    configuration = run("easycrypt", "easycrypt", "config")
    patterns = {"easycrypt": r"git-hash: (\S+)"} | {p: rf"\b{p}@([\d.]+)" for p in PROVERS}
    found = {}
    for tool, pattern in patterns.items():
        if not (match := re.search(pattern, configuration)):
            raise Rejected("easycrypt", f"it knows no {tool}: see `easycrypt why3config`")
        found[tool] = match[1]
    return found


def screen(files: list[Path]) -> None:
    """Refuses unfinished proofs and axioms by their text."""
    for file in files:
        text = file.read_text()
        if escape := _ESCAPES.search(text):
            line = text.count("\n", 0, escape.start()) + 1
            raise Rejected("gate", f"{file.name}:{line}: `{escape[0]}` is not allowed")
        if axioms := [name for declared, name in _AXIOM.findall(text) if not declared]:
            raise Rejected("gate", f"{file.name}: {_refusal(axioms)}")


def check(file: Path, folders: list[Path]) -> None:
    """Checks one file. `require` takes the proofs of other files on trust."""
    _compile(file.name, file, folders)


def refuse_hidden_axioms(files: list[Path], folders: list[Path]) -> None:
    """Asks EasyCrypt, since a clone or a tagged operator adds axioms without the word."""
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch) / "Listing.ec"
        listing.write_text("".join(f"require {f.stem}. print theory {f.stem}.\n" for f in files))
        printed = _compile("axioms", listing, folders)
    if axioms := [name for _, name in _AXIOM.findall(printed)]:
        raise Rejected("axioms", _refusal(axioms))


def _refusal(axioms: list[str]) -> str:
    return f"the axiom {', '.join(axioms)} is not allowed: make it a premise in Statements.ec"


def _compile(step: str, file: Path, folders: list[Path]) -> str:
    options = [word for prover in PROVERS for word in ("-p", prover)]
    options += [word for folder in folders for word in ("-I", str(folder))]
    return run(step, "easycrypt", "compile", "-no-eco", "-timeout", "30", *options, file)
