"""Records a run on a machine, and finds the instructions at which another run differs."""

import ctypes
import enum
import mmap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import byref, c_int32, c_int64, c_uint16, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from partitioner.ct import divisions
from partitioner.ct.marks import Marks
from partitioner.emulator import hooks
from partitioner.emulator.listing import Frame, Instruction, Listing
from partitioner.emulator.machine import Machine, Stuck
from partitioner.model.analysis import Rule

MAX_BLOCKS = 250_000_000
_IDLE, _RECORD, _COMPARE = range(3)
_FOLLOWED, _DIVERGED, _TOO_LONG = range(3)
_CHANNELS: tuple[Rule, ...] = ("secret-index", "secret-division")

T = TypeVar("T")
FramePredicate = Callable[[tuple[Frame, ...]], bool]


class _Flag(enum.IntEnum):
    OWN = 1
    WAIVED = 2
    HELPER = 4
    THUMB = 8
    DIVIDES = 16


class _State(ctypes.Structure):
    _fields_ = (
        ("base", c_uint64), ("size", c_uint64), ("flags", c_void_p), ("covered", c_void_p),
        ("recorded", c_void_p), ("compared", c_void_p), ("path", c_void_p),
        ("path_limit", c_uint64), ("path_length", c_uint64), ("position", c_uint64),
        ("pc_register", c_int32), ("has_thumb", c_int32),
        ("mode", c_int32), ("outcome", c_int32),
        ("block", c_uint32), ("block_end", c_uint32), ("previous_end", c_uint32),
        ("own_end", c_uint32), ("helper_blocks", c_uint32), ("steered", c_uint32),
    )  # fmt: skip


class _Division(ctypes.Structure):
    _fields_ = (
        ("tracer", c_void_p), ("count", c_uint32),
        ("registers", c_int32 * 4), ("sizes", c_uint32 * 4),
    )  # fmt: skip


class Derailed(Stuck):
    """Waived code was steered along a path that does not fit its data, and the run then broke."""

    def __init__(self, cause: Stuck, percent: int) -> None:
        super().__init__(
            f"{cause}, after waived code was made to take the path of other secrets; if that "
            'cannot work, give the entry `trace_partly("why")`'
        )
        self.percent = percent  # of the recorded path that it had followed


class Leak(NamedTuple):
    rule: Rule
    instruction: Instruction
    frames: tuple[Frame, ...]  # innermost first


class Tracer:
    """`is_own` picks the code under test from libraries; `is_waived` picks what may leak."""

    def __init__(
        self,
        machine: Machine,
        listing: Listing,
        is_own: FramePredicate,
        is_waived: FramePredicate = lambda _: False,
        max_blocks: int = MAX_BLOCKS,
    ) -> None:
        self._listing = listing
        self._base = listing.image.code_start
        size = listing.image.code_end - self._base
        self._hooks = hooks.load(Path(__file__).with_suffix(".c"))
        self._hooks.tracer_difference.restype = c_int64
        self._flags = (ctypes.c_uint8 * size).from_buffer(self._classify(size, is_own, is_waived))
        self._covered = (c_uint16 * size)()
        self._hashes = [(c_uint64 * (size * len(_CHANNELS)))() for _ in range(2)]
        # Mapped pages cost nothing until a run reaches them.
        self._path = ctypes.c_char.from_buffer(mmap.mmap(-1, 4 * max_blocks, mmap.MAP_PRIVATE))
        arrays: tuple[ctypes.Array[Any] | ctypes.c_char, ...] = (
            self._flags,
            self._covered,
            *self._hashes,
            self._path,
        )
        self._state = _State(self._base, size, *map(ctypes.addressof, arrays), max_blocks)
        self._state.pc_register = machine.processor.register(machine.processor.pc)
        self._state.has_thumb = machine.processor.family == "ARM"
        if self._hooks.tracer_attach(machine.engine, byref(self._state)):
            raise Stuck("the emulator refused the tracer's hooks")
        self._divisions = [self._watch(machine, found) for found in divisions.find(listing)]
        self.marks = Marks(machine, listing, self._jumped_from)

    def record(self, run: Callable[[], T]) -> T:
        self._hooks.tracer_begin(byref(self._state), _RECORD)
        try:
            with self.marks.recording():
                return run()
        except Stuck:
            if self._state.outcome == _TOO_LONG:
                raise Stuck(f"it ran past {self._state.path_limit:,} blocks") from None
            raise
        finally:
            self._state.mode = _IDLE

    @property
    def recorded_blocks(self) -> int:
        return int(self._state.path_length)

    def compare(self, run: Callable[[], object]) -> list[Leak]:
        """Repeats the recorded run with other secrets. It is cut short at a secret branch."""
        state = self._state
        self._hooks.tracer_begin(byref(state), _COMPARE)
        try:
            with self.marks.replaying():
                run()
        except Stuck as error:
            if state.outcome != _DIVERGED:
                if state.steered:
                    raise Derailed(error, 100 * state.position // state.path_length) from None
                raise
        finally:
            state.mode = _IDLE
        if state.outcome == _DIVERGED or state.position != state.path_length:
            return [self._leak("secret-branch", state.own_end - 1)]
        leaks, index = [], -1
        while (index := self._hooks.tracer_difference(byref(state), c_int64(index + 1))) >= 0:
            place, channel = divmod(index, len(_CHANNELS))
            if not self._flags[place] & _Flag.WAIVED:
                leaks.append(self._leak(_CHANNELS[channel], place))
        return leaks

    @contextmanager
    def without_coverage(self) -> Iterator[None]:
        """For runs that nothing will be compared with."""
        before = bytes(self._covered)
        try:
            yield
        finally:
            ctypes.memmove(self._covered, before, len(before))

    def covered(self) -> set[int]:
        """The address of each instruction that a run has reached."""
        return {
            instruction.address
            for address, size in enumerate(self._covered[:], self._base)
            if size
            for instruction in self._listing.between(address, address + size)
        }

    def _leak(self, rule: Rule, place: int) -> Leak:
        instruction = self._listing.at(self._base + place)
        return Leak(rule, instruction, self._listing.frames[instruction.address])

    def _jumped_from(self, address: int) -> int | None:
        """The end of the block that has just jumped to `address`, if one has."""
        state, place = self._state, address - self._base
        if state.block != place or state.previous_end in (0, place):
            return None
        return int(self._base + state.previous_end)

    def _classify(self, size: int, is_own: FramePredicate, is_waived: FramePredicate) -> bytearray:
        image, flags = self._listing.image, bytearray(size)
        helpers = {f.address for f in image.functions if divisions.is_helper(f.name)}
        by_frames: dict[tuple[Frame, ...], int] = {}
        for stretch in image.stretches:
            function = image.function_at(stretch.start)
            for instruction in self._listing.between(stretch.start, stretch.end):
                frames = self._listing.frames[instruction.address]
                if frames not in by_frames:
                    by_frames[frames] = _Flag.OWN * is_own(frames) + _Flag.WAIVED * is_waived(
                        frames
                    )
                flag = by_frames[frames]
                if function and function.address in helpers and not flag & _Flag.OWN:
                    flag = _Flag.HELPER
                place = instruction.address - self._base
                flag |= _Flag.THUMB * stretch.thumb
                flags[place : place + instruction.size] = [flag] * instruction.size
        return flags

    def _watch(self, machine: Machine, division: divisions.Division) -> _Division:
        native = _Division(ctypes.addressof(self._state), len(division.registers))
        for index, operand in enumerate(division.registers):
            native.registers[index] = machine.processor.register(operand.register)
            native.sizes[index] = operand.size
        if division.reads_memory:
            self._flags[division.address - self._base] |= _Flag.DIVIDES
        if self._hooks.tracer_watch(machine.engine, byref(native), c_uint64(division.address)):
            raise Stuck("the emulator refused the tracer's hooks")
        return native
