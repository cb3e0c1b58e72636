"""Pins what is claimed: the statements, the definitions that they use, and the manual's copy."""

import re
from pathlib import Path

from scripts.formosa import stamp
from scripts.formosa.tree import FOLDERS, MANUAL, STATEMENTS_PAGE, Folder, Rejected

_PIN = re.compile(r"^ +(\w+\.ec) +([0-9a-f]{64})\b", re.MULTILINE)
_LEMMA = re.compile(r"^(?:lemma|hoare) (\w+)", re.MULTILINE)
_SHOWN = re.compile(r"^```easycrypt\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_LEMMA_TABLE = re.compile(r"^\| Lemma \|.*\n((?:\|.*\n)+)", re.MULTILINE)


def require_pinned(root: Path) -> None:
    for folder in FOLDERS:
        _require_definitions(root, folder)
    _require_shown(root)
    _require_advertised(root)


def _require_definitions(root: Path, folder: Folder) -> None:
    """A weaker game proves the same words, so the words alone would pin nothing."""
    pins = dict(_PIN.findall((root / folder.statements).read_text()))
    for name in folder.definitions:
        digest = stamp.digest((root / folder.path / name).read_bytes())
        if pins.get(name) != digest:
            raise Rejected(
                "gate",
                f"{folder.path / name} is not what {folder.statements} pins: "
                f"if the theorems are meant to change, pin {digest}",
            )


def _require_shown(root: Path) -> None:
    shown = _SHOWN.findall((root / STATEMENTS_PAGE).read_text())
    for folder in FOLDERS:
        if (root / folder.statements).read_text() not in shown:
            raise Rejected("gate", f"{STATEMENTS_PAGE} does not show {folder.statements} as it is")
    if len(shown) != len(FOLDERS):
        raise Rejected("gate", f"{STATEMENTS_PAGE} shows statements that nothing checks")


def _require_advertised(root: Path) -> None:
    """The manual advertises a lemma in the first column of a table headed "Lemma"."""
    rows = "".join(_LEMMA_TABLE.findall((root / MANUAL).read_text())).splitlines()
    advertised = {name for row in rows for name in re.findall(r"`(\w+)`", row.split("|")[1])}
    stated = {name for f in FOLDERS for name in _LEMMA.findall((root / f.statements).read_text())}
    if different := sorted(advertised ^ stated):
        raise Rejected("gate", f"{MANUAL} and Statements.ec disagree on {', '.join(different)}")
