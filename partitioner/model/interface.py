"""What a service declares: its annotations and its spec, merged and checked."""

from typing import Literal

from msgspec import Struct, field

from partitioner.base.source import Location
from partitioner.model.lengths import Expression
from partitioner.model.program import CType, Stretch
from partitioner.model.ranges import ByteRange
from partitioner.model.target import Target

Side = Literal["ta", "host"]


class Length(Struct, frozen=True):
    """SPLIT_LEN: either arithmetic on other parameters, or a `size_t *` the entry sets."""

    maximum: int  # in elements
    expression: Expression | None = None
    set_through: str | None = None


class Parameter(Struct, kw_only=True):
    """A parameter of an entry, or its result. `flow` is as the host sees it."""

    name: str
    location: Location
    type: CType
    flow: Literal["in", "out", "inout", "new", "handle"]
    size: int  # bytes of the value, or of what it points to at its longest
    by_value: bool = False
    chosen: str | None = None  # the "why"; scalars that lengths use are chosen too
    release: str | None = None  # the "why"
    export: bool = False  # the release may be a plain copy
    secret: list[ByteRange] = []  # bytes that are secret whatever they hold
    length: Length | None = None
    kind: str | None = None  # of a handle
    consumed: bool = False
    on_failure: bool = False  # copied out, or made, even if the entry fails


class Entry(Struct, kw_only=True):
    name: str  # in the generated API
    function: str  # Function.id
    location: Location
    parameters: list[Parameter]
    result: Parameter | None = None
    result_is_status: bool = False  # non-zero means failure
    local: bool = False
    batch: int = 0  # most operations in one batch call; 0 for no batch call
    callers: list[str] = []  # names in Interface.callers; empty for anyone
    pins: dict[str, Side] = {}  # by Function.id, for this entry alone
    trace_once: str | None = None  # the "why": the trace check tries one accepted input
    trace_partly: str | None = None  # the "why": a run that is steered may break


class Change(Struct, frozen=True):
    """A stored name of an earlier version, and today's, or None if it is dropped."""

    old: str
    new: str | None
    location: Location


class Migration(Struct, kw_only=True):
    """A function whose last parameter points to stored data that no longer loads by itself."""

    function: str  # Function.id
    location: Location
    old: CType
    secret: list[ByteRange]  # of `old`


class WasPublic(Struct, frozen=True):
    """A field whose bytes were no secret in format 1, which does not record that."""

    name: str
    why: str
    location: Location


class Evolution(Struct, kw_only=True):
    """How the stored data of earlier versions is read."""

    changes: list[Change] = []
    migrations: list[Migration] = []
    was_public: list[WasPublic] = []


class Release(Struct, frozen=True):
    """The service.json of a version that is in use."""

    path: str
    location: Location


class Kind(Struct, kw_only=True):
    name: str
    location: Location
    type: CType
    size: int
    public: bool = False
    secret: list[ByteRange] = []
    quota: int = 16
    cache_limit: int | None = None  # bytes
    destructor: str | None = None  # Function.id of `void f(kind *)`
    stored: list[ByteRange] = []  # empty if it cannot be stored
    host_storage: bool = True  # false if only the service's C code stores and loads it
    restore: str | None = None  # Function.id of `f(kind *)`, which rebuilds the other bytes
    limit: int | None = None  # of stored objects for one owner
    formerly: str | None = None  # the name under which its objects are stored, if not its own
    evolution: Evolution = field(default_factory=Evolution)

    @property
    def hooks(self) -> list[str]:
        """The ids of the functions that the glue calls on it."""
        migrations = (migration.function for migration in self.evolution.migrations)
        return [name for name in (self.destructor, self.restore, *migrations) if name]


class Access(Struct, kw_only=True):
    """Memory that an external touches: `size` bytes, times the argument `count` if given."""

    parameter: int
    size: int | None = None  # None reaches to the end of the array
    count: int | None = None
    # On a read, "public" says that the host may learn the bytes. On a write, "flow" joins
    # the labels of all that is read; "secret" adds secrecy; "public" takes it away.
    label: Literal["flow", "secret", "public", "forged"] = "flow"
    kind: str | None = None  # a write that fills in an object of this kind


class External(Struct, kw_only=True):
    """The contract of a function whose body the analysis does not see."""

    name: str
    location: Location
    reads: list[Access] = []
    writes: list[Access] = []
    result: Literal["flow", "secret", "public", "forged"] = "flow"
    stateful: bool = False  # keeps or consults state of the TA: never cached, never in the host
    silent: bool = False  # what it makes public tells nothing of a secret
    twin: str | None = None  # Function.id of C code that is analysed in its place
    bodies: dict[Side, list[str]] = {}  # C or assembly files that define it on each side


class Declassification(Struct, kw_only=True):
    """A spec's SPLIT_DECLASSIFY: bytes of an argument, once a named call has returned."""

    location: Location
    caller: str  # Function.id
    callee: str  # Function.id
    parameter: int | None  # None for the result
    bytes: ByteRange
    # If given, it is `scale` times this argument bytes, from the start of `bytes`.
    count: int | None = None
    scale: int = 1
    why: str
    export: bool = False
    before: bool = False  # it names no bytes, and only saves the persistent globals first


class Entropy(Struct, frozen=True):
    """How an entropy source is called. Its other arguments are ignored."""

    bytes: int = 0  # the index of a parameter
    size: int = 1
    success: int | None = 0  # its result, if it has one; None for the size


class SecretObject(Struct, frozen=True):
    """A global, field, local or parameter that is secret, named by where it is declared."""

    name: str
    location: Location


class Owner(Struct, frozen=True):
    """A struct whose pointer may be the only one to an array on the heap. It is not assumed."""

    record: str  # CType.canonical
    pointer: str
    count: str  # the member that has the array's elements


class BoundsWaiver(Struct, kw_only=True):
    """One statement or one access that need not be proved."""

    function: str  # Function.id
    location: Location  # of the macro, or in the spec
    why: str
    access: str = ""  # as the source spells it, if a spec names it
    stretches: list[Stretch]

    def covers(self, site: Location) -> bool:
        return any(each.begin <= site <= each.end for each in self.stretches)


class Caller(Struct, frozen=True):
    login: Literal["public", "user", "group", "kernel"]
    id: int | None = None  # a uid or gid; None for any


class Variable(Struct, frozen=True):
    """An example's name for what one call gives and later ones take."""

    name: str


class Call(Struct, kw_only=True):
    entry: str
    location: Location
    arguments: dict[str, Variable | int | bytes]  # by parameter


class Example(Struct, kw_only=True):
    """Calls that succeed in this order, in one session."""

    name: str
    caller: str | None  # in Interface.callers
    calls: list[Call]


class Interface(Struct, kw_only=True):
    name: str
    uuid: str
    version: int = 1
    soname: int = 1
    released: list[Release] = []
    features: list[str] = []  # of the processor, which the back end requires
    host: Literal["active", "passive"] = "active"
    entries: list[Entry]
    kinds: list[Kind] = []
    random: dict[str, Entropy] = {}  # by Function.id
    externals: list[External] = []
    secrets: list[SecretObject] = []
    declassifications: list[Declassification] = []
    timing_ok: dict[str, str] = {}  # Function.id to "why"
    bounds_ok: list[BoundsWaiver] = []
    owners: list[Owner] = []
    pins: dict[str, Side] = {}
    callers: dict[str, Caller] = {}
    persistent: list[str] = []  # ids of globals that are kept in secure storage
    evolution: Evolution = field(default_factory=Evolution)  # of those
    storage: Literal["ree", "rpmb"] = "ree"
    accepts_rollback: str | None = None  # the "why"
    flags: dict[Side, list[str]] = field(default_factory=dict)  # for each half's compiler
    examples: list[Example] = []
    spec: str | None = None  # the path of the spec, if there is one
    spec_files: list[str] = []  # that, and all that it extends and imports
    backend: str | None = None
    host_target: Target | None = None  # if it is not the TA's

    @property
    def hooks(self) -> list[str]:
        """The ids of the functions that the glue calls, besides the entries."""
        of_globals = [migration.function for migration in self.evolution.migrations]
        return [name for kind in self.kinds for name in kind.hooks] + of_globals

    states_uuid: bool = False  # else it is derived from the name
