"""The machines that code is read and built for."""

import re

from msgspec import Struct

# The analysis takes sums to wrap, bytes to have any type and tests for null to stay. Both halves
# are built with these, so that the compiler agrees.
DEFINED_BEHAVIOUR = ("-fwrapv", "-fno-strict-aliasing", "-fno-delete-null-pointer-checks")


class Target(Struct, frozen=True, kw_only=True):
    """All that a stage may assume of the machine. Types get their layout from `triple`."""

    name: str  # also that of its processor in the emulator
    triple: str
    word: int  # bytes in a pointer and in a size_t
    signed_char: bool
    frama_c_machine: str
    bare_flags: tuple[str, ...]  # for a freestanding program on the emulator
    # OP-TEE's name for a dev kit that builds for it. None if only the emulator runs it.
    optee_kit: str | None = None
    neon: bool = False
    machine_flags: tuple[str, ...] = ()  # a half is both analysed and built with these

    @property
    def architecture(self) -> str:
        return self.triple.partition("-")[0]

    @property
    def cross_prefix(self) -> str:
        return f"{self.triple}-"

    @property
    def bare_triple(self) -> str:
        return "arm-none-eabi" if self.architecture == "arm" else self.triple

    def is_built_by(self, machine: str) -> bool:
        """`machine` is what a compiler's -dumpmachine prints."""
        family = "arm(v7[al]?)?" if self.architecture == "arm" else self.architecture
        return bool(re.match(f"{family}-", machine)) and "ilp32" not in machine


_EABI = ("-mthumb", "-fno-short-enums")

AARCH64 = Target(
    name="aarch64",
    triple="aarch64-linux-gnu",
    word=8,
    signed_char=False,
    frama_c_machine="gcc_x86_64",  # Frama-C has no model of Arm, and this one has the same sizes
    bare_flags=("-mstrict-align", "-fpic"),
    optee_kit="ta_arm64",
    neon=True,
)
X86_64 = Target(
    name="x86-64",
    triple="x86_64-linux-gnu",
    word=8,
    signed_char=True,
    frama_c_machine="gcc_x86_64",
    bare_flags=("-fpie",),
)
ARMV7 = Target(
    name="armv7",
    triple="arm-linux-gnueabihf",
    word=4,
    signed_char=False,
    frama_c_machine="gcc_x86_32",
    bare_flags=(*_EABI, "-march=armv7-a", "-mfloat-abi=soft"),
    optee_kit="ta_arm32",
    neon=True,
    machine_flags=("-mfpu=neon",),
)
CORTEX_M4 = Target(
    name="cortex-m4",
    triple="arm-none-eabi",
    word=4,
    signed_char=False,
    frama_c_machine="gcc_x86_32",
    bare_flags=(*_EABI, "-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard"),
)

TARGETS = {target.name: target for target in (AARCH64, X86_64, ARMV7, CORTEX_M4)}
# Those for which a TA or a host library is built.
DEPLOYED = {name: target for name, target in TARGETS.items() if target.optee_kit}
DEFAULT = AARCH64
SOFT_FLOAT = "-mfloat-abi=soft"
