"""Stands in for the TEE's core: memory, entropy, identity and secure storage."""

import hashlib
import uuid
from dataclasses import dataclass, field, replace

from partitioner.emulator.machine import Aborted, Machine
from partitioner.model import guards, wire
from partitioner.optee import codes

_LARGEST_ALLOCATION = 32 << 20


@dataclass
class Secrets:
    """The source of one world's secret bytes: seeded, or all the same."""

    name: str
    fill: bytes | None = None
    drawn: int = 0

    def draw(self, size: int) -> bytes:
        self.drawn += 1
        if self.fill:
            return self.fill * size
        return hashlib.shake_128(f"{self.name} {self.drawn}".encode()).digest(size)


@dataclass
class State:
    secrets: Secrets
    files: dict[bytes, bytes] = field(default_factory=dict)
    # Open objects and enumerators, by handle: an identifier, and how far it has been read.
    cursors: dict[int, tuple[bytes, int]] = field(default_factory=dict)
    sizes: dict[int, int] = field(default_factory=dict)  # of heap blocks

    def copy(self) -> "State":
        return State(replace(self.secrets), dict(self.files), dict(self.cursors), dict(self.sizes))


class Tee:
    def __init__(self, machine: Machine, state: State) -> None:
        self.state = state
        self.caller: wire.Caller | None = None
        self.computes = False  # split_tee.h's functions give true results, and may fail
        self.heap_peak = 0  # the most bytes in use at once, without the allocator's own
        self.failed_guards = 0
        self._machine, self._argument = machine, machine.argument
        self.modelled = {
            "TEE_Malloc": self._malloc,
            "malloc": self._malloc,
            "calloc": lambda: self._allocate(self._argument(0) * self._argument(1)),
            "TEE_Realloc": self._realloc,
            "realloc": self._realloc,
            **dict.fromkeys(("TEE_Free", "free"), self._free),
            **dict.fromkeys(("TEE_Panic", "_utee_panic", "abort", "__assert_fail"), self._panic),
            guards.FAILURE: self._fail_guard,
            "TEE_GenerateRandom": self._random,
            "TEE_GetPropertyAsIdentity": self._identity,
            "TEE_CreatePersistentObject": self._create,
            "TEE_OpenPersistentObject": lambda: self._open(self._identifier(), self._argument(4)),
            "TEE_ReadObjectData": self._read,
            "TEE_CloseAndDeletePersistentObject1": self._delete,
            "TEE_AllocatePersistentObjectEnumerator": lambda: self._cursor(b"", self._argument(0)),
            "TEE_GetNextPersistentObject": self._next,
            # The glue makes the system calls itself. Their handles and sizes have fixed widths.
            "_utee_storage_obj_create": lambda: self._create(4),
            "_utee_storage_obj_open": lambda: self._open(self._identifier(), self._argument(4), 4),
            "_utee_storage_obj_read": lambda: self._read(8),
            "_utee_storage_obj_write": self._write,
            "_utee_storage_obj_seek": self._seek,
            "_utee_storage_obj_del": self._delete,
            "_utee_storage_alloc_enum": lambda: self._cursor(b"", self._argument(0), 4),
            "_utee_storage_next_enum": lambda: self._next(8),
        }
        for name in ("TEE_CloseObject", "TEE_StartPersistentObjectEnumerator",
                     "TEE_FreePersistentObjectEnumerator", "_utee_log", "_utee_cryp_obj_close",
                     "_utee_storage_start_enum", "_utee_storage_free_enum",
                     # Unicorn has no PSTATE.DIT.
                     "split_try_cpu", "split_fix_timing",
                     # Storage never fails here, and a guard that does is a panic.
                     "setjmp", "_setjmp"):  # fmt: skip
            self.modelled[name] = lambda: 0
        for name, body in self.modelled.items():
            machine.replace(name, body)

    def _allocate(self, size: int, data: bytes = b"") -> int:
        if size > _LARGEST_ALLOCATION:
            return 0
        address = self._machine.allocate(data.ljust(size, b"\0"))
        self.state.sizes[address] = size
        self.heap_peak = max(self.heap_peak, sum(self.state.sizes.values()))
        return address

    def _free(self) -> int:
        self.state.sizes.pop(self._argument(0), None)
        return 0

    def _malloc(self) -> int:
        return self._allocate(self._argument(0))

    def _realloc(self) -> int:
        old, size = self._argument(0), self._argument(1)
        kept = self._machine.read(old, min(size, self.state.sizes.pop(old, 0)))
        return self._allocate(size, kept)

    def _panic(self) -> int:
        raise Aborted("the TA panicked")

    def _fail_guard(self) -> int:
        self.failed_guards += 1
        raise Aborted("a guard failed")

    def _random(self) -> int:
        self._machine.write(self._argument(0), self.state.secrets.draw(self._argument(1)))
        return 0

    def _identity(self) -> int:
        caller = self.caller
        login = codes.LOGINS[caller.login] if caller else 0
        identifier = uuid.UUID(caller.uuid).bytes_le if caller and caller.uuid else bytes(16)
        self._machine.write(self._argument(2), login.to_bytes(4, "little") + identifier)
        return 0

    def _identifier(self) -> bytes:
        return self._machine.read(self._argument(1), self._argument(2))

    def _put(self, address: int, value: int, width: int) -> None:
        """A `width` of 0 is that of a pointer."""
        self._machine.write(
            address, value.to_bytes(width or self._machine.processor.word, "little")
        )

    def _cursor(self, identifier: bytes, handle_at: int, width: int = 0) -> int:
        handle = len(self.state.cursors) + 1
        self.state.cursors[handle] = (identifier, 0)
        if handle_at:
            self._put(handle_at, handle, width)
        return 0

    def _open(self, identifier: bytes, handle_at: int, width: int = 0) -> int:
        return (
            self._cursor(identifier, handle_at, width)
            if identifier in self.state.files
            else codes.ITEM_NOT_FOUND
        )

    def _create(self, width: int = 0) -> int:
        identifier = self._identifier()
        if identifier in self.state.files and not self._argument(3) & codes.DATA_FLAG_OVERWRITE:
            return codes.ACCESS_CONFLICT
        self.state.files[identifier] = self._machine.read(self._argument(5), self._argument(6))
        return self._open(identifier, self._argument(7), width)

    def _read(self, width: int = 0) -> int:
        identifier, position = self.state.cursors[self._argument(0)]
        data = self.state.files[identifier][position : position + self._argument(2)]
        self.state.cursors[self._argument(0)] = (identifier, position + len(data))
        self._machine.write(self._argument(1), data)
        self._put(self._argument(3), len(data), width)
        return 0

    def _write(self) -> int:
        identifier, position = self.state.cursors[self._argument(0)]
        old, data = (
            self.state.files[identifier],
            self._machine.read(self._argument(1), self._argument(2)),
        )
        self.state.files[identifier] = old[:position] + data + old[position + len(data) :]
        self.state.cursors[self._argument(0)] = (identifier, position + len(data))
        return 0

    def _seek(self) -> int:
        identifier, _ = self.state.cursors[self._argument(0)]
        self.state.cursors[self._argument(0)] = (identifier, self._argument(1) & 0xFFFFFFFF)
        return 0

    def _delete(self) -> int:
        self.state.files.pop(self.state.cursors[self._argument(0)][0], None)
        return 0

    def _next(self, width: int = 0) -> int:
        _, position = self.state.cursors[self._argument(0)]
        if position >= len(self.state.files):
            return codes.ITEM_NOT_FOUND
        identifier = sorted(self.state.files)[position]
        self.state.cursors[self._argument(0)] = (b"", position + 1)
        self._machine.write(self._argument(2), identifier)
        self._put(self._argument(3), len(identifier), width)
        return 0
