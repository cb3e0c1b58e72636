"""Replays declassified bytes, so that runs with different secrets agree on what is public."""

import functools
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from partitioner.emulator.image import Symbol
from partitioner.emulator.listing import Listing
from partitioner.emulator.machine import Machine

_PREFIX = "split.declassify."  # see split_mark.h


class Marks:
    def __init__(
        self, machine: Machine, listing: Listing, jumped_from: Callable[[int], int | None]
    ) -> None:
        self._machine, self._listing, self._jumped_from = machine, listing, jumped_from
        self._recorded: list[bytes] = []
        self._replay: Iterator[bytes] | None = None
        self._forced: Mapping[int, bytes] = {}
        self._seen: list[bytes] = []
        self.in_doubt = False  # a mark was left out, which can cause a false finding
        for label in listing.image.labels:
            if label.name.startswith(_PREFIX):
                machine.on_reaching(label.address, functools.partial(self._reach, label))

    @contextmanager
    def recording(self) -> Iterator[None]:
        self._recorded = []
        yield

    @contextmanager
    def replaying(self) -> Iterator[None]:
        self._replay = iter(self._recorded)
        try:
            yield
        finally:
            self._replay = None

    @contextmanager
    def forcing(self, forced: Mapping[int, bytes]) -> Iterator[list[bytes]]:
        """Replaces what recorded runs declassify, by its order. The list gets what they did."""
        self._forced, self._seen = forced, []
        try:
            yield self._seen
        finally:
            self._forced, self._seen = {}, []

    def declassify(self, address: int, size: int) -> None:
        if self._replay is None:
            if len(forced := self._forced.get(len(self._seen), b"")) == size > 0:
                self._machine.write(address, forced)
            self._recorded.append(self._machine.read(address, size))
            self._seen.append(self._recorded[-1])
        else:
            self._machine.write(address, next(self._replay, b"")[:size])

    def _reach(self, label: Symbol) -> None:
        _, pointer, size, *padding = label.name.split()
        if padding or self._was_passed(label.address):
            self.declassify(self._value(pointer), self._value(size))
        else:
            self.in_doubt = True

    def _was_passed(self, address: int) -> bool:
        """A mark has no size, so a jump to its address may land just before it or just after.

        Replaying in the second case could hide a leak, so a jump counts only where nothing
        else leads to the mark.
        """
        origin = self._jumped_from(address)
        image, before = self._listing.image, self._listing.at(address - 1)
        if origin is None:
            jumps_over_it = before.target == address and not before.is_call
            return not (jumps_over_it and before.falls_through)
        if image.function_at(origin - 1) != image.function_at(address):
            return True  # a call of this function, or a return to it
        while before.is_padding and before.end == address:
            address, before = before.address, self._listing.at(before.address - 1)
        return before.end != address or not before.falls_through

    def _value(self, operand: str) -> int:
        number = operand.lstrip("#$")
        if number[0].isdigit():
            return int(number, 0)
        return 0 if operand == "xzr" else self._machine.register(operand)
