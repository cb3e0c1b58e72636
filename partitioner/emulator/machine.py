"""Calls the functions of an image under Unicorn."""

import ctypes
import mmap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from unicorn import unicorn_const
from unicorn.unicorn_py3.unicorn import Uc, UcError

from partitioner.emulator.image import PAGE, Image

_STACK_SIZE = 0x80_0000
_STACK_TOP = 0x3100_0000
_ARENA = 0x3200_0000
_ARENA_SIZE = 0x400_0000
_HALT = 0x3F00_0000
_RESUME = _HALT + 0x10
_PAINT = b"\xa5"
_PAINT_STEP = 0x1_0000
_CLEAN = _PAINT * _PAINT_STEP
_LARGEST_GAP = 0x8_0000  # of untouched bytes within the stack
_RETURN = {"ARM64": "c0035fd6", "X86": "c3", "ARM": "1eff2fe1", "Thumb": "7047"}
_THREAD_POINTER = {"aarch64": "tpidr_el0", "armv7": "c13_c0_3"}
# What __builtin_trap() becomes (brk, ud2, udf), as a mask and the bits under it.
_TRAP = {
    "ARM64": (0xFFE0001F, 0xD4200000),
    "X86": (0xFFFF, 0x0B0F),
    "ARM": (0xFFF000F0, 0xE7F000F0),
    "Thumb": (0xFF00, 0xDE00),
}


class Stuck(Exception):
    """The code could not be run to its end. The message says why."""


class Aborted(Stuck):
    """The code stopped itself, as an assertion does."""


@dataclass(frozen=True)
class Snapshot:
    memory: tuple[tuple[int, bytes], ...]
    allocated: int


class Machine:
    def __init__(self, image: Image) -> None:
        self.image = image
        self.processor = processor = image.processor
        self.uc = Uc(processor.architecture, processor.mode, processor.model)
        self.uc.mem_map(image.start, len(image.memory))
        self.write(image.start, bytes(image.memory))
        data = unicorn_const.UC_PROT_READ | unicorn_const.UC_PROT_WRITE
        # The stack is searched after every call, which is slow through Unicorn.
        self._stack = mmap.mmap(-1, _STACK_SIZE, mmap.MAP_PRIVATE)
        start = ctypes.addressof(ctypes.c_char.from_buffer(self._stack))
        self.uc.mem_map_ptr(_STACK_TOP - _STACK_SIZE, _STACK_SIZE, data, start)
        self.uc.mem_map(_ARENA, _ARENA_SIZE, data)
        self.uc.mem_map(_HALT, PAGE)
        self.write(_STACK_TOP - _STACK_SIZE, _PAINT * _STACK_SIZE)
        if processor.name == "armv7":
            self.set_register("fpexc", 1 << 30)  # switches the floating-point unit on
        self._allocated = 0
        if image.thread_data and processor.name in _THREAD_POINTER:
            self._start_thread()
        self._reset = self.uc.context_save()
        self._waiting: list[tuple[int, Callable[[int], int]]] = []  # for `go_on_in`
        if processor.link:
            self.write(_RESUME, bytes.fromhex(_RETURN[processor.family]))
            self.on_reaching(_RESUME, self._resume)
        self._kept = list(image.writable)
        self.stack_used = 0  # by the last call

    def _start_thread(self) -> None:
        pointer = self.allocate(self.image.thread_data)
        self.set_register(_THREAD_POINTER[self.processor.name], pointer)
        # The linker for 32 bits leaves a library's calls of this, with a module and an offset.
        first, word = pointer + self.image.thread_offset, self.processor.word
        self.replace("__tls_get_addr", lambda: first + self.read_word(self.argument(0) + word))

    @property
    def engine(self) -> ctypes.c_void_p:
        """The `uc_engine *`, for native hooks."""
        return ctypes.cast(self.uc._uch, ctypes.c_void_p)

    def read(self, address: int, size: int) -> bytes:
        return bytes(self.uc.mem_read(address, size)) if size else b""

    def write(self, address: int, data: bytes) -> None:
        self.uc.mem_write(address, data)

    def read_word(self, address: int) -> int:
        return int.from_bytes(self.read(address, self.processor.word), "little")

    def word(self, value: int) -> bytes:
        size = self.processor.word
        return (value % (1 << 8 * size)).to_bytes(size, "little")

    def register(self, name: str) -> int:
        return int(self.uc.reg_read(self.processor.register(name)))

    def set_register(self, name: str, value: int) -> None:
        self.uc.reg_write(self.processor.register(name), value)

    def allocate(self, data: bytes, alignment: int = 1) -> int:
        """Places `data` in memory that lives until an earlier snapshot is restored."""
        self._allocated += -self._allocated % alignment
        address = _ARENA + self._allocated
        end = self._allocated + (len(data) + 64) // 64 * 64
        if end > _ARENA_SIZE:
            raise Stuck(f"it needs more than {_ARENA_SIZE >> 20} MiB of memory")
        self.write(address, data.ljust(end - self._allocated, b"\0"))
        self._allocated = end
        return address

    def keep(self, regions: Iterable[tuple[int, int]]) -> None:
        """Adds constant memory, by address and size, to what a snapshot holds."""
        self._kept += regions

    def snapshot(self) -> Snapshot:
        regions = [*self._kept, (_ARENA, self._allocated)]
        return Snapshot(tuple((a, self.read(a, size)) for a, size in regions), self._allocated)

    def restore(self, snapshot: Snapshot) -> None:
        for address, data in snapshot.memory:
            self.write(address, data)
        self._allocated = snapshot.allocated

    def on_reaching(self, address: int, action: Callable[[], None]) -> None:
        self.uc.hook_add(unicorn_const.UC_HOOK_CODE, lambda *_: action(), None, address, address)

    def replace(self, name: str, body: Callable[[], int | None], statics: bool = False) -> None:
        """Runs `body` in place of a function, if the image has it. Do this before any call.

        With `statics`, it takes the place of each function of that name.
        """
        if name not in self.image.symbols:
            return
        namesakes = {each.address for each in self.image.functions if each.name == name}
        for address in namesakes if statics else [self.image.symbols[name].address]:
            encoding = "Thumb" if self.image.is_thumb(address) else self.processor.family
            self.write(address, bytes.fromhex(_RETURN[encoding]))
            self.on_reaching(address, lambda: self.set_register(self.processor.result, body() or 0))

    def go_on_in(self, name: str, argument: int, conclude: Callable[[int], int]) -> int:
        """For a `body` to return, on Arm. It calls `name`, and gives what `conclude` does."""
        self._waiting.append((self.register("lr"), conclude))
        self.set_register("lr", _RESUME)
        address = self.image.symbol(name).address
        self.set_register("pc", address | self.image.is_thumb(address))
        return argument

    def _resume(self) -> None:
        address, conclude = self._waiting.pop()
        self.set_register(self.processor.result, conclude(self.register(self.processor.result)))
        self.set_register("lr", address)

    def argument(self, index: int) -> int:
        """A word-sized argument, on entry to a function."""
        processor = self.processor
        if index < len(processor.arguments):
            return self.register(processor.arguments[index])
        slot = index - len(processor.arguments) + (processor.link is None)
        return self.read_word(self.register(processor.sp) + slot * processor.word)

    def call(self, name: str, *arguments: int) -> int:
        """Calls a function with word-sized arguments, from the same registers every time."""
        address = self.image.symbol(name).address
        thumb = self.image.is_thumb(address)
        self.uc.context_restore(self._reset)
        self._pass(arguments, _HALT | thumb)
        try:
            self.uc.emu_start(address | thumb, _HALT)
        except UcError as error:
            pc = self.register(self.processor.pc)
            function = self.image.function_at(pc)
            kind = Aborted if self._is_trap(pc) else Stuck
            raise kind(f"{error} in `{function.name if function else '?'}`") from None
        finally:
            self.stack_used = self.stack_depth()
            self.write(_STACK_TOP - self.stack_used, _PAINT * self.stack_used)
        if self.register(self.processor.pc) != _HALT:
            raise Stuck(f"`{name}` did not return")
        return self.register(self.processor.result)

    def with_doubleword(self, before: Sequence[int], value: int) -> list[int]:
        """The arguments `before`, and then one of 64 bits, as `call` takes them."""
        if self.processor.word == 8:
            return [*before, value]
        return [*before, *[0] * (len(before) % 2), value & 0xFFFFFFFF, value >> 32]

    def _is_trap(self, address: int) -> bool:
        if not self.image.code_start <= address < self.image.code_end:
            return False
        encoding = "Thumb" if self.image.is_thumb(address) else self.processor.family
        mask, bits = _TRAP[encoding]
        return int.from_bytes(self.image.read(address, 4), "little") & mask == bits

    def _pass(self, arguments: tuple[int, ...], return_address: int) -> None:
        processor = self.processor
        for name, value in zip(processor.arguments, arguments, strict=False):
            self.set_register(name, value % (1 << 8 * processor.word))
        spilled = b"".join(map(self.word, arguments[len(processor.arguments) :]))
        sp = (_STACK_TOP - len(spilled)) & -16
        self.write(sp, spilled)
        if processor.link:
            self.set_register(processor.link, return_address)
        else:
            sp -= processor.word
            self.write(sp, self.word(return_address))
        self.set_register(processor.sp, sp)

    def stack_depth(self) -> int:
        """The bytes of stack that this call has written so far, found by painting."""
        used = 0
        for depth in range(_PAINT_STEP, _STACK_SIZE + 1, _PAINT_STEP):
            if depth > used + _LARGEST_GAP:
                break
            found = self._stack[_STACK_SIZE - depth : _STACK_SIZE - depth + _PAINT_STEP]
            if found != _CLEAN:
                # Whole pages are passed over first, since stripping goes byte by byte.
                pages = range(0, _PAINT_STEP, PAGE)
                first = next(at for at in pages if not _CLEAN.startswith(found[at : at + PAGE]))
                used = depth - _PAINT_STEP + len(found[first:].lstrip(_PAINT))
        return used
