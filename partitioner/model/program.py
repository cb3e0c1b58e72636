"""What the front end reads from the C sources."""

from pathlib import Path
from typing import Literal

from msgspec import Struct


class Location(Struct, frozen=True, order=True):
    """A place in a file, outside any macro's expansion. `file` is absolute."""

    file: str
    line: int
    column: int = 0


class Annotation(Struct, frozen=True):
    """One macro of split.h: `name` is "entry", "chosen", "len" and so on."""

    name: str
    location: Location
    text: str | None = None  # the "why", or SPLIT_LEN's length
    number: int | None = None  # SPLIT_LEN's maximum


class Field(Struct, kw_only=True):
    name: str
    location: Location
    type: "CType"
    offset: int
    bits: tuple[int, int] | None = None  # a bit-field's first bit in the record, and its width
    annotations: list[Annotation] = []


class CType(Struct, kw_only=True):
    """A C type as the TA's target lays it out. An array parameter keeps its length."""

    category: Literal[
        "void", "bool", "integer", "enum", "float", "vector",
        "pointer", "array", "struct", "union", "function", "incomplete",
    ]  # fmt: skip
    spelling: str  # as written, without qualifiers
    canonical: str
    name: str | None = None  # the typedef's name, else the tag
    size: int = 0
    align: int = 1
    const: bool = False
    signed: bool = False
    element: "CType | None" = None  # of a pointer or an array
    count: int | None = None
    fields: list[Field] = []
    annotations: list[Annotation] = []


class Variable(Struct, kw_only=True):
    """A parameter, a local or a global."""

    name: str
    location: Location
    type: CType
    annotations: list[Annotation] = []


class Statement(Struct, kw_only=True):
    """A statement outside any loop. Blocks and `if`s have children; loops are kept whole."""

    index: int  # in the function, counted in pre-order
    begin: Location
    end: Location
    children: list["Statement"] = []


class Function(Struct, kw_only=True):
    id: str  # the name of its symbol in the linked IR, unique even among statics
    name: str
    location: Location
    defined: bool
    result: CType
    parameters: list[Variable]
    locals: list[Variable] = []
    annotations: list[Annotation] = []
    statements: list[Statement] = []
    references: list[str] = []  # ids of the functions and globals that it names


class Global(Variable, kw_only=True):
    id: str
    references: list[str] = []


class Source(Struct, frozen=True):
    path: str
    flags: tuple[str, ...] = ()


class Program(Struct, kw_only=True):
    sources: list[Source]
    functions: list[Function]
    globals: list[Global]
    bitcode: str = ""

    @property
    def bitcode_path(self) -> Path:
        return Path(self.bitcode)
