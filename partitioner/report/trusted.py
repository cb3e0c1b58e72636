"""Counts the code that enters the TA."""

import re
from collections.abc import Collection, Mapping

from partitioner.report.summary import Json

_LITERAL_OR_COMMENT = re.compile(
    r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?P<comment>/\*.*?\*/|//[^\n]*)""", re.DOTALL
)
_CODE_SUFFIXES = (".c", ".h", ".inc", ".S", ".s")


def code_lines(text: str) -> int:
    """Lines that hold anything but space and comments."""
    bare = _LITERAL_OR_COMMENT.sub(
        lambda match: "\n" * match[0].count("\n") if match["comment"] else match[0], text
    )
    return sum(bool(line.strip()) for line in bare.split("\n"))


def count(emitted: Mapping[str, str], service_files: Collection[str]) -> Json:
    """`service_files` are the ends of the paths that hold the service's own code."""
    own = tuple(f"/{name}" for name in service_files)
    files: list[Json] = [
        {
            "file": path,
            "origin": "service" if path.endswith(own) else "generated",
            "lines": code_lines(text),
            "source_bytes": len(text.encode(errors="surrogateescape")),
        }
        for path, text in sorted(emitted.items())
        if path.startswith("ta/") and path.endswith((*_CODE_SUFFIXES, *own))
    ]
    return {
        **{key: sum(file[key] for file in files) for key in ("lines", "source_bytes")},
        "files": files,
    }
