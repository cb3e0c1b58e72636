"""What the engine is asked to analyse. analyzer/engine/ reads it as JSON."""

from typing import Literal

from msgspec import Struct

from partitioner.base.source import Location
from partitioner.model.interface import Declassification, Entropy, SecretObject, Side
from partitioner.model.lengths import Expression
from partitioner.model.program import Stretch
from partitioner.model.ranges import ByteRange, Ranges


class Parameter(Struct, kw_only=True):
    name: str
    location: Location
    flow: Literal["in", "out", "inout", "new", "handle", "restore"]
    size: int
    kind: str = ""
    by_value: bool = False
    chosen: bool = False
    released: bool = False
    exported: bool = False
    consumed: bool = False
    on_failure: bool = False
    scalar: bool = False  # one integer, passed by value
    length: Expression | None = None  # in elements
    element: int = 1  # bytes
    padding: list[ByteRange] = []  # in each element; the glue zeroes it
    bools: list[ByteRange] = []  # in each element; the glue checks them
    secret: list[ByteRange] = []


class Entry(Struct, kw_only=True):
    """A function that the host can make run."""

    name: str
    function: str
    location: Location
    parameters: list[Parameter]
    result: Parameter | None
    local: bool = False
    status: bool = False  # a result other than zero means failure
    destructor: bool = False
    pins: dict[str, Side]


def hook_name(role: str, kind: str) -> str:
    """The name of the entry that stands for a kind's destructor or restore function."""
    return f"{role} of {kind}"


class Kind(Struct, kw_only=True):
    name: str
    location: Location
    size: int
    public: bool
    secret: list[ByteRange]
    stored: list[ByteRange]
    restore: str | None
    destructor: str | None
    loadable: bool  # the host can load it, and no function then checks it
    scalars: list[ByteRange]  # the members that are in no array or union


class StoredField(Struct, kw_only=True):
    """An integer that a kind or a global keeps in storage, in each element of its arrays."""

    owner: str
    is_global: bool
    name: str
    size: int
    signed: bool
    offsets: list[int]
    range: tuple[int, int] | None  # that a load checks; without one, the engine may ask for one


class Link(Struct, kw_only=True):
    """A member that points to data, which an external may follow."""

    pointer: int  # its offset
    length: ByteRange | None  # the member that says how much it leads to
    scale: int  # the bytes in one of that length's units
    in_union: bool
    stride: int  # of what it leads to
    links: list["Link"]  # in that


class DeclaredLink(Struct):
    """A member's link, for an object whose type an external's prototype does not give."""

    name: str
    location: Location
    link: Link  # in its own record, and with no links of its own


class PointerLayout(Struct):
    pointers: Ranges  # in one element
    stride: int
    links: list[Link]
    untyped: bool  # it is behind `void *`


class Access(Struct, kw_only=True):
    parameter: int
    size: int | None
    count: int | None
    label: Literal["flow", "secret", "public", "forged"]
    kind: str
    layout: PointerLayout  # of the type that the parameter points to


class Contract(Struct, kw_only=True):
    name: str
    location: Location
    reads: list[Access]
    writes: list[Access]
    result: Literal["flow", "secret", "public", "forged"]
    result_layout: PointerLayout
    by_value: list[Access]  # the parameters that are no pointers
    stateful: bool
    fallible: bool = False
    twin: str
    bodies: dict[Side, list[str]]


class Waiver(Struct):
    """A function whose timing is not checked."""

    name: str
    location: Location


class Statement(Struct):
    index: int
    begin: Location
    end: Location


class Request(Struct, kw_only=True):
    bitcode: str  # a file
    library: str  # likewise, of partitioner/libc; empty if nothing calls that
    optimised: bool
    passive: bool
    memoise: bool
    interruptible: bool  # an entry that saves globals may end at a declassification
    entries: list[Entry]
    kinds: list[Kind]
    stored_fields: list[StoredField]
    random: dict[str, Entropy]
    persistent: list[str]
    contracts: dict[str, Contract]
    declared_links: list[DeclaredLink]
    owners: list[DeclaredLink]  # each with the stride of its own struct
    secrets: list[SecretObject]
    waivers: list[Waiver]
    bounds_waivers: list[Stretch]
    declassifications: list[Declassification]
    statements: dict[str, list[Statement]]  # by Function.id, in pre-order
    # The engine gives up, and so refuses, when it has spent one of these.
    steps: int
    seconds: int
    mebibytes: int
