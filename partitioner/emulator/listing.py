"""The instructions of an image, and where in the source each one comes from."""

import bisect
import json
import re
from functools import cached_property
from typing import NamedTuple

import capstone

from partitioner.base import llvm, process
from partitioner.emulator.image import Image, Stretch

_CONDITION = "(?:eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?"
_CALL = re.compile(rf"call|blr|blx?{_CONDITION}")
_FIXED_TARGET = re.compile(
    rf"(?:j\w+|call|(?:b|bl|blx)\.?{_CONDITION}(?:\.w)?|[ct]bn?z) .*?(0x[0-9a-f]+)"
)
_NEVER_FALLS_THROUGH = re.compile(r"(?:(?:notrack )?jmp|ret|br|bx|b|b\.w|tb[bh]) |pop\S* .*pc")


class Instruction(NamedTuple):
    address: int
    size: int
    mnemonic: str
    operands: str

    @property
    def end(self) -> int:
        return self.address + self.size

    @property
    def text(self) -> str:
        return f"{self.mnemonic} {self.operands}".strip()

    @property
    def is_call(self) -> bool:
        return _CALL.fullmatch(self.mnemonic) is not None

    @property
    def is_padding(self) -> bool:
        return self.mnemonic.startswith("nop") or self.mnemonic == "int3"

    @property
    def target(self) -> int | None:
        """Where it jumps or calls, if that is fixed."""
        found = _FIXED_TARGET.fullmatch(self.text)
        return int(found[1], 16) if found else None

    @property
    def falls_through(self) -> bool:
        return _NEVER_FALLS_THROUGH.match(f"{self.mnemonic} {self.operands}") is None


class Frame(NamedTuple):
    """A function, perhaps inlined, and a line in it. The file is empty without DWARF."""

    function: str
    file: str
    line: int


def source_name(symbol: str) -> str:
    """Drops the suffix of a compiler's clone, as in `ntt.constprop.0`."""
    return symbol.split(".")[0] or symbol


class Listing:
    def __init__(self, image: Image) -> None:
        self.image = image
        self.instructions = [i for stretch in image.stretches for i in self._decode(stretch)]
        self._addresses = [instruction.address for instruction in self.instructions]

    def at(self, address: int) -> Instruction:
        """The instruction that holds the byte at `address`, or the last one before it."""
        return self.instructions[bisect.bisect_right(self._addresses, address) - 1]

    def between(self, start: int, end: int) -> list[Instruction]:
        first = bisect.bisect_left(self._addresses, start)
        return self.instructions[first : bisect.bisect_left(self._addresses, end, first)]

    @cached_property
    def frames(self) -> dict[int, tuple[Frame, ...]]:
        """For each instruction's address, its frames from the innermost outwards."""
        command = [llvm.named("llvm-symbolizer"), "--output-style=JSON", "--no-debuginfod"]
        answers = process.call(
            [*command, f"--obj={self.image.path}"],
            "read the line table",
            stdin="".join(f"{address - self.image.bias:#x}\n" for address in self._addresses),
        ).stdout.splitlines()
        parsed: dict[str, tuple[Frame, ...]] = {}
        frames = {}
        for address, answer in zip(self._addresses, answers, strict=True):
            function = self.image.function_at(address)
            outermost = source_name(function.name) if function else "?"
            # Neighbours mostly differ in their address alone, which comes first.
            key = outermost + answer.partition(",")[2]
            if key not in parsed:
                parsed[key] = _parse_frames(answer, outermost)
            frames[address] = parsed[key]
        return frames

    def _decode(self, stretch: Stretch) -> list[Instruction]:
        processor = self.image.processor
        if processor.family == "X86":
            decoder = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
        elif processor.family == "ARM64":
            decoder = capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)
        else:
            mode = capstone.CS_MODE_THUMB if stretch.thumb else capstone.CS_MODE_ARM
            profile = capstone.CS_MODE_MCLASS if processor.name == "cortex-m4" else 0
            decoder = capstone.Cs(capstone.CS_ARCH_ARM, mode | profile)
        decoder.skipdata = True
        code = self.image.read(stretch.start, stretch.end - stretch.start)
        return [Instruction(*fields) for fields in decoder.disasm_lite(code, stretch.start)]


def _parse_frames(answer: str, outermost: str) -> tuple[Frame, ...]:
    found = json.loads(answer).get("Symbol") or [{"FileName": "", "Line": 0}]
    names = [source_name(frame["FunctionName"]) for frame in found[:-1]] + [outermost]
    return tuple(
        Frame(name, frame["FileName"], frame["Line"])
        for name, frame in zip(names, found, strict=True)
    )
