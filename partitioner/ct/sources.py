"""Maps the lines of a generated TA back to the source that they came from."""

import functools
import posixpath
from pathlib import Path, PurePosixPath

from partitioner.base import source
from partitioner.base.source import Location
from partitioner.emulator.listing import Frame
from partitioner.glue import externals
from partitioner.glue.folder import SOURCE
from partitioner.model.service import Service


class Sources:
    def __init__(self, service: Service, folder: Path) -> None:
        """`folder` is the generated ta/."""
        self._folder = folder.absolute()
        self._files = {
            PurePosixPath(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()
        }
        assert service.halves
        self._half = service.halves.ta
        self._bodies = [b for e in service.interface.externals for b in e.bodies.get("ta", [])]
        functions = service.program.functions
        waived = [f for f in functions if f.id in service.interface.timing_ok]
        self._waived = {function.name for function in waived}
        self._not_waived = {function.name for function in functions} - self._waived
        self._not_waived |= {
            name
            for name, id in service.halves.clones.items()
            if id not in service.interface.timing_ok
        }
        self._waived_lines = {
            Location(body.file, line)
            for body in (function.body for function in waived if function.body)
            for line in source.Lines(source.content(body.file)).of(body)
        }
        self._emitted = functools.cache(self._find_emitted)
        self._body = functools.cache(self._find_body)

    def is_own(self, frames: tuple[Frame, ...]) -> bool:
        return self._emitted(frames[-1].file) is not None

    def is_waived(self, frames: tuple[Frame, ...]) -> bool:
        if not self._waived or not self.is_own(frames):
            return False
        # A function that was cloned for one entry has a new name, but its old lines.
        frame = self.own(frames)[0]
        place = self.locate(frame)
        if place.file.startswith(str(self._folder)):
            return frame.function in self._waived
        # Two functions may share a line.
        return place in self._waived_lines and frame.function not in self._not_waived

    def own(self, frames: tuple[Frame, ...]) -> list[Frame]:
        """Without those of inlined intrinsics and other system headers."""
        return [frame for frame in frames if self._emitted(frame.file)] or list(frames)

    def locate(self, frame: Frame) -> Location:
        """The original line, or the generated one if it has no original."""
        emitted = self._emitted(frame.file)
        if emitted is None:
            return Location(frame.file, frame.line)
        if emitted.is_relative_to(SOURCE):
            file = str(emitted.relative_to(SOURCE))
            if lines := self._half.source_lines(file, frame.line):
                return Location(self._half.origins[file], lines[0])
        elif body := self._body(emitted):
            return Location(body, frame.line)
        return Location(str(self._folder / emitted), frame.line)

    def _find_emitted(self, file: str) -> PurePosixPath | None:
        """The C library's inline functions are their callers' doing, as its others are."""
        found = next((tail for tail in _tails(file) if tail in self._files), None)
        is_libc = found and found.parts[0] == "libc" and found.suffix == ".h"
        return None if is_libc else found

    def _find_body(self, emitted: PurePosixPath) -> str | None:
        """An external's body is copied line for line, with the last parts of its path."""
        if not emitted.is_relative_to(externals.FOLDER):
            return None
        copies = {tail: b for b in self._bodies for tail in _tails(externals.unit_name(b))}
        return next((copies[tail] for tail in _tails(str(emitted)) if tail in copies), None)


def _tails(file: str) -> list[PurePosixPath]:
    """The longest first."""
    parts = PurePosixPath(posixpath.normpath(file)).parts
    return [PurePosixPath(*parts[start:]) for start in range(len(parts))]
