"""The simulator's storage, which is a file in the clear."""

import struct
from collections.abc import Collection
from pathlib import Path

_RECORD = struct.Struct("<16s64sIIQ")


def own_file(name: bytes) -> bytes:
    """The identifier of a file that is not an object."""
    return bytes(4) + b"\xff" * 4 + bytes(16) + name


class SimulatedDisk:
    def __init__(self, path: Path):
        self.path = path
        self.owner = bytes(16)  # the TA's UUID, as it lies in memory
        self.damage = 1  # an `enum damage` of the simulator's storage.c

    def read(self) -> dict[bytes, bytes]:
        content, at, files = self.path.read_bytes() if self.path.exists() else b"", 0, {}
        while at < len(content):
            self.owner, name, name_size, _, size = _RECORD.unpack_from(content, at)
            at += _RECORD.size + size
            files[name[:name_size]] = content[at - size : at]
        return files

    def write(self, files: dict[bytes, bytes], damaged: Collection[bytes] = ()) -> None:
        records = (
            _RECORD.pack(self.owner, name, len(name), self.damage * (name in damaged), len(data))
            + data
            for name, data in files.items()
        )
        self.path.write_bytes(b"".join(records))

    def lose_state(self) -> None:
        copies = own_file(b"globals"), own_file(b"globals2")
        self.write({name: data for name, data in self.read().items() if name not in copies})
