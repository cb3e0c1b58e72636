"""An executable ELF file as it lies in memory."""

import bisect
import functools
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elftools.common.exceptions import ELFError
from elftools.elf.constants import P_FLAGS, SH_FLAGS
from elftools.elf.elffile import ELFFile

from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.emulator import processors

BARE_LIBRARY = Path(__file__).with_name("bare")  # what a program with no C library is linked with
PAGE = 0x1000
_PIE_BASE = 0x1000_0000
_MAX_SIZE = 0x1000_0000
_PROCESSORS = {
    "EM_AARCH64": processors.AARCH64,
    "EM_X86_64": processors.X86_64,
    "EM_ARM": processors.ARMV7,
}
# By family: the relative relocation, and those that hold a symbol's address.
_RELATIVE = {"ARM64": 1027, "X86": 8, "ARM": 23}
_SYMBOLIC = {"ARM64": (257, 1025, 1026), "X86": (1, 6, 7), "ARM": (2, 21, 22)}


@dataclass(frozen=True, order=True)
class Symbol:
    address: int
    size: int
    name: str


@dataclass(frozen=True)
class Stretch:
    """Consecutive instructions, with no data between them."""

    start: int
    end: int
    thumb: bool


class Image:
    def __init__(self, path: Path, processor: processors.Processor | None = None) -> None:
        self.path = path
        try:
            elf: Any = ELFFile(io.BytesIO(path.read_bytes()))
            if elf["e_machine"] not in _PROCESSORS or elf["e_type"] not in ("ET_EXEC", "ET_DYN"):
                raise UsageError(f"{path} is not a linked program for AArch64, Arm or x86-64")
            self.processor = processor or _PROCESSORS[elf["e_machine"]]
            self.bias = _PIE_BASE if elf["e_type"] == "ET_DYN" else 0
            self._read_symbols(elf)
            self._load(elf)
            self._relocate(elf)
            self.stretches = self._find_stretches(elf)
        except (OSError, ELFError) as error:
            raise UsageError(f"cannot load {path}: {error}") from error
        self.code_start = min(s.start for s in self.stretches)
        self.code_end = max(s.end for s in self.stretches)

    def read(self, address: int, size: int) -> bytes:
        return bytes(self.memory[address - self.start : address - self.start + size])

    def symbol(self, name: str) -> Symbol:
        if name not in self.symbols:
            raise UsageError(f"{self.path.name} has no symbol `{name}`")
        return self.symbols[name]

    def function_at(self, address: int) -> Symbol | None:
        index = bisect.bisect_right(self.functions, address, key=lambda f: f.address)
        return self.functions[index - 1] if index else None

    def is_thumb(self, address: int) -> bool:
        index = bisect.bisect_right(self.stretches, address, key=lambda s: s.start)
        return index > 0 and self.stretches[index - 1].thumb

    def _read_symbols(self, elf: Any) -> None:
        table = elf.get_section_by_name(".symtab")
        if table is None:
            raise UsageError(f"{self.path} is stripped; give the file that has the symbols")
        code = {
            index
            for index, section in enumerate(elf.iter_sections())
            if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR
        }
        self.symbols: dict[str, Symbol] = {}
        self.labels: list[Symbol] = []  # local and untyped, in code
        self.objects: list[Symbol] = []
        functions = []
        for entry in table.iter_symbols():
            kind, in_code = entry["st_info"]["type"], entry["st_shndx"] in code
            if not entry.name or not isinstance(entry["st_shndx"], int) or kind == "STT_SECTION":
                continue
            address = entry["st_value"] + self.bias
            if in_code and self.processor.family == "ARM":
                address &= ~1
            symbol = Symbol(address, entry["st_size"], entry.name)
            exported = entry["st_info"]["bind"] != "STB_LOCAL"
            if exported or symbol.name not in self.symbols:
                self.symbols[symbol.name] = symbol
            if not in_code or kind == "STT_OBJECT":
                self.objects.append(symbol)
            elif kind == "STT_FUNC" or exported:
                functions.append(symbol)
            else:
                self.labels.append(symbol)
        self.functions = sorted(functions)

    def _load(self, elf: Any) -> None:
        segments = [s for s in elf.iter_segments("PT_LOAD") if s["p_memsz"]]
        if not segments:
            raise UsageError(f"{self.path} has nothing to load")
        self.start = (min(s["p_vaddr"] for s in segments) + self.bias) & -PAGE
        end = max(s["p_vaddr"] + s["p_memsz"] for s in segments) + self.bias
        if end - self.start > _MAX_SIZE or end > _PIE_BASE + _MAX_SIZE:
            raise UsageError(f"{self.path} must span at most 256 MiB, below address 0x20000000")
        self.memory = bytearray((end - self.start + PAGE - 1) & -PAGE)
        self.writable: list[tuple[int, int]] = []  # address and size
        self.thread_data = b""  # with the two words before it that Arm's ABI reserves
        self.thread_offset = 0  # of its first variable
        for segment in elf.iter_segments("PT_TLS"):
            self.thread_offset = max(2 * self.processor.word, segment["p_align"])
            reserved = bytes(self.thread_offset)
            self.thread_data = reserved + segment.data().ljust(segment["p_memsz"], b"\0")
        for segment in segments:
            address = segment["p_vaddr"] + self.bias
            self._write(address, segment.data())
            if segment["p_flags"] & P_FLAGS.PF_W:
                self.writable.append((address, segment["p_memsz"]))

    def _write(self, address: int, data: bytes) -> None:
        self.memory[address - self.start : address - self.start + len(data)] = data

    def _relocate(self, elf: Any) -> None:
        family, word = self.processor.family, self.processor.word
        for section in elf.iter_sections():
            is_table = section["sh_type"] in ("SHT_REL", "SHT_RELA")
            if not is_table or not section["sh_flags"] & SH_FLAGS.SHF_ALLOC:
                continue
            for entry in section.iter_relocations():
                place, kind = entry["r_offset"] + self.bias, entry["r_info_type"]
                stored = int.from_bytes(self.read(place, word), "little")
                if kind == _RELATIVE[family]:
                    value = self.bias + (entry["r_addend"] if entry.is_RELA() else stored)
                elif kind in _SYMBOLIC[family]:
                    target = elf.get_section(section["sh_link"]).get_symbol(entry["r_info_sym"])
                    implicit = stored if kind == _SYMBOLIC[family][0] else 0
                    value = entry["r_addend"] if entry.is_RELA() else implicit
                    if target["st_shndx"] != "SHN_UNDEF":
                        value += self.bias + target["st_value"]
                else:
                    continue  # thread-local: using it faults, and the fault is reported
                self._write(place, (value % (1 << 8 * word)).to_bytes(word, "little"))

    def _find_stretches(self, elf: Any) -> list[Stretch]:
        # Arm's mapping symbols tell instructions from literal pools, and Thumb from A32.
        modes = {label.address: label.name[1] for label in self.labels if label.name[0] == "$"}
        stretches = []
        for section in elf.iter_sections():
            if not section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR or not section["sh_size"]:
                continue
            start = section["sh_addr"] + self.bias
            end = start + section["sh_size"]
            known = {start, *modes, *(function.address for function in self.functions)}
            cuts = sorted(address for address in known if start <= address < end)
            mode = "x"
            for first, last in zip(cuts, [*cuts[1:], end], strict=True):
                mode = modes.get(first, mode)
                if mode != "d":
                    stretches.append(Stretch(first, last, mode == "t"))
        if not stretches:
            raise UsageError(f"{self.path} holds no code")
        return sorted(stretches, key=lambda s: s.start)


def load(path: Path) -> Image:
    """The checks of one build share the work of reading it."""
    return _load(path, digest(path))


@functools.lru_cache(maxsize=1)
def _load(path: Path, _content: str) -> Image:
    return Image(path)
