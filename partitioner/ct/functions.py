"""The trace check for a single function, in C or assembly, outside any service."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from partitioner.ct import compilers
from partitioner.ct.tracer import Leak, Tracer
from partitioner.emulator.image import Image
from partitioner.emulator.listing import Listing
from partitioner.emulator.machine import Machine


@dataclass(frozen=True)
class Secret:
    """Secret bytes. Give a size, or `values`, the first of which is the reference."""

    size: int = 0
    values: Sequence[bytes] = ()
    by_value: bool = False  # passed in a register, as a little-endian integer

    def value(self, run: int, position: int) -> bytes:
        if self.values:
            return self.values[run % len(self.values)]
        extreme = {1: b"\0", 2: b"\xff"}.get(run)
        generator = random.Random(f"{run} {position}")
        return extreme * self.size if extreme else generator.randbytes(self.size)


# An integer is passed by value; bytes are a public or output buffer, passed by pointer.
Argument = int | bytes | Secret


class Bench:
    """Runs the functions of one image."""

    def __init__(self, image: Image, waived: Collection[str] = ()) -> None:
        self.machine = Machine(image)
        self.listing = Listing(image)
        self._tracer = Tracer(
            self.machine,
            self.listing,
            lambda frames: not _is_library(frames[-1].function, frames[-1].file),
            lambda frames: frames[0].function in waived,
        )
        self._start = self.machine.snapshot()

    def call(self, function: str, *arguments: int | bytes) -> tuple[int, list[bytes]]:
        """Gives the result register, and what each buffer holds afterwards."""
        self.machine.restore(self._start)
        words = [a if isinstance(a, int) else self.machine.allocate(a) for a in arguments]
        result = self.machine.call(function, *words)
        buffers = [(w, a) for w, a in zip(words, arguments, strict=True) if isinstance(a, bytes)]
        return result, [self.machine.read(address, len(data)) for address, data in buffers]

    def leaks(self, function: str, *arguments: Argument, runs: int = 6) -> list[Leak]:
        """Compares runs with random, all-zero and all-one secrets, or with all given values."""

        def run(number: int) -> None:
            self.call(function, *(_concrete(a, number, i) for i, a in enumerate(arguments)))

        given = [len(a.values) for a in arguments if isinstance(a, Secret)]
        self._tracer.record(lambda: run(0))
        found: dict[Leak, None] = {}
        for number in range(1, max([runs, *given])):
            found.update(dict.fromkeys(self._tracer.compare(lambda: run(number))))  # noqa: B023
        return list(found)


def _concrete(argument: Argument, run: int, position: int) -> int | bytes:
    if not isinstance(argument, Secret):
        return argument
    value = argument.value(run, position)
    return int.from_bytes(value, "little") if argument.by_value else value


def _is_library(function: str, file: str) -> bool:
    return compilers.is_library(file) if file else function.startswith("__")
