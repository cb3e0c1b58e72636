"""Bounds a run by its instructions, so that the outcome does not depend on the clock."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from partitioner.emulator import hooks
from partitioner.emulator.machine import Machine, Stuck

_INSTRUCTION = 4  # bytes: exact for AArch64, and near enough elsewhere
_NO_LIMIT = 2**64 - 1


class TooLong(Stuck):
    """A run was stopped at its limit."""


class _State(ctypes.Structure):
    _fields_ = (("used", ctypes.c_uint64), ("limit", ctypes.c_uint64))


class Meter:
    """One count for all the machines that it watches."""

    def __init__(self) -> None:
        self._state = _State(0, _NO_LIMIT)

    @property
    def instructions(self) -> int:
        """Since the last `limited` began."""
        return int(self._state.used) // _INSTRUCTION

    def watch(self, machine: Machine) -> None:
        native = hooks.load(Path(__file__).with_suffix(".c"))
        if native.meter_attach(machine.engine, ctypes.byref(self._state)):
            raise Stuck("the emulator refused a hook")

    @contextmanager
    def limited(self, instructions: int) -> Iterator[None]:
        self._state.used, self._state.limit = 0, instructions * _INSTRUCTION
        try:
            yield
        except Stuck:
            if self._state.used > self._state.limit:
                raise TooLong(f"it ran past {instructions:,} instructions") from None
            raise
        finally:
            self._state.limit = _NO_LIMIT
