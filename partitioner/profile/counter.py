"""Counts the instructions of one call, by the stack of functions that they ran under."""

import collections
import ctypes
from collections.abc import Callable
from ctypes import byref, c_uint8, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from partitioner.emulator import hooks
from partitioner.emulator.listing import Instruction, Listing
from partitioner.emulator.machine import Machine, Stuck

MAX_INSTRUCTIONS = 20_000_000_000
_MAX_RECORDS, _MAX_DEPTH, _TAIL_CALL, _SAMPLE = 1 << 20, 4096, 0xFFFFFFFE, 0
_INTRINSICS = ("/arm_neon.h", "/arm_acle.h", "intrin.h")  # they count with their callers

Stack = tuple[str, ...]  # outermost first


class _Record(ctypes.Structure):
    _fields_ = (
        ("context", c_uint32), ("ordinal", c_uint32), ("length", c_uint32), ("hits", c_uint64),
    )  # fmt: skip


class _State(ctypes.Structure):
    _fields_ = (
        ("base", c_uint64), ("size", c_uint64), ("ordinals", c_void_p), ("functions", c_void_p),
        ("transfers", c_void_p), ("records", c_void_p), ("buckets", c_void_p),
        ("calls", c_void_p), ("period", c_uint64), ("next_sample", c_uint64),
        ("total", c_uint64), ("limit", c_uint64),
        ("record_count", c_uint32), ("overflowed", c_uint32),
        ("context", c_uint32), ("depth", c_uint32), ("block_end", c_uint32),
        ("returns", c_uint32 * _MAX_DEPTH), ("callers", c_uint32 * _MAX_DEPTH),
    )  # fmt: skip


@dataclass
class Count:
    instructions: int = 0
    stack_bytes: int = 0
    # Instructions and samples by stack. Inlined functions have frames of their own.
    stacks: collections.Counter[Stack] = field(default_factory=collections.Counter)
    samples: collections.Counter[Stack] = field(default_factory=collections.Counter)
    calls: collections.Counter[str] = field(default_factory=collections.Counter)  # not inlined

    def add(self, other: "Count") -> None:
        self.instructions += other.instructions
        self.stack_bytes = max(self.stack_bytes, other.stack_bytes)
        self.stacks.update(other.stacks)
        self.samples.update(other.samples)
        self.calls.update(other.calls)


class Counter:
    """With a `period`, it also samples one instruction in so many, as hardware would."""

    def __init__(
        self, machine: Machine, listing: Listing, period: int = 0, inlined: bool = True
    ) -> None:
        self._machine, self._listing, self._inlined = machine, listing, inlined
        image, instructions = listing.image, listing.instructions
        size = image.code_end - image.code_start
        ordinals = (c_uint32 * size)()
        functions = (c_uint32 * len(instructions))()
        for ordinal, instruction in enumerate(instructions):
            place = instruction.address - image.code_start
            ordinals[place : place + instruction.size] = [ordinal] * instruction.size
            function = image.function_at(instruction.address)
            functions[ordinal] = function.address if function else 0
        transfers = (c_uint8 * len(instructions))(*map(_transfer, instructions))
        self._records = (_Record * _MAX_RECORDS)()
        buckets = (c_uint32 * (2 * _MAX_RECORDS))()
        self._calls = (c_uint64 * len(instructions))()
        self._arrays: tuple[ctypes.Array[Any], ...] = (
            ordinals, functions, transfers, self._records, buckets, self._calls,
        )  # fmt: skip
        addresses = [ctypes.addressof(array) for array in self._arrays]
        self._state = _State(image.code_start, size, *addresses, period)
        self._hooks = hooks.load(Path(__file__).with_suffix(".c"))
        if self._hooks.counter_attach(machine.engine, byref(self._state)):
            raise Stuck("the emulator refused the profiler's hook")

    def count(self, call: Callable[[], object], clock: int = 0) -> Count:
        """`call` makes one `Machine.call`. The sampler has seen `clock` instructions before it."""
        state = self._state
        self._hooks.counter_begin(byref(state))
        ctypes.memset(self._calls, 0, ctypes.sizeof(self._calls))
        state.next_sample = (-1 - clock) % max(state.period, 1)
        state.limit = MAX_INSTRUCTIONS
        try:
            call()
        except Stuck:
            if state.overflowed:
                raise Stuck("its calls are too deep or too varied to count") from None
            raise
        finally:
            state.limit = 0
        return self._collect()

    def _collect(self) -> Count:
        count = Count(self._state.total, self._machine.stack_used)
        contexts: dict[int, Stack] = {0: ()}
        for index in range(1, self._state.record_count):
            record = self._records[index]
            callers = contexts[record.context]
            if record.length >= _TAIL_CALL:
                contexts[index] = callers + self._names(record.ordinal)
            elif record.length == _SAMPLE:
                count.samples[callers + self._names(record.ordinal)] += record.hits
            else:
                for ordinal in range(record.ordinal, record.ordinal + record.length):
                    count.stacks[callers + self._names(ordinal)] += record.hits
        for ordinal, calls in enumerate(self._calls):
            if calls:
                count.calls[self._names(ordinal)[0]] += calls
        return count

    def _names(self, ordinal: int) -> Stack:
        frames = self._listing.frames[self._listing.instructions[ordinal].address]
        inlined = [f for f in frames[:-1] if self._inlined and not f.file.endswith(_INTRINSICS)]
        return tuple(frame.function for frame in (frames[-1], *reversed(inlined)))


def _transfer(instruction: Instruction) -> int:
    """`enum transfer` of counter.c."""
    return 1 if instruction.is_call else 2 if instruction.target else 0
