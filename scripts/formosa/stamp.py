"""The record of the last full run, by which a machine without the tools sees a change."""

import hashlib
import json
from pathlib import Path

from scripts.formosa.tree import JASMIN, PROOFS, Rejected

STAMP = PROOFS / "stamp.json"
_FORMAT = 2
_COVERED = (f"{JASMIN}/**/*.jazz", f"{JASMIN}/**/*.jinc", f"{JASMIN}/**/*.S", f"{PROOFS}/**/*.ec")


def hashes(root: Path) -> dict[str, str]:
    files = sorted(file for pattern in _COVERED for file in root.glob(pattern))
    return {file.relative_to(root).as_posix(): digest(file.read_bytes()) for file in files}


def digest(data: bytes) -> str:
    # Git may have changed the line ends.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def write(root: Path, checked: dict[str, str], tools: dict[str, str]) -> None:
    stamp = {"format": _FORMAT, "tools": tools, "sha256": checked}
    (root / STAMP).write_text(json.dumps(stamp, indent=2) + "\n")


def require_fresh(root: Path) -> dict[str, str]:
    """Gives the versions of the tools that made the stamp."""
    try:
        stamp = json.loads((root / STAMP).read_text())
        if stamp["format"] != _FORMAT:
            raise ValueError("unknown format")
        recorded, tools = dict(stamp["sha256"]), dict(stamp["tools"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise Rejected("stamp", f"cannot read {STAMP}: {error}") from None
    if changed := sorted({name for name, _ in recorded.items() ^ hashes(root).items()}):
        raise Rejected(
            "stamp",
            f"stale for {', '.join(changed)}: run `make proofs-formosa` with Jasmin and EasyCrypt",
        )
    return tools
