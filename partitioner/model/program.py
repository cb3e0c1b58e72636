"""What the front end reads from the C sources."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

from msgspec import Struct

from partitioner.base.source import Location, Range
from partitioner.model.layout import Unit
from partitioner.model.target import DEFAULT, Target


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
    """A C type as the TA's target lays it out. An array parameter keeps its length.

    The types of one unit that name one record share its list of fields.
    A record behind a pointer that is itself a field lists no fields: see `Program.types`.
    """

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
    volatile: bool = False
    element: "CType | None" = None  # of a pointer, an array or a vector
    count: int | None = None  # None for `[]` and for a variable length
    fields: list[Field] = []
    enumerators: list[tuple[str, int]] = []
    definition: int | None = None  # only until the front end's reader has filled in those two
    annotations: list[Annotation] = []


class Declaration(Struct, kw_only=True):
    """How a local is declared."""

    statement: Range  # with its semicolon; shared by the declarators of one declaration
    declarator: Range | None = None  # `*p[4]`, with any initialiser; None if a macro makes it
    initialiser: Range | None = None  # what follows the `=`
    # A list in braces, of zeros or not; an expression that holds such a list; or any other.
    initialiser_form: Literal["zeros", "list", "literal", "value"] = "value"
    given_bits: list[tuple[int, int]] | None = None  # the ranges for which a list gives values
    jumped_over: bool = False  # a jump can pass it, and reach a use
    in_block: bool = True  # false in the head of a `for`
    variable_length: bool = False


class Variable(Struct, kw_only=True):
    """A parameter, a local or a global."""

    name: str
    location: Location
    type: CType
    annotations: list[Annotation] = []
    range: Range | None = None  # of a parameter's whole declaration, else of the name
    declaration: Declaration | None = None  # of a local
    # The text before and after the name in a declaration that is valid at file scope and can
    # be assigned to: no outer `const`, macros expanded. None if the type has no such spelling.
    around_name: tuple[str, str] | None = None
    alignment: int = 0  # asked for by an attribute or _Alignas, else 0
    is_register: bool = False

    def declare(self, name: str) -> str | None:
        """A declaration of `name` with this variable's type, without a semicolon."""
        return name.join(self.around_name) if self.around_name else None


class Use(Struct, frozen=True, array_like=True):
    """A token that names a parameter or a local."""

    variable: int  # index in Function.variables
    range: Range  # the token, even in a macro's argument; if `in_macro`, the whole expansion
    in_macro: (
        bool  # a macro spells or pastes it, or a system macro quotes it: it cannot be replaced
    )
    # An argument `&x`; `x.`; all of an argument or of the brackets of `sizeof`; or any other.
    context: Literal["address", "member", "whole", "other"]
    is_addressed: bool  # only its address, or that of a part of it, is taken


class Mention(Struct, array_like=True):
    """A token that names a function or a global."""

    range: Range
    id: str


class Access(Struct, frozen=True, array_like=True):
    """An expression that stores, or loads other than a named local."""

    range: Range
    is_store: bool


class Check(Struct, frozen=True, kw_only=True):
    """An operand that a guard could test where it stands."""

    kind: Literal["index", "length", "shift", "divisor"]
    operand: Range
    location: Location  # of its start
    count: int = 0  # of the array's elements, or of the bits that are shifted
    element: int = 1  # bytes
    parameter: int | None = None  # if the array is one, so that its size is only declared
    offsets: tuple[Range, ...] = ()  # of a length: what is added to the array, in elements
    type: str = ""  # of a divisor


class Hazard(Struct, array_like=True):
    """An access other than by a name, a call, or a shift or a division by a variable."""

    range: Range
    sites: list[Location]  # as debug information has them
    checks: list[Check]


class Stretch(Struct, frozen=True):
    begin: Location
    end: Location  # of its last character


class WaivedStatement(Stretch, frozen=True):
    """What follows SPLIT_BOUNDS_OK: a statement, or the head of one that holds others."""

    location: Location
    why: str


class Argument(Struct, frozen=True, kw_only=True):
    range: Range
    in_macro: bool  # a macro's argument holds it, or its text gives more than it
    constant: int | None = None  # once it is converted to the parameter's type
    variable: int | None = None  # if it is just this variable, and no conversion can change it


class CallForm(Struct, frozen=True, array_like=True):
    """A call that its statement makes first and always, and then at most stores or tests."""

    call: Range
    assigns: Literal["nothing", "local", "other"]  # "local" if no macro names it


class Call(Struct, kw_only=True):
    callee: str | None = None  # Function.id; None if through a pointer
    location: Location  # as debug information has it, and so Frame.call
    range: Range
    name: Range | None = None  # the callee's token, or a macro that expands to just that
    close: Range | None = None  # the closing parenthesis; None if a macro's body spells it
    # If a macro expands to just this call: its arguments, from which it can be written out.
    respelled: list[Range | str] | None = None
    arguments: list[Argument] = []  # empty if `close` and `respelled` are None


class Route(Struct, frozen=True, array_like=True):
    """How an expression reaches an object."""

    root: int | str  # an index in Function.variables, or a global's id
    steps: tuple[str, ...]  # members' names, and "*" to follow a pointer
    is_element: bool  # an index or an offset was left out on the way


class Effect(Struct, frozen=True, array_like=True):
    """A call "lends" an object through a pointer, and "shows" one through a pointer to const."""

    action: Literal["reads", "writes", "calls", "lends", "shows"]
    route: Route | None  # None for "calls"
    callee: str  # Function.id; empty for a builtin or a call through a pointer
    position: int  # of the argument


class Unordered(Struct, frozen=True, array_like=True):
    """An expression whose operands C may evaluate in any order, and of which one may write."""

    location: Location
    form: Literal["operands", "arguments", "assignment"]
    operands: list[list[Effect]]


class Statement(Struct, kw_only=True):
    """A statement outside any loop. Blocks and `if`s have children; loops are kept whole.

    Siblings never overlap, and none starts or ends inside a macro's expansion: statements
    that share an expansion are merged into one of kind "macro", and a block or an `if` whose
    own tokens come from a macro has no children. Those of an `if` are its one or two arms.
    """

    index: int  # in the function, counted in pre-order
    begin: Location
    end: Location  # of its last character
    children: list["Statement"] = []
    kind: Literal[
        "block", "if", "loop", "switch", "declaration", "expression",
        "return", "goto", "label", "empty", "asm", "macro",
    ] = "expression"  # fmt: skip
    range: Range | None = None  # with its semicolon
    condition: Range | None = None  # of an `if` with children
    jumps: list[Literal["return", "goto", "label"]] = []  # anywhere inside it
    declares: list[int] = []  # indices in Function.variables, anywhere inside it
    names: list[int] = []  # likewise
    declares_other: bool = False  # it brings a type, a static or an extern into its block
    call_form: CallForm | None = None
    constant: int | None = None  # what a `return` gives, if that is a constant expression

    @property
    def extent(self) -> Range:
        assert self.range
        return self.range

    def walk(self) -> Iterator["Statement"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Function(Struct, kw_only=True):
    """Copies of a header's static function are one Function if they compile to the same code."""

    id: str  # the name of its symbol in the linked IR, unique even among statics
    name: str
    location: Location
    defined: bool
    result: CType
    parameters: list[Variable]
    locals: list[Variable] = []  # static locals are in Program.globals
    annotations: list[Annotation] = []
    statements: list[Statement] = []  # of its body
    references: list[str] = []  # ids of the functions and globals that it names
    written_name: str = ""  # differs from `name` if a macro renames it
    unit: int = 0  # index in Program.sources of the unit that defines, or else declares, it
    linkage: Literal["external", "static", "weak", "inline"] = "external"
    variadic: bool = False
    system: bool = False  # only a system header declares it
    range: Range | None = None  # the definition, or else the declaration
    body: Range | None = None  # with its braces; None unless it is defined outside any macro
    not_copyable: str | None = None  # why its body would mean something else in a copy
    comments: dict[str, str] = {}  # by file: what stands directly above a declaration of it
    mentions: list[Mention] = []
    uses: list[Use] = []
    calls: list[Call] = []  # without builtins and intrinsics, which count as accesses
    accesses: list[Access] = []
    hazards: list[Hazard] = []
    waivers: list[WaivedStatement] = []
    failures: list[tuple[Range, bool]] = []  # each `return`, and whether it is surely not zero
    attributes: list[str] = []  # such as `__attribute__((target("+sha3")))`
    effects: list[Effect] = []  # on all but its own variables
    aliases: list[tuple[int, Route]] = []  # a variable, and an object to which it is made to point
    unordered: list[Unordered] = []
    # Where GCC gives it another meaning than Clang: what differs, and the repair.
    divergences: list[tuple[Location, str, str]] = []
    compares_addresses: bool = False  # other than with NULL; or it subtracts or converts them
    # Records, by CType.canonical, that it sees through a pointer of another type, or assigns whole.
    reinterpreted: list[str] = []
    assigned: list[str] = []

    @property
    def variables(self) -> list[Variable]:
        return self.parameters + self.locals

    def walk(self) -> Iterator[Statement]:
        """Its statements, in pre-order."""
        for statement in self.statements:
            yield from statement.walk()

    def uses_in(self, where: Range) -> list[Use]:
        return [use for use in self.uses if where.holds(use.range)]

    def named_in(self, where: Range) -> set[str]:
        """The ids of the functions and globals that some of its text names."""
        return {each.id for each in self.mentions if where.holds(each.range)}

    def works_in(self, where: Range) -> bool:
        """Whether some of its text calls a function or accesses memory."""
        work = (each.range for kind in (self.accesses, self.calls) for each in kind)
        return any(where.holds(each) for each in work)


class Global(Variable, kw_only=True):
    id: str
    references: list[str] = []
    defined: bool = True
    initialised: bool = False
    unit: int = 0
    linkage: Literal["external", "static", "weak"] = "external"
    function: str | None = None  # Function.id, for a static local


class NamedType(Struct, kw_only=True):
    """A typedef, or a tag such as "struct key", that the sources declare at file scope."""

    name: str
    location: Location
    type: CType


class Source(Struct, frozen=True):
    path: str
    flags: tuple[str, ...] = ()


class Compiler(Struct, frozen=True):
    """The compiler for which `#if` was resolved."""

    program: str
    macros: dict[str, str | None]  # None for one of Clang's that it lacks


class Program(Struct, kw_only=True, dict=True):
    sources: list[Source]
    functions: list[Function]
    globals: list[Global]
    bitcode: bytes = b""  # all units, linked and not optimised
    target: Target = DEFAULT
    compiler: Compiler | None = None  # None for Clang
    types: list[NamedType] = []
    unfolded: list[str] = []  # names of the secret constants, whose reads the bitcode keeps
    units: list[Unit] = []  # one for each source; only the rewriter needs them

    @cached_property
    def function_by_id(self) -> dict[str, Function]:
        return {function.id: function for function in self.functions}

    @cached_property
    def global_by_id(self) -> dict[str, Global]:
        return {variable.id: variable for variable in self.globals}

    @cached_property
    def records(self) -> list[CType]:
        """Each struct and union that a declaration is made of or points to, once in a unit."""
        pending = [variable.type for variable in self.globals] + [each.type for each in self.types]
        for function in self.functions:
            pending += [function.result, *(variable.type for variable in function.variables)]
        found: dict[int, CType] = {}
        while pending:
            ctype = pending.pop()
            pending += [ctype.element] if ctype.element else []
            if ctype.fields and id(ctype.fields) not in found:
                found[id(ctype.fields)] = ctype
                pending += (field.type for field in ctype.fields)
        return list(found.values())

    def objects(self) -> Iterator[Variable | Field]:
        """Each global, parameter, local and field."""
        yield from self.globals
        yield from (variable for function in self.functions for variable in function.variables)
        yield from (field for record in self.records for field in record.fields)

    @property
    def written_names(self) -> dict[str, str]:
        """For each function that a macro renames, the name in its source."""
        return {
            f.name: f.written_name for f in self.functions if f.written_name not in ("", f.name)
        }

    def reached_from(self, roots: Iterable[str | None]) -> set[str]:
        """The ids of the functions and globals that `roots` name, at any depth."""
        reached: set[str] = set()
        pending = [root for root in roots if root]
        while pending:
            name = pending.pop()
            item = self.function_by_id.get(name) or self.global_by_id.get(name)
            if item and name not in reached:
                reached.add(name)
                pending += item.references
        return reached
