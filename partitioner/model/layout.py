"""Which text of a translation unit depends on which, as the slicer needs to know it.

A position is a pair of an index in `Unit.inclusions` and a byte offset in that file. With the
index COMMAND_LINE, the offset is an index in `Unit.defines`.
"""

from msgspec import Struct

from partitioner.base.source import Location, Range

COMMAND_LINE = -1


class Inclusion(Struct, kw_only=True):
    """One reading of a file that is not a system header. The first is the source itself."""

    file: str
    parent: int | None  # None for the source, and for a file named by -include
    offset: int  # within the parent's #include
    skipped: list[tuple[int, int]]  # bytes that conditionals left out


class Include(Struct, array_like=True):
    """An #include that was carried out, or that a guard made needless."""

    inclusion: int
    offset: int
    name: str  # between the quotes or brackets
    file: str | None  # None for a system header


class Item(Struct, kw_only=True):
    """A declaration at file scope, or a _Pragma."""

    inclusion: int
    start: int
    end: int
    position: int  # of its name, which is where dependencies point
    names: list[str] = []  # of the types and enumerators that it declares
    symbol: str | None = None  # the id of its function or global
    defines: bool = False
    has_body: bool = False
    may_be_unused: bool = False  # a compiler warns if nothing names it
    declarator: tuple[int, int] | None = None
    pragma: bool = False


class Positional(Struct, frozen=True, kw_only=True):
    """One use of a word whose value depends on where it stands, such as `__LINE__`."""

    name: str
    token: Range | None  # where it is spelled; None if that text cannot be replaced
    expansion: Range  # empty: before the outermost macro that brings it here, or else before it
    # The names of the macros that bring it here, from the outermost, and then the word itself.
    path: tuple[Range | None, ...]  # None for a token that is pasted, or is not the user's
    includers: tuple[Range, ...]  # within the #includes that lead here, from the innermost
    quotes: tuple[Range, ...]  # for `#x`: the tokens of the argument
    location: Location
    value: str  # as C
    is_called: bool  # as `__builtin_LINE()` is
    only_in_names: bool  # it is pasted into identifiers, and gives no number


class Unit(Struct, kw_only=True):
    inclusions: list[Inclusion]
    includes: list[Include]
    items: list[Item]
    defines: list[str]  # from the command line, as they would follow `#define`
    needs: list[tuple[int, int, int, int]]  # the text at one position needs that at another
    mentions: list[tuple[int, int, str]]  # the text at a position names a function or global
    positionals: list[Positional]
    promises: list[Positional] = []  # `pure`, `const` and `restrict`, with what may replace each
    quotations: list[Positional]  # each `#x` that a macro of the user's has evaluated
    split_h: list[str]  # the path of split.h, or of the user's copy, if the unit reads it
    symbols: dict[str, str] = {}  # the ids of its statics, by their names in the unit
    digests: dict[str, str] = {}  # of its files when they were read
