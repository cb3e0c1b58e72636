"""The emulated processors and their calling conventions."""

from dataclasses import dataclass
from typing import Literal

from unicorn import arm64_const, arm_const, unicorn_const, x86_const


@dataclass(frozen=True)
class Processor:
    name: str
    family: Literal["ARM64", "ARM", "X86"]
    word: int
    architecture: int
    mode: int
    model: int
    arguments: tuple[str, ...]
    result: str
    pc: str
    sp: str
    link: str | None  # None if a call pushes the return address

    def register(self, name: str) -> int:
        """Unicorn's number for a register, as an assembler spells it."""
        constants = {"ARM64": arm64_const, "ARM": arm_const, "X86": x86_const}[self.family]
        return int(getattr(constants, f"UC_{self.family}_REG_{name.lstrip('%').upper()}"))


def _arm(name: str, mode: int, model: int) -> Processor:
    return Processor(
        name, "ARM", 4, unicorn_const.UC_ARCH_ARM, mode, model,
        ("r0", "r1", "r2", "r3"), "r0", "pc", "sp", "lr",
    )  # fmt: skip


AARCH64 = Processor(
    "aarch64", "ARM64", 8, unicorn_const.UC_ARCH_ARM64, unicorn_const.UC_MODE_ARM,
    arm64_const.UC_CPU_ARM64_MAX, tuple(f"x{n}" for n in range(8)), "x0", "pc", "sp", "lr",
)  # fmt: skip
X86_64 = Processor(
    "x86-64", "X86", 8, unicorn_const.UC_ARCH_X86, unicorn_const.UC_MODE_64,
    x86_const.UC_CPU_X86_HASWELL, ("rdi", "rsi", "rdx", "rcx", "r8", "r9"), "rax", "rip", "rsp",
    None,
)  # fmt: skip
# A dev kit for a 64-bit core builds its 32-bit TAs with that core's newer instructions.
ARMV7 = _arm("armv7", unicorn_const.UC_MODE_ARM, arm_const.UC_CPU_ARM_MAX)
CORTEX_M4 = _arm("cortex-m4", unicorn_const.UC_MODE_THUMB, arm_const.UC_CPU_ARM_CORTEX_M4)


BY_NAME = {processor.name: processor for processor in (AARCH64, X86_64, ARMV7, CORTEX_M4)}
