"""The rewritten source of both sides, as the glue needs to know it."""

from typing import Literal

from msgspec import Struct

from partitioner.base.diagnostics import Diagnostic
from partitioner.model.plan import Plan


class Placed(Struct, frozen=True):
    id: str
    name: str
    side: Literal["ta", "host", "both", "unused"]
    why: str


class Half(Struct, kw_only=True):
    files: dict[str, str]  # relative path to text
    units: list[str]  # the files to compile
    origins: dict[str, str] = {}  # emitted file to the source that it came from
    # For each line of those files, the lines of that source which it holds, or else edits.
    lines: dict[str, list[tuple[int, ...]]] = {}
    symbols: list[str] = []  # ids of the functions and globals that it defines or names

    def source_lines(self, file: str, line: int) -> tuple[int, ...]:
        """Empty for a line that only the tool wrote."""
        lines = self.lines.get(file, [])
        return lines[line - 1] if 0 < line <= len(lines) else ()


class Emitted(Struct, frozen=True):
    """Where the parts of an entry are, which is the same on both sides."""

    file: str  # a unit
    functions: list[str]  # the name of each part's function


class Halves(Struct, kw_only=True):
    plan: Plan
    ta: Half
    host: Half
    entries: dict[str, Emitted]
    functions: list[Placed]
    clones: dict[str, str]  # name of an emitted copy to the Function.id of its original
    findings: list[Diagnostic]  # the plan's, and secrets that the host's text would hold
