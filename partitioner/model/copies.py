"""The copies of functions that run one part of an entry, or that use a cache.

Statements are named by Statement.index, and variables by their index in Function.variables.
"""

from msgspec import Struct

from partitioner.base.source import Range
from partitioner.model.interface import Side
from partitioner.model.program import Call
from partitioner.model.ranges import ByteRange


class Local(Struct, frozen=True):
    """A variable, or the buffer to which an entry's output parameter points."""

    function: str  # Function.id
    index: int
    is_output: bool


class Cache(Struct, frozen=True):
    """The cache of one of the entry's handles."""

    handle: str
    name: str  # by kind, so that entries which name the handle differently can share a copy
    record: str  # the struct's tag


class Home(Struct, frozen=True):
    """The member of a struct in which a local lives."""

    cache: Cache | None  # None for the state of a cut entry
    member: str


class Saved(Struct, frozen=True):
    """Bytes that are copied to a member of the cache once, and back in each later call."""

    local: Local
    bytes: ByteRange
    member: str


class Run(Struct, frozen=True):
    """Statements that follow one another, and what is saved after them."""

    statements: list[int]
    saved: list[Saved]


class CachedWork(Struct, frozen=True):
    """Runs that are skipped once the last of them has set the member `ready`."""

    cache: Cache
    ready: str
    runs: list[Run]


class Redirect(Struct, frozen=True):
    """A call that goes to a copy of its function."""

    call: Call
    copy: "Copy"


class Step(Struct, kw_only=True):
    """A top-level statement that a copy runs."""

    statement: int
    redirects: list[Redirect]
    # Set where another part finishes the statement, so that only this call of it is left.
    only_call: Range | None = None
    returns_call: bool = False  # that call's failure is this function's


class Redeclaration(Struct, kw_only=True):
    """A declaration that is written again, since its locals move or some are not needed here."""

    statement: int
    initialised: set[int]  # the variables that get their initial values here
    then_call: Range | None = None  # what is left of an initialiser that another part finishes


class Copy(Struct, kw_only=True):
    """It takes the function's parameters, then `caches`, the `state`, and `borrowed`."""

    function: str  # Function.id
    side: Side
    is_split: bool  # other copies run the rest of the function
    returns: bool
    caches: list[Cache]
    state: str | None  # the struct's tag
    borrowed: list[Local]  # callers' locals whose addresses it takes, to save and restore them
    needed: set[int]  # the variables that it declares
    homes: dict[int, Home]
    evaluated: list[Range]  # the source text that it runs, or that gives its types
    steps: list[Step]
    redeclarations: list[Redeclaration]
    cached: list[CachedWork]
    dropped: set[int]  # top-level statements
    ends_in_success: bool  # it can fail, but another copy gives the function's result
