"""What the interpreter reports."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

from msgspec import Struct

from partitioner.base.diagnostics import Diagnostic
from partitioner.base.source import Location
from partitioner.model.guards import Guard
from partitioner.model.ranges import ByteRange

Rule = Literal[
    "secret-leak",
    "forged-input",
    "secret-branch",
    "secret-index",
    "secret-division",
    "out-of-bounds",
    "dangling-pointer",
    "unsupported",
]


RULES: dict[Rule, str] = {
    "secret-leak": "A secret reaches the host other than through a release.",
    "forged-input": "Data that the host can forge influences a secret, a release or stored state.",
    "secret-branch": "A branch, a length or an early-exit comparison depends on a secret.",
    "secret-index": "An address depends on a secret.",
    "secret-division": "An operand of a division or a remainder depends on a secret.",
    "out-of-bounds": "An access, a shift or a divisor is not shown to be within its bounds.",
    "dangling-pointer": "A pointer may be null, or its object may have ended.",
    "unsupported": "The analysis does not model this construct, so it refuses the program.",
}


class Label(Struct, frozen=True):
    secret: bool = False
    integrity: Literal["trusted", "chosen", "forged"] = "trusted"
    stage: Literal["const", "key", "call"] = "const"
    handles: tuple[str, ...] = ()  # the entry's handle parameters that it depends on
    pointer: bool = False  # holds an address


class Touch(Struct, kw_only=True):
    """Bytes of one object that a statement reads or writes."""

    # "parameter" is what an entry's parameter points to; a parameter itself is a "local".
    storage: Literal["local", "parameter", "global", "heap", "temporary"]
    name: str
    frame: int = 0  # of a local
    declared: Location | None = None
    size: int  # of the whole object
    ranges: list[ByteRange]
    label: Label = Label()  # of a read: the join over its ranges


class StatementFacts(Struct, kw_only=True):
    """What a statement did, callees included and child statements left out."""

    index: int  # Statement.index, or -1 for the function's prologue and epilogue
    steps: int
    repeats: bool  # it lies on a cycle made with goto
    seen: Label  # the join of every value that it loads or draws
    control: Label  # of the undecided branches under which it runs
    reads: list[Touch]  # only values that were there before it began; no constants
    writes: list[Touch]  # may-writes, to objects that outlive it
    effects: list[Literal["random", "declassify", "stateful", "heap", "abort", "host", "ta"]]
    calls: list[str]  # Function.id of the functions that it calls directly


class Frame(Struct, kw_only=True):
    """A call that happens at most once per call of the entry. Frame 0 is the entry."""

    function: str
    parent: int | None
    statement: int  # in the parent
    call: Location | None
    statements: list[StatementFacts]  # those that ran, by index


_INTEGRITY = ("trusted", "chosen", "forged")
_STAGES = ("const", "key", "call")


def join(labels: Iterable[Label]) -> Label:
    return _join(frozenset(labels))


@cache
def _join(labels: frozenset[Label]) -> Label:
    joined = [Label(), *labels]
    return Label(
        secret=any(label.secret for label in joined),
        integrity=max((label.integrity for label in joined), key=_INTEGRITY.index),
        stage=max((label.stage for label in joined), key=_STAGES.index),
        handles=tuple(sorted({handle for label in joined for handle in label.handles})),
        pointer=any(label.pointer for label in joined),
    )


class Span(Struct, frozen=True):
    start: int
    end: int
    label: Label


class EntryFacts(Struct, kw_only=True):
    name: str
    reached: bool  # false if no entry makes one of its handles, or the analysis gave up
    needs_ta: bool  # it touches a secret, a handle, a mutable global or what is pinned there
    steps: int
    parameters: dict[str, list[Span]]  # labels on return, before any release; "" is the result
    written_handles: list[str]
    read_globals: list[str]
    written_globals: list[str]
    writes_shared: bool = False  # a global, or what an earlier call allocated
    heap: int  # bytes that it may allocate
    allocations: int = 0  # and in how many pieces
    functions: list[str]  # Function.id of all that it may execute
    frames: list[Frame]


class Note(Struct, frozen=True):
    location: Location
    function: str
    text: str


class LineLabel(Struct, frozen=True):
    file: str
    line: int
    label: Label


class StoredRange(Struct, frozen=True, kw_only=True):
    """A range of a stored integer on which a proof relies, and which a load must check."""

    owner: str  # a kind, or the id of a global
    is_global: bool
    name: str  # its path within the owner
    least: int
    most: int


class Analysis(Struct, kw_only=True):
    findings: list[Diagnostic]
    entries: list[EntryFacts]
    kinds: dict[str, list[Span]]
    globals: dict[str, list[Span]]  # the mutable ones
    zeroed: list[Note]  # locals that may be read partly written: declaration and name
    declassified: list[Note]  # with the "why"
    waived: list[Note]  # timing findings under SPLIT_TIMING_OK
    proved: int  # places with an access, a shift or a division that is shown to be safe
    unproved: list[Note]  # those that are not, under SPLIT_BOUNDS_OK
    activations: int = 1  # no function is on the stack more often
    array_bytes: int = 0  # the most that variable-length arrays take of the stack at once
    imprecise: list[Location] = []  # those among the findings that may be guarded instead
    unaliased: list[str] = []  # ids of the functions whose `restrict` holds in every call
    guards: list[Guard] = []  # that were in the source as it was analysed
    stored_ranges: list[StoredRange]
    lines: list[LineLabel]
    steps: int
