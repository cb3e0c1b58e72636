"""Optional features of 64-bit Arm processors, which a back end may require."""

from typing import NamedTuple


class Feature(NamedTuple):
    hwcap: int  # its bit of Linux's AT_HWCAP
    probe: int  # an instruction that only such a processor has, and that changes nothing
    is_of_neon: bool = False


FEATURES = {
    "sha3": Feature(hwcap=17, probe=0xCE010400, is_of_neon=True),  # eor3 v0, v0, v1, v1
    "dit": Feature(hwcap=24, probe=0xD53B42BF),  # mrs xzr, dit
}
