"""The model of a generated service, from which its glue, proofs and test clients are made.

It is written to service.json. docs/reference/formats.md explains the format that it describes.
"""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from partitioner.model.interface import Side
from partitioner.model.lengths import Expression
from partitioner.model.ranges import ByteRange
from partitioner.model.stored import Format
from partitioner.model.target import Target

FORMAT = 2
WORD = 8
STATUS_OFFSET = 0
OUTCOME_OFFSET = 8
RECEIPT_OFFSET = 12
HEADER_SIZE = 16
CLOSE = 1
CANCEL = 2
NAME_MAX = 40
NAME_RECORD = 48  # a listed name: its length in one byte, then its bytes
NAMES_PER_PAGE = 32
ERROR_HANDLE = 0x53500001
ERROR_QUOTA = 0x53500002
ERROR_STATE_LOST = 0x53500003

Role = Literal["entry", "close", "cancel", "store", "load", "delete", "list"]
# When a guarded call saves the persistent globals at a declassification.
Guard = Literal["always", "changed"]


class Spot(Struct, frozen=True):
    """Bytes in one element of a value, repeated by each (count, stride), outermost first."""

    offset: int
    size: int
    repeats: tuple[tuple[int, int], ...] = ()


class Value(Struct, kw_only=True):
    """Something with a place in the block: a parameter, the result ("return") or a slice.

    An "integer" is passed by value in a word; "bytes" is any other plain parameter; a "slice"
    is the bytes from `start` of a state's `member`, or of the object of the parameter `handle`.
    """

    name: str
    form: Literal["integer", "bytes", "handle", "slice"]
    flow: Literal["in", "out", "inout", "new", "handle"]
    offset: int
    size: int  # at its longest
    element: int = 1  # bytes in one element
    signed: bool = False
    length: Expression | None = None  # in elements
    set_through: str | None = None  # the Value in which the entry leaves the length
    chosen: str | None = None
    release: str | None = None
    secret: list[ByteRange] = []
    on_failure: bool = False
    bools: list[Spot] = []
    padding: list[Spot] = []
    kind: str | None = None
    written: bool = False
    consumed: bool = False
    member: str | None = None
    handle: str | None = None
    start: int = 0
    host_size: int = 0  # of a `long` or a `size_t` in the library's API, if the host's differs

    @property
    def maximum(self) -> int:
        return self.size // self.element

    @property
    def variable(self) -> bool:
        return self.length is not None or self.set_through is not None


class Transfer(Struct, frozen=True):
    """One copy between the block and private memory: `size` bytes at `offset`, or fewer.

    The extent is "fixed"; or the value's "length" on entry; or what the entry "set".
    """

    value: str
    offset: int
    size: int
    extent: Literal["fixed", "length", "set"] = "fixed"


class Command(Struct, kw_only=True):
    name: str  # its C function in the TA is run_<name>
    id: int
    part: int = 0  # index in Operation.parts
    inputs: list[Transfer] = []
    outputs: list[Transfer] = []  # besides the status


class Part(Struct, kw_only=True):
    """A call into the service's own code, through a generated function without its types."""

    side: Side
    thunk: str
    function: str
    returns: bool
    caches: list[str] = []  # handle parameters
    loads: list[str] = []  # slices that the thunk puts in place before the call
    saves: list[str] = []  # slices that it takes out afterwards


class Operation(Struct, kw_only=True):
    """One function of the host library. It has no commands if it runs wholly in the host."""

    name: str
    role: Role = "entry"
    function: str  # in the host library
    signature: int = 0  # a hash of what its parameters mean
    size: int  # of the block
    fixed_size: int  # of the block without its values of variable length
    values: list[Value] = []
    commands: list[Command] = []
    parts: list[Part] = []
    has_status: bool = False
    status_release: str | None = None
    state_size: int = 0  # the state follows the block in the TA's private frame
    batch: int = 0
    callers: list[str] = []
    saves_globals: bool = False
    uses_storage: bool = False  # an entry that may reach it
    can_undo: bool = False  # if they cannot be saved, they go back to what they were
    kind: str | None = None  # that a storage operation works on

    def value(self, name: str) -> Value:
        return next(value for value in self.values if value.name == name)

    def admits(self, caller: "Caller | None") -> bool:
        return not self.callers or (caller is not None and caller.name in self.callers)

    @property
    def frame_size(self) -> int:
        return self.size + self.state_size

    @property
    def uses_common_frame(self) -> bool:
        """Words alone need no frame, and an entry of several calls has one of its own."""
        in_memory = any(value.form in ("bytes", "slice") for value in self.values)
        return len(self.commands) == 1 and (in_memory or self.state_size > 0)


class Pool(Struct, kw_only=True):
    """A pool of `capacity` slots in the TA's `split_objects`. Each is an object, then its cache."""

    name: str
    number: int
    size: int
    cache_offset: int
    slot_size: int
    quota: int  # for one session
    share: int  # for one identity
    capacity: int  # for all
    pool_start: int = 0
    stored: list[ByteRange] = []
    format: Format | None = None  # of those bytes
    limit: int = 0  # of stored objects for one owner
    tag: int = 0  # names the kind in secure storage, and when a handle is closed
    destructor: str | None = None  # thunks
    restore: str | None = None
    saves_globals: bool = False  # those, or a migration, may write a persistent global

    @property
    def cache_size(self) -> int:
        return self.slot_size - self.cache_offset

    @property
    def pool_end(self) -> int:
        return self.pool_start + self.capacity * self.slot_size

    @property
    def stored_size(self) -> int:
        return sum(end - start for start, end in self.stored)


class Caller(Struct, kw_only=True):
    name: str
    login: Literal["public", "user", "group", "kernel"]
    id: int | None = None
    uuid: str | None = None  # as the Linux driver derives it from the id


class Global(Struct, kw_only=True):
    """A global that is kept in secure storage."""

    name: str
    thunk: str
    size: int


class Build(Struct, kw_only=True):
    """What to compile for one side. Paths are relative to that side's folder."""

    glue: list[str] = []  # generated code and the runtime
    service: list[str] = []  # the service's own code, with its thunks
    externals: list[str] = []
    include_dirs: list[str] = []
    flags: list[str] = []
    external_flags: list[str] = []

    @property
    def units(self) -> list[str]:
        return self.glue + self.service + self.externals


class Layout(Struct, kw_only=True):
    """The operations and pools of a service, from which both sides' code is made."""

    format: int = FORMAT
    name: str
    prefix: str
    uuid: str
    version: int  # the TA's
    soname: int  # the library's
    target: Target
    host_target: Target | None = None  # if it is not the TA's
    features: list[str] = []  # that the processor must have
    passive: bool
    unsound: bool
    alignment: int
    operations: list[Operation]
    kinds: list[Pool]  # one named CALL_KIND holds the frames of entries of several calls
    callers: list[Caller] = []
    persistent: list[Global] = []
    state: Format | None = None  # of those, if anything is stored
    dropped: list[str] = []  # globals and kinds whose stored data is given up
    guards: dict[str, Guard] = {}  # by thunk
    recovering: list[str] = []  # the thunks that an access out of bounds ends, with no panic
    storage: Literal["ree", "rpmb"] = "ree"
    keep_alive: bool = False

    @property
    def entries(self) -> list[Operation]:
        return [operation for operation in self.operations if operation.role == "entry"]

    @property
    def block_size(self) -> int:
        """The shared memory that a session needs."""
        sizes = (op.size * max(op.batch, 1) for op in self.operations if op.commands)
        return max(sizes, default=0)

    @property
    def frame_size(self) -> int:
        """Of the private frame that the TA's entries have in common."""
        return max((op.frame_size for op in self.entries if op.uses_common_frame), default=0)

    @property
    def uses_identity(self) -> bool:
        """Whether a session must know its client: to admit it, or to find its stored objects."""
        return bool(self.callers) or any(operation.kind for operation in self.operations)

    @property
    def interruptible(self) -> list[str]:
        """The thunks that may be ended before they return."""
        return [*self.guards, *self.recovering]

    def callee(self, thunk: str) -> str:
        """What the glue calls to reach a thunk."""
        return thunk.replace("split_", "split_guard_", 1) if thunk in self.interruptible else thunk

    @property
    def closing_stores(self) -> bool:
        """Whether closing a handle may write to storage."""
        return any(kind.destructor and kind.saves_globals for kind in self.kinds)

    def operation(self, name: str) -> Operation:
        return next(operation for operation in self.operations if operation.name == name)

    def kind(self, name: str | None) -> Pool:
        return next(kind for kind in self.kinds if kind.name == name)


class Wire(Layout, kw_only=True):
    """All of service.json: the layout, and what it takes to build that code."""

    stack_size: int  # an estimate; building the TA measures it
    heap_size: int
    ta: Build
    host: Build


CALL_KIND = "split_call"


def dump(service: Wire) -> str:
    return msgspec.json.format(msgspec.json.encode(service), indent=1).decode() + "\n"


def load(path: Path) -> Wire:
    """Read service.json, given it or its folder."""
    file = path / "service.json" if path.is_dir() else path
    return msgspec.json.decode(file.read_bytes(), type=Wire)
