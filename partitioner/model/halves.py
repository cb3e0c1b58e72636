"""The rewritten source of both sides, as the glue needs to know it."""

from typing import Literal

from msgspec import Struct

from partitioner.model.analysis import Finding, Label
from partitioner.model.interface import ByteRange, Side
from partitioner.model.program import Location


class Storage(Struct, frozen=True):
    """A struct that the rewriter defines. All zeros is its empty state."""

    type: str  # as C spells it in the file of the entry
    size: int  # an upper bound
    align: int


class Crossing(Struct, kw_only=True):
    """Bytes that are copied from one side's object to the other's."""

    name: str  # for people
    # An entry's parameter (what it points to, or a by-value one), or else a C lvalue that
    # is a member of the state, such as "state->matrix".
    parameter: str | None = None
    member: str | None = None
    bytes: ByteRange | None = None  # None: all of the parameter, at its actual length
    label: Label = Label()


class Lines(Struct, frozen=True):
    """Where a statement stands in the source."""

    file: str
    first: int
    last: int


class Part(Struct, kw_only=True):
    """A run of an entry's statements on one side.

    `function` takes the entry's own parameters, then a pointer to each cache in `caches`,
    then a pointer to the state if the entry has one. The host passes zeroed stand-ins for
    handles. A part with `returns` gives the entry's result; if it is a status and not zero,
    no later part runs. Any other part returns void.
    """

    side: Side
    function: str
    returns: bool
    caches: list[str] = []  # handle parameters
    inputs: list[Crossing] = []  # of a TA part: from the host, before it runs
    outputs: list[Crossing] = []  # of a TA part: to the host, if it succeeds
    statements: list[Lines] = []  # what it runs, if the entry is cut


class Hoist(Struct, frozen=True):
    function: str  # called by the statement; empty if it calls none
    handle: str
    location: Location
    size: int  # cached bytes; 0 where an earlier Hoist counts them


class EntryPlan(Struct, kw_only=True):
    name: str
    file: str  # the emitted file that defines its parts, the same on both sides
    parts: list[Part]  # one part, the entry's own function, if it is not cut or cached
    state: Storage | None = None  # each side has its own, for one call of the entry
    caches: dict[str, Storage] = {}  # by handle parameter: the cache of its kind
    hoists: list[Hoist] = []


class Placed(Struct, frozen=True):
    id: str
    name: str
    side: Literal["ta", "host", "both", "unused"]
    why: str


class Half(Struct, kw_only=True):
    files: dict[str, str]  # relative path to text
    units: list[str]  # the files to compile
    include_dirs: list[str]
    origins: dict[str, str] = {}  # emitted file to the source that it came from


class Halves(Struct, kw_only=True):
    ta: Half
    host: Half
    plans: list[EntryPlan]
    functions: list[Placed]
    caches: dict[str, Storage] = {}  # by kind; one lives and dies with each object
    clones: dict[str, str] = {}  # name of an emitted copy to the Function.id of its original
    findings: list[Finding] = []  # pins that are unsafe or impossible to honour
    buildable: bool = True  # false if a pin is not honoured
