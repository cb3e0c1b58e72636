"""The kinds of handle: which parameters share one, and what the spec says about each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from partitioner.base.errors import InputError
from partitioner.base.excerpt import place
from partitioner.base.source import Location
from partitioner.base.wording import listed
from partitioner.model.interface import Kind
from partitioner.model.program import CType
from partitioner.model.ranges import ByteRange, merged
from partitioner.spec import evolution, shapes, store, syntax
from partitioner.spec.marks import Marks
from partitioner.spec.names import Names, unknown
from partitioner.spec.roles import Role
from partitioner.spec.shapes import MAX_OBJECT_BYTES
from partitioner.spec.syntax import Clause, Expression, Name, Range

MAX_QUOTA = 4096
MAX_LIMIT = 1 << 20
_OF_STORED = ("restore", "limit", "formerly", *evolution.WORDS)

_BYTE = CType(category="integer", spelling="unsigned char", canonical="unsigned char", size=1)
_BYTE_NAMES = (None, "uint8_t", "int8_t")


@dataclass
class _Declared:
    """All the `kind` statements of one name."""

    name: Name
    type: str | None = None  # the name of a C type, or None if it is packed
    size: Expression | None = None
    options: list[Clause] = field(default_factory=list)


def members_of(statements: Iterable[syntax.Kind]) -> dict[str, dict[str, str]]:
    """For each kind that is made of several objects, their types by their names."""
    found: dict[str, dict[str, str]] = {}
    for statement in statements:
        for option in (each for each in statement.options if each.keyword.text == "member"):
            *c_type, name = (each.text for each in option.names)
            if not c_type or statement.type or statement.size:
                message = "expected `member TYPE NAME;`, in a kind with no other type or size"
                raise InputError(option.keyword.location, message)
            found.setdefault(statement.name.text, {})[name] = " ".join(c_type)
    return found


def record_of(kind: str) -> str:
    """The C type of a kind that has members."""
    return f"struct split_kind_{kind}"


class Kinds:
    def __init__(self, statements: Sequence[syntax.Kind], names: Names, marks: Marks) -> None:
        self.names, self.marks, self.members = names, marks, members_of(statements)
        self.used: dict[str, Kind] = {}
        self._declared: dict[str, _Declared] = {}
        for statement in statements:
            self._declare(statement)
        for function, verb, kind in store.functions(names.program):
            if verb in ("find", "keep") and function.parameters:
                self._declare_stored(Name(kind, function.location), function.parameters[0].type)

    def _declare_stored(self, name: Name, pointer: CType) -> None:
        """SPLIT_STORE makes a kind that the C code stores whole, unless the spec says more."""
        type_name = pointer.element.name if pointer.element else None
        declared = self._declared.setdefault(name.text, _Declared(name, type_name))
        if all(option.keyword.text != "store" for option in declared.options):
            declared.options += [Clause(Name(w, name.location)) for w in ("store", "internal")]

    def _declare(self, statement: syntax.Kind) -> None:
        name = statement.name
        if statement.type and statement.size:
            raise InputError(statement.size.location, "a kind has a C type or a size, not both")
        renamed = self._kinds_of_type(name.text)
        earlier = self._declared.get(renamed[0] if len(renamed) == 1 else name.text)
        if earlier and not (statement.type or statement.size):
            earlier.options += statement.options
            return
        declared = self._declared.setdefault(name.text, _Declared(name))
        declared.size = statement.size
        if name.text in self.members:
            declared.type = record_of(name.text)
        else:
            declared.type = None if statement.size else self._type_name(statement.type or name)
        if statement.type and _bare(statement.type.text) != name.text:
            # What was said about the type under its own name still holds.
            old = self._declared.pop(_bare(statement.type.text), None)
            declared.options += old.options if old else []
        declared.options += statement.options

    def _type_name(self, name: Name) -> str:
        if not self.names.find_type(name.text):
            known = {*self.names.type_names(), *self._declared} - {name.text}
            error = unknown("type or kind", name, known)
            if error.diagnostic.fix.startswith("did"):
                raise error
            fix = f"for packed bytes, give a size: `kind {name.text}[SIZE];`"
            raise InputError(name.location, error.diagnostic.message, fix)
        return name.text

    def _kinds_of_type(self, type_name: str) -> list[str]:
        pairs = self._declared.items()
        return [name for name, declared in pairs if _bare(declared.type or "") == _bare(type_name)]

    def named(self, name: Name, unit: int) -> Kind:
        """The kind that a spec names, by its own name or by its C type's."""
        renamed = self._kinds_of_type(name.text)
        is_renamed = len(renamed) == 1 and name.text not in self._declared
        text = renamed[0] if is_renamed else _bare(name.text)
        if text in self.used:
            return self.used[text]
        declared = self._declared.get(text) or _Declared(name)
        if declared.size:
            size = self.names.constant(declared.size, unit, 1, MAX_OBJECT_BYTES)
            spelling = f"{_BYTE.spelling}[{size}]"
            packed = CType(
                category="array", spelling=spelling, canonical=spelling,
                size=size, element=_BYTE, count=size,
            )  # fmt: skip
            return self._make(text, packed, declared.name.location, unit)
        wanted = Name(declared.type or declared.name.text, name.location)
        named = self.names.find_type(self._type_name(wanted))
        assert named is not None
        return self._make(text, named.type, named.location, unit)

    def of(self, role: Role, unit: int) -> Kind:
        """The kind of a parameter that is a handle."""
        said = role.words.get("new") or role.words["handle"]
        variable = role.variable
        declared = variable.type
        assert declared.element is not None
        is_named_array = declared.category == "array" and declared.name is not None
        target = self.names.completed(declared if is_named_array else declared.element)
        if target.category in ("pointer", "function"):
            raise InputError(
                said.location,
                f"`{variable.name}` must point to the object itself, which the TA allocates",
                "wrap the pointer in a struct, and give that kind a `destructor`",
            )
        untyped = target.category == "void" or (target.size == 1 and target.name in _BYTE_NAMES)
        several = not is_named_array and (declared.count or 1) > 1
        if said.kind:
            kind = self.named(said.kind, unit)
        elif untyped or target.name is None or several:
            raise InputError(
                said.location,
                f"`{variable.name}` has no struct or typedef name to serve as its kind",
                "give its type a name; or in a spec, write `kind NAME[SIZE];` and `new(NAME)`",
            )
        else:
            kind = self._of_type(target, said.location, unit)

        count = 1 if is_named_array else declared.count
        if role.count:
            count = self.names.constant(role.count, unit, 1, MAX_OBJECT_BYTES)
        size = (target.size or 1) * (count or 1)
        if size != kind.size and (count or target.category in ("struct", "union")):
            raise InputError(
                said.location,
                f"`{variable.name}` takes {size:,} bytes, but its kind `{kind.name}`, "
                f"from {place(kind.location)}, takes {kind.size:,}",
            )
        kind.public |= "public" in role.words
        return kind

    def _of_type(self, c_type: CType, location: Location, unit: int) -> Kind:
        name = c_type.name or ""
        if c_type.spelling.startswith(("struct ", "union ")):
            # `struct key` and its only typedef are one kind.
            types = self.names.program.types
            aliases = {t.name for t in types if t.type.canonical == c_type.canonical}
            aliases = {alias for alias in aliases if " " not in alias}
            if len(aliases) == 1 and not self._kinds_of_type(name):
                name = aliases.pop()
        candidates = self._kinds_of_type(name) or self._kinds_of_type(c_type.canonical) or [name]
        if len(candidates) > 1:
            raise InputError(
                location,
                f"`{c_type.spelling}` is the type of the kinds {listed(candidates)}",
                f"choose one in the spec, as in `handle({candidates[0]})`",
            )
        if candidates[0] in self.used:
            return self.used[candidates[0]]
        named = self.names.find_type(name)
        if named and named.type.canonical == c_type.canonical:
            return self._make(candidates[0], named.type, named.location, unit)
        return self._make(candidates[0], c_type, location, unit)

    def _make(self, name: str, c_type: CType, location: Location, unit: int) -> Kind:
        c_type = self.names.completed(c_type)
        if not c_type.size or shapes.flexible_member(c_type):
            raise InputError(
                location,
                f"the size of `{c_type.spelling}` is unknown, so the TA cannot allocate one",
                "add the file that defines it, or give the kind a size: `kind NAME[SIZE];`",
            )
        if c_type.size > MAX_OBJECT_BYTES:
            raise InputError(
                location,
                f"`{name}` takes {c_type.size:,} bytes, over the limit of {MAX_OBJECT_BYTES:,}",
            )
        kind = self.used[name] = Kind(
            name=name,
            location=location,
            type=c_type,
            size=c_type.size,
            public=shapes.find(c_type.annotations, "public") is not None,
            secret=shapes.secret_bytes(c_type, self.marks.secrets),
        )
        options = self._declared[name].options if name in self._declared else []
        for option in options:
            self._apply(option, kind, unit)
        for word in (option.keyword for option in options):
            if word.text in _OF_STORED and not kind.stored:
                fix = "say what to keep, with `store`"
                raise InputError(word.location, f"`{name}` is never stored", fix)
        kind.evolution = evolution.read(options, kind, self.names, self.marks)
        return kind

    def _apply(self, option: Clause, kind: Kind, unit: int) -> None:
        match option.keyword.text, option.items:
            case "public", _:
                kind.public = True
            case "internal", _:
                kind.host_storage = False
            case "quota", (Expression() as value,):
                kind.quota = self.names.constant(value, unit, 1, MAX_QUOTA)
            case "limit", (Expression() as value,):
                kind.limit = self.names.constant(value, unit, 1, MAX_LIMIT)
            case "formerly", (Name() as name,):
                kind.formerly = name.text
            case "cache", (Expression() as value,):
                kind.cache_limit = self.names.constant(value, unit, 0, MAX_OBJECT_BYTES)
            case "secret", _:
                kind.secret = merged(kind.secret + self._parts(option, kind, unit))
            case "store", _:
                kind.stored = self._parts(option, kind, unit)
                for path, (start, end) in shapes.addresses(kind.type, kind.name):
                    if any(start < last and first < end for first, last in kind.stored):
                        raise InputError(
                            option.keyword.location,
                            f"`{path}` holds an address, which cannot be stored",
                            "store the other fields, and let `restore` rebuild it",
                        )
            case "destructor", (Name() as name,):
                kind.destructor = self._method(name, kind)
            case "restore", (Name() as name,):
                kind.restore = self._method(name, kind)

    def _parts(self, option: Clause, kind: Kind, unit: int) -> list[ByteRange]:
        ranges = [shapes.member(kind.type, name)[1] for name in option.names]
        ranges += [
            self.names.byte_range(item, unit, kind.size)
            for item in option.items
            if isinstance(item, Range)
        ]
        return merged(ranges or [(0, kind.size)])

    def _method(self, name: Name, kind: Kind) -> str:
        function = self.names.function(name)
        types = [parameter.type for parameter in function.parameters]
        target = types[0].element if len(types) == 1 else None
        if target is None or (target.fields and target.size != kind.size):
            raise InputError(
                name.location, f"`{name.text}` must take a pointer to a `{kind.name}`, and no more"
            )
        return function.id


def _bare(type_name: str) -> str:
    return type_name.removeprefix("struct ").removeprefix("union ")
