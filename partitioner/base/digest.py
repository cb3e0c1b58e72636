"""Names content by its hash, for caches and for the report."""

import hashlib
from pathlib import Path


def digest(*parts: bytes | str | Path) -> str:
    """A file counts by its bytes, and a folder by the names and bytes of its files."""
    state = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            part = part.encode(errors="surrogateescape")
        elif isinstance(part, Path):
            part = _of_folder(part).encode() if part.is_dir() else part.read_bytes()
        # Hashing each part on its own keeps the boundaries between them.
        state.update(hashlib.sha256(part).digest())
    return state.hexdigest()[:32]


def sha256(data: bytes) -> str:
    """As `sha256sum` prints it, so that a reader can check it."""
    return hashlib.sha256(data).hexdigest()


def _of_folder(folder: Path) -> str:
    files = (path for path in sorted(folder.rglob("*")) if "__pycache__" not in path.parts)
    named = ((bytes(file.relative_to(folder)), file) for file in files if file.is_file())
    return digest(*(part for pair in named for part in pair))
