"""Counts the code that enters the TA."""

from collections.abc import Mapping

from partitioner.base import lexer
from partitioner.report.summary import Json

_ORIGINS = {"src": "service", "external": "external"}


def code_lines(text: str) -> int:
    """Lines that hold anything but space and comments."""
    bare = lexer.without_comments(text)
    return sum(bool(line.strip()) for line in bare.split("\n"))


def count(emitted: Mapping[str, str]) -> Json:
    files: list[Json] = [
        {
            "file": path,
            "origin": _origin(path),
            "lines": code_lines(text),
            "source_bytes": len(text.encode(errors="surrogateescape")),
        }
        for path, text in sorted(emitted.items())
        # A service may include a file of any name; the glue's other files only build it.
        if path.startswith("ta/") and (_origin(path) != "generated" or path.endswith((".c", ".h")))
    ]
    totals = {key: sum(file[key] for file in files) for key in ("lines", "source_bytes")}
    return {**totals, "files": files}


def _origin(path: str) -> str:
    return _ORIGINS.get(path.split("/")[1], "generated")
