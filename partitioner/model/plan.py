"""What placement decides: the parts of each entry, what crosses, and what is cached."""

from msgspec import Struct

from partitioner.base.diagnostics import Diagnostic
from partitioner.base.source import Location
from partitioner.model.analysis import Label, Note
from partitioner.model.copies import Copy
from partitioner.model.guards import Guard
from partitioner.model.interface import Side
from partitioner.model.ranges import ByteRange
from partitioner.model.storage import Record, Storage

WHERE: dict[Side, str] = {"ta": "in the TA", "host": "in the host"}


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

    Its function takes the entry's own parameters, then a pointer to each cache in `caches`,
    then a pointer to the state if the entry has one. The host passes zeroed stand-ins for
    handles. A part with `returns` gives the entry's result; if it is a status and not zero,
    no later part runs. Any other part returns void.
    """

    side: Side
    copy: Copy | None = None  # None where the entry's own function serves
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
    why: str  # it runs where it does
    parts: list[Part]  # one, if it is not cut
    state: Storage | None = None  # each side has its own, for one call of the entry
    caches: dict[str, Storage] = {}  # by handle parameter: the cache of its kind
    hoists: list[Hoist] = []


class Plan(Struct, kw_only=True):
    entries: list[EntryPlan]
    caches: dict[str, Storage]  # by kind; one lives and dies with each object
    records: list[Record]  # of those caches, and of the entries' states
    zeroed: list[Note]  # locals that may be read partly written, if only in their padding
    guards: list[Guard] = []
    unaliased: list[str] = []  # ids of the functions that keep their `restrict`
    kept_from_host: list[str]  # ids of the globals whose definitions hold a secret
    findings: list[Diagnostic]  # pins that cannot be honoured safely, and open orders of evaluation
    buildable: bool  # false if a pin is not honoured

    def entry(self, name: str) -> EntryPlan:
        return next(entry for entry in self.entries if entry.name == name)
