"""Checks proofs, and finds what they take on trust."""

import re
from pathlib import Path

from scripts.formosa.tree import MANUAL, Rejected, run

TOOLS = ("easycrypt",)
PROVERS = ("Z3", "CVC5")

# EasyCrypt exits 0 after each of these. They are refused even in a comment.
_ESCAPES = re.compile(r"\b(?:admit|admitted|abort|exit|pragma|undo)\b")
_AXIOM = re.compile(r"\baxiom\s+(?:\[[^\]]*\]\s*)?(?:nosmt\s+)?([\w']+)")


def versions() -> dict[str, str]:
    configuration = run("easycrypt", "easycrypt", "config")
    patterns = {"easycrypt": r"git-hash: (\S+)"} | {p: rf"\b{p}@([\d.]+)" for p in PROVERS}
    found = {}
    for tool, pattern in patterns.items():
        if not (match := re.search(pattern, configuration)):
            raise Rejected("easycrypt", f"it knows no {tool}: see `easycrypt why3config`")
        found[tool] = match[1]
    return found


def listed_axioms(root: Path) -> set[str]:
    """The first column of the table under the manual's heading "Axioms"."""
    _, _, section = (root / MANUAL).read_text().partition("\n## Axioms\n")
    return set(re.findall(r"^\| `([\w']+)` \|", section.partition("\n## ")[0], re.MULTILINE))


def screen(files: list[Path], allowed: set[str]) -> set[str]:
    """Refuses unfinished proofs and unlisted axioms by their text. Gives the axioms."""
    axioms: set[str] = set()
    for file in files:
        text = file.read_text()
        if escape := _ESCAPES.search(text):
            line = text.count("\n", 0, escape.start()) + 1
            raise Rejected("gate", f"{file.name}:{line}: `{escape[0]}` is not allowed")
        axioms.update(_AXIOM.findall(text))
    return _only(axioms, allowed)


def check(file: Path, folders: list[Path]) -> None:
    """Checks one file. `require` takes the proofs of other files on trust."""
    _compile(file.name, file, folders)


def hidden_axioms(
    files: list[Path], folders: list[Path], allowed: set[str], scratch: Path
) -> set[str]:
    """Asks EasyCrypt, since a clone or a tagged operator adds axioms without the word."""
    listing = scratch / "Listing.ec"
    listing.write_text("".join(f"require {f.stem}. print theory {f.stem}.\n" for f in files))
    return _only(set(_AXIOM.findall(_compile("gate", listing, folders))), allowed)


def _only(axioms: set[str], allowed: set[str]) -> set[str]:
    if unlisted := sorted(axioms - allowed):
        raise Rejected("gate", f"{MANUAL} does not list the axiom {', '.join(unlisted)}")
    return axioms


def _compile(step: str, file: Path, folders: list[Path]) -> str:
    options = [word for prover in PROVERS for word in ("-p", prover)]
    options += [word for folder in folders for word in ("-I", str(folder))]
    return run(step, "easycrypt", "compile", "-no-eco", "-timeout", "30", *options, file)
