"""A spec as it is written. Nothing here has been checked against the C sources."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path

from partitioner.base.source import Location

UNDECIDED = "CHOOSE"  # what `partitioner init` writes where only the user can know


@dataclass(frozen=True)
class Token:
    text: str
    location: Location


@dataclass(frozen=True)
class Name(Token):
    """An identifier, or several joined by dots."""

    file: str | None = None  # narrows it to one source file


@dataclass(frozen=True)
class Text(Token):
    """A string, without its quotes."""

    @property
    def folder(self) -> Path:
        """What it is relative to, as a path."""
        return Path(self.location.file).parent


@dataclass(frozen=True)
class Expression(Token):
    """C tokens."""


@dataclass(frozen=True)
class Range:
    start: Expression
    end: Expression

    @property
    def location(self) -> Location:
        return self.start.location


@dataclass(frozen=True)
class Word:
    name: Name
    arguments: tuple[Text | Expression | Range, ...] = ()


@dataclass(frozen=True)
class Parameter:
    words: tuple[Word, ...]
    name: Name  # with dots for a member of a handle
    count: Expression | None


@dataclass(frozen=True)
class Fixed:
    """An argument that the spec gives, in place of the host."""

    name: Name
    value: str  # as C


@dataclass(frozen=True)
class Clause:
    """A keyword and what follows it: a simple statement, or an option in a block."""

    keyword: Name
    items: tuple[Token | Range | Parameter, ...] = ()
    modifiers: tuple[Token, ...] = ()  # what stands between them, such as a side or a "why"

    @property
    def tokens(self) -> list[Token]:
        return [item for item in self.items if isinstance(item, Token)]

    @property
    def names(self) -> list[Name]:
        return [item for item in self.items if isinstance(item, Name)]

    @property
    def texts(self) -> list[Text]:
        return [item for item in self.items if isinstance(item, Text)]


@dataclass(frozen=True)
class Service:
    name: Name
    base: Text | None


@dataclass(frozen=True)
class Define:
    name: Name
    parameters: str
    value: str


@dataclass(frozen=True)
class Backend:
    name: Name
    statements: tuple["Statement", ...]


@dataclass(frozen=True)
class Entry:
    name: Name
    parameters: tuple[Parameter | Fixed, ...]
    result: tuple[Word, ...]
    alias: Name | None
    options: tuple[Clause, ...]


@dataclass(frozen=True)
class Kind:
    name: Name
    type: Name | None
    size: Expression | None
    options: tuple[Clause, ...]


@dataclass(frozen=True)
class Declassify:
    export: bool
    why: Text
    name: Name  # of the function that is called
    parameter: Name
    bytes: Range | None
    caller: Name


@dataclass(frozen=True)
class Caller:
    name: Name
    login: Name
    id: Token | None


@dataclass(frozen=True)
class External:
    name: Name
    options: tuple[Clause, ...]


@dataclass(frozen=True)
class Argument:
    name: Name
    value: Text | Expression | tuple[Expression, ...]


@dataclass(frozen=True)
class Call:
    name: Name
    arguments: tuple[Argument, ...]


@dataclass(frozen=True)
class Example:
    name: Name
    calls: tuple[Call, ...]


Statement = (
    Service | Clause | Define | Backend | Entry | Kind | Declassify | Caller | External | Example
)


def expressions(node: object) -> Iterator[Expression]:
    """Every C expression in a statement, or in a sequence of them."""
    if isinstance(node, Expression):
        yield node
    elif isinstance(node, tuple | list):
        for child in node:
            yield from expressions(child)
    elif is_dataclass(node):
        for field in fields(node):
            yield from expressions(getattr(node, field.name))
