"""Reads both worlds' RAM from a QEMU migration stream, the one dump that holds secure RAM."""

import io
from dataclasses import dataclass

from partitioner.board.channel import BoardError

_PAGE_SIZE = 4096
_RAM_SECTION = b"\3ram\0\0\0\0\0\0\0\4"  # its name, instance and version
_LAST_PART = 0x03
_FILLED, _BLOCK_SIZES, _PAGE, _END_OF_PAGES, _SAME_BLOCK = 0x02, 0x04, 0x08, 0x10, 0x20


@dataclass(frozen=True, repr=False)
class Ram:
    normal: bytearray
    secure: bytearray


class _Stream(io.BytesIO):
    def number(self, size: int) -> int:
        data = self.read(size)
        if len(data) < size:
            raise BoardError("QEMU's memory dump is cut short")
        return int.from_bytes(data, "big")

    def text(self) -> bytes:
        return self.read(self.number(1))


def parse(dump: bytes) -> Ram:
    start = dump.find(_RAM_SECTION, 0, 1024)
    if start < 0:
        raise BoardError("QEMU's memory dump has an unknown format")
    stream = _Stream(dump)
    stream.seek(start + len(_RAM_SECTION))
    blocks: dict[bytes, bytearray] = {}
    block = bytearray()
    part = None
    while True:
        word = stream.number(8)
        address = word & -_PAGE_SIZE
        if word & _END_OF_PAGES:
            if part == _LAST_PART:
                return Ram(blocks[b"mach-virt.ram"], blocks[b"virt.secure-ram"])
            stream.number(5)  # the footer
            part = stream.number(1)
            stream.number(4)
        elif word & _BLOCK_SIZES:
            while sum(map(len, blocks.values())) < address:
                name = stream.text()
                blocks[name] = bytearray(stream.number(8))
        else:
            if not word & _SAME_BLOCK:
                block = blocks[stream.text()]
            if word & _PAGE:
                block[address : address + _PAGE_SIZE] = stream.read(_PAGE_SIZE)
            elif not word & _FILLED or stream.number(1):
                raise BoardError("QEMU's memory dump has an unknown format")
