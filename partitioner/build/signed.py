"""Reads a signed TA, in the format of OP-TEE's sign_encrypt.py."""

import io
import struct
import uuid
from dataclasses import dataclass
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from partitioner.base.errors import UsageError

_HEADER = struct.Struct("<4sIIIHH")  # magic, type, size, algorithm, sizes of hash and signature
_BOOTSTRAP = struct.Struct("<16sI")  # UUID and version
_MAGIC = b"HSTO"
_PLAIN = 1
_OTHER_TYPES = {2: "is encrypted", 3: "is signed with a subkey"}


@dataclass(frozen=True)
class Signed:
    uuid: str
    version: int
    elf: bytes


def read(path: Path) -> Signed:
    data = path.read_bytes()
    if len(data) < _HEADER.size or not data.startswith(_MAGIC):
        raise UsageError(f"{path} is not a signed TA")
    _, kind, size, _, hash_size, signature_size = _HEADER.unpack_from(data)
    if kind != _PLAIN:
        raise UsageError(
            f"{path} {_OTHER_TYPES.get(kind, 'has an unknown format')}",
            "check a TA of the same ELF file that is only signed",
        )
    start = _HEADER.size + hash_size + signature_size
    if len(data) != start + _BOOTSTRAP.size + size:
        raise UsageError(f"{path} is damaged: its size is not the one in its header")
    name, version = _BOOTSTRAP.unpack_from(data, start)
    return Signed(str(uuid.UUID(bytes=name)), version, data[start + _BOOTSTRAP.size :])


def loads_alike(first: bytes, second: bytes) -> bool:
    """Whether two ELF files, of which one may be stripped, put the same program in memory."""
    try:
        return _loaded(first) == _loaded(second)
    except ELFError:
        return False


def _loaded(data: bytes) -> list[object]:
    elf = ELFFile(io.BytesIO(data))
    # Stripping moves the table of sections, and so changes the header, which may be loaded.
    body = bytes(elf["e_ehsize"]) + data[elf["e_ehsize"] :]
    segments = [
        (
            [each[key] for key in ("p_type", "p_flags", "p_vaddr", "p_memsz")],
            body[each["p_offset"] : each["p_offset"] + each["p_filesz"]],
        )
        for each in elf.iter_segments()
    ]
    return [elf["e_machine"], elf["e_entry"], segments]
