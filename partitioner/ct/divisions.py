"""Finds what takes a time that depends on its operands: divisions and square roots."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from partitioner.emulator.image import Image, Symbol
from partitioner.emulator.listing import Instruction, Listing

_INSTRUCTION = re.compile(r"[usi]?div|[fv]i?div|[fv]?sqrt|fprem")
_HELPER = re.compile(
    r"__aeabi_(?:u?idiv(?:mod)?|u?ldivmod|[fd]div)|__u?(?:div|mod|divmod)[sdtx][if][34]"
    r"|(?:fmod|remainder|sqrt)[fl]?|l{0,2}div"
)
_WIDE_ON_ARM = re.compile(r"ldivmod|ddiv|d[if][34]|lldiv|(?:fmod|remainder|sqrt)l?$")
_ARM64_BYTES = {"w": 4, "x": 8, "h": 2, "s": 4, "d": 8, "b": 1}
_X86_BYTES = {"byte": 1, "word": 2, "dword": 4, "qword": 8, "xword": 10, "tbyte": 10}


class Operand(NamedTuple):
    register: str
    size: int  # of the low part that is used


class Division(NamedTuple):
    address: int
    registers: list[Operand]
    reads_memory: bool = False


def is_helper(name: str) -> bool:
    return _HELPER.fullmatch(name) is not None


def find(listing: Listing) -> Iterator[Division]:
    image = listing.image
    operands = {"ARM64": _arm64, "ARM": _arm, "X86": _x86}[image.processor.family]
    for instruction in listing.instructions:
        if _INSTRUCTION.match(instruction.mnemonic):
            yield Division(instruction.address, operands(instruction), "[" in instruction.operands)
    for function in image.functions:
        if is_helper(function.name):
            yield Division(function.address, _helper_arguments(image, function))


def _sources(instruction: Instruction) -> list[str]:
    names = instruction.operands.split(", ")
    return names if len(names) == 2 and "div" in instruction.mnemonic else names[1:]


def _arm64(instruction: Instruction) -> list[Operand]:
    operands = []
    for name in _sources(instruction):
        if vector := re.fullmatch(r"v(\d+)\.(\d+)(\w)", name):
            operands.append(Operand(f"q{vector[1]}", int(vector[2]) * _ARM64_BYTES[vector[3]]))
        elif not name.endswith("zr") and name[0] in _ARM64_BYTES:
            operands.append(Operand(name, _ARM64_BYTES[name[0]]))
    return operands


def _arm(instruction: Instruction) -> list[Operand]:
    return [Operand(name, 8 if name[0] == "d" else 4) for name in _sources(instruction)]


def _x86(instruction: Instruction) -> list[Operand]:
    mnemonic, names = instruction.mnemonic, instruction.operands.split(", ")
    if mnemonic.startswith("f"):
        indices = {"0", *re.findall(r"st\((\d)\)", instruction.operands)}
        if mnemonic.startswith("fprem"):
            indices.add("1")
        return [Operand(f"st{index}", 10) for index in sorted(indices)]
    if mnemonic in ("div", "idiv"):
        name = names[0]
        size = _X86_BYTES[name.split()[0]] if "[" in name else _x86_register_size(name)
        dividend = [Operand("rax", 2)] if size == 1 else [Operand(r, size) for r in ("rax", "rdx")]
        return dividend if "[" in name else [*dividend, Operand(name, size)]
    size = {"ss": 4, "sd": 8}.get(mnemonic[-2:], 16)
    sources = names[-1:] if "sqrt" in mnemonic else names[-2:]
    return [Operand(name, size) for name in sources if name.startswith("xmm")]


def _x86_register_size(name: str) -> int:
    if name[0] == "r":
        return {"d": 4, "w": 2, "b": 1}.get(name[-1], 8)
    return 4 if name[0] == "e" else 1 if name[-1] in "lh" else 2


def _helper_arguments(image: Image, helper: Symbol) -> list[Operand]:
    processor, name = image.processor, helper.name
    count = 1 if name.startswith("sqrt") else 2
    if processor.family == "ARM":
        words = count * (2 if _WIDE_ON_ARM.search(name) else 1)
        return [Operand(register, 4) for register in processor.arguments[:words]]
    if ("div" in name and not name.endswith("f3")) or name.endswith(("i3", "i4")):
        words, size = (4, 8) if "ti" in name else (2, 4 if name == "div" else 8)
        return [Operand(register, size) for register in processor.arguments[:words]]
    size = 16 if name.endswith(("tf3", "l")) else 4 if name.endswith(("sf3", "f")) else 8
    bank = "q" if processor.family == "ARM64" else "xmm"
    return [Operand(f"{bank}{index}", size) for index in range(count)]
