"""The memory that a service would need as one bare-metal program."""

import io
from dataclasses import astuple, dataclass
from typing import Any

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from partitioner.emulator.image import Image


@dataclass
class Ram:
    """Bytes. The last three are the most that any profiled call needed."""

    handles: int = 0  # the pools of objects and their caches
    static: int = 0  # all other writable data
    arguments: int = 0
    heap: int = 0
    stack: int = 0  # as deep as the TA wipes it

    @property
    def total(self) -> int:
        return sum(astuple(self))

    def cover(self, other: "Ram") -> None:
        for name, size in vars(other).items():
            setattr(self, name, max(getattr(self, name), size))


def static_bytes(image: Image) -> int:
    elf: Any = ELFFile(io.BytesIO(image.path.read_bytes()))
    writable = SH_FLAGS.SHF_ALLOC | SH_FLAGS.SHF_WRITE
    return sum(
        section["sh_size"]
        for section in elf.iter_sections()
        if section["sh_flags"] & writable == writable and section.name != ".relro_padding"
    )
