"""Finds, in a library's tree, the sources and the folders of headers that some functions need."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from os.path import commonpath
from pathlib import Path

from partitioner.analyzer import frontend
from partitioner.base import source
from partitioner.base.errors import UsageError
from partitioner.model.program import Function, Global, Program, Source
from partitioner.model.target import Target
from partitioner.spec.sources import MAX_SOURCES, walk

_MISSING_HEADER = re.compile(r"'(.+)' file not found")
_MAIN = re.compile(r"^(int\s+)?main\s*\(", re.MULTILINE)
_MOST_TRIED = 8  # files for one name


class Tree:
    def __init__(self, roots: Sequence[Path], flags: Sequence[str], target: Target) -> None:
        files = [file for root in roots for file in walk(root)]
        self._headers = [file for file in files if file.suffix == ".h"]
        self._flags, self._target = tuple(flags), target
        self._read: dict[Path, Program | None] = {}
        self.includes: list[Path] = []  # those that the sources turned out to need
        self.troubles: list[str] = []
        code = [file for file in files if file.suffix == ".c" and file.is_file()]
        if len(code) > MAX_SOURCES:
            raise UsageError(f"{roots[0]} has over {MAX_SOURCES:,} C files", "narrow --sources")
        # A definition begins at the margin, and reading a file tells whether it is one.
        self._at_the_margin: dict[str, list[Path]] = defaultdict(list)
        for file in code:
            if not _MAIN.search(text := source.text(file)):
                lines = re.findall(r"^\w[^\n(=;{]*", text, re.MULTILINE)
                for word in set(re.findall(r"\w+", " ".join(lines))):
                    self._at_the_margin[word].append(file)

    @property
    def flags(self) -> tuple[str, ...]:
        return (*self._flags, *(f"-I{folder}" for folder in self.includes))

    def needed_by(
        self, wanted: Iterable[Function], is_replaced: Callable[[Function | Global], bool]
    ) -> list[Path]:
        chosen: list[Path] = []
        pending: list[tuple[Function | Global, Path]]
        pending, seen = [(each, Path(each.location.file)) for each in wanted], set[str]()
        while pending:
            symbol, user = pending.pop()
            if symbol.name in seen or is_replaced(symbol):
                continue
            seen.add(symbol.name)
            if file := self._definer(symbol, user, chosen):
                chosen += [file] * (file not in chosen)
                program = self._read[file]
                assert program
                for name in sorted(program.reached_from([symbol.id])):
                    other = program.function_by_id.get(name) or program.global_by_id[name]
                    if not (other.defined or (isinstance(other, Function) and other.system)):
                        pending.append((other, file))
        return sorted(chosen)

    def _definer(self, symbol: Function | Global, user: Path, chosen: list[Path]) -> Path | None:
        """Of several, it is one that is chosen already, or else the nearest to the user."""
        written = symbol.written_name if isinstance(symbol, Function) else ""
        files = {*self._at_the_margin[symbol.name], *self._at_the_margin[written]}
        nearest = sorted(
            files, key=lambda file: (-len(commonpath([file, user])), len(file.parts), file)
        )
        for file in [*chosen, *nearest[:_MOST_TRIED]]:
            if file not in self._read:
                self._read[file] = self._alone(file)
            if program := self._read[file]:
                own = program.function_by_id.get(symbol.id) or program.global_by_id.get(symbol.id)
                if own and own.defined and own.linkage != "static":
                    return file
        return None

    def _alone(self, file: Path) -> Program | None:
        while True:
            try:
                return frontend.read([Source(str(file), self.flags)], self._target)
            except UsageError as error:
                missing = _MISSING_HEADER.search(error.diagnostic.message)
                ending = Path(missing[1]).parts if missing else ()
                homes = [
                    h.parents[len(ending) - 1]
                    for h in self._headers
                    if ending and h.parts[-len(ending) :] == ending
                ]
                if not homes or homes[0] in self.includes:
                    self.troubles.append(str(error))
                    return None
                self.includes.append(homes[0])
