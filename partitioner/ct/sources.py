"""Maps the lines of a generated TA back to the source that they came from."""

import difflib
import functools
import posixpath
from collections import Counter
from pathlib import Path, PurePosixPath

from partitioner.base.source import Location, source_lines
from partitioner.emulator.listing import Frame
from partitioner.model.service import Service


class Sources:
    def __init__(self, service: Service, folder: Path) -> None:
        """`folder` is the generated ta/."""
        self._folder = folder.absolute()
        self._files = {
            PurePosixPath(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()
        }
        origins = dict(service.halves.ta.origins) if service.halves else {}
        self._origins = {PurePosixPath(emitted): source for emitted, source in origins.items()}
        for external in service.interface.externals:
            self._origins |= {PurePosixPath(Path(b).name): b for b in external.bodies.get("ta", [])}
        waived = [f for f in service.program.functions if f.id in service.interface.timing_ok]
        self._waived = {function.name for function in waived}
        self._waived_bodies = [function.body for function in waived if function.body]
        self._emitted = functools.cache(self._find_emitted)
        self._lines = functools.cache(self._match_lines)

    def is_own(self, frames: tuple[Frame, ...]) -> bool:
        return self._emitted(frames[-1].file) is not None

    def is_waived(self, frames: tuple[Frame, ...]) -> bool:
        if not self._waived or not self.is_own(frames):
            return False
        # A function that was cloned for one entry has a new name, but its old lines.
        frame = self.own(frames)[0]
        place = self.locate(frame)
        return any(
            body.file == place.file and place.line in _line_range(body.file, body.start, body.end)
            for body in self._waived_bodies
        ) or (frame.function in self._waived and place.file.startswith(str(self._folder)))

    def own(self, frames: tuple[Frame, ...]) -> list[Frame]:
        """Without those of inlined intrinsics and other system headers."""
        return [frame for frame in frames if self._emitted(frame.file)] or list(frames)

    def locate(self, frame: Frame) -> Location:
        """The original line, or the generated one if it has no original."""
        emitted = self._emitted(frame.file)
        if emitted is None:
            return Location(frame.file, frame.line)
        origin, lines = self._lines(emitted)
        if frame.line in lines:
            return Location(origin, lines[frame.line])
        return Location(str(self._folder / emitted), frame.line)

    def _find_emitted(self, file: str) -> PurePosixPath | None:
        return next((tail for tail in _tails(file) if tail in self._files), None)

    def _match_lines(self, emitted: PurePosixPath) -> tuple[str, dict[int, int]]:
        origin = next((self._origins[t] for t in _tails(str(emitted)) if t in self._origins), "")
        if not origin:
            return "", {}
        new, old = (
            [line.strip() for line in source_lines(file)]
            for file in (str(self._folder / emitted), origin)
        )
        counts = Counter(old)
        unique = {text: number for number, text in enumerate(old, 1) if counts[text] == 1}
        lines = {number: unique[text] for number, text in enumerate(new, 1) if text in unique}
        for tag, start, end, first, last in difflib.SequenceMatcher(None, new, old).get_opcodes():
            if tag == "equal" or (tag == "replace" and end - start == last - first):
                lines |= {start + i + 1: first + i + 1 for i in range(end - start)}
        return origin, lines


def _tails(file: str) -> list[PurePosixPath]:
    """The longest first."""
    parts = PurePosixPath(posixpath.normpath(file)).parts
    return [PurePosixPath(*parts[start:]) for start in range(len(parts))]


@functools.cache
def _line_range(file: str, start: int, end: int) -> range:
    data = Path(file).read_bytes()
    return range(len(data[: start + 1].splitlines()), len(data[:end].splitlines()) + 1)
