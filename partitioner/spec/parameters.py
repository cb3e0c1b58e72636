"""Checks the parameters and the result of an entry, and says how each is marshalled."""

import re
from collections.abc import Sequence
from typing import Literal

from partitioner.base.diagnostics import warning
from partitioner.base.errors import InputError
from partitioner.base.source import Location
from partitioner.model.interface import Length, Parameter, SecretObject
from partitioner.model.lengths import LIMIT, reads
from partitioner.model.program import CType, Function
from partitioner.model.ranges import ByteRange, merged
from partitioner.spec import lengths, shapes
from partitioner.spec.kinds import Kinds
from partitioner.spec.marks import Marks
from partitioner.spec.names import Names, spoken
from partitioner.spec.roles import Role, Said
from partitioner.spec.shapes import MAX_OBJECT_BYTES, NAMED_LIKE_A_LENGTH
from partitioner.spec.syntax import Expression

LENGTH_REASON = "a length"

_OUTPUTS = {"out", "release", "export"}
_GIVE_A_SIZE = (
    "declare it as an array, or add `SPLIT_LEN(length, max)`; "
    "in a spec, `{0}[SIZE]` or `len(length, max) {0}`"
)


class Signature:
    """Builds the parameters of one entry."""

    def __init__(self, function: Function, names: Names, marks: Marks, kinds: Kinds) -> None:
        self.function, self.names, self.marks, self.kinds = function, names, marks, kinds
        self.measured_by: dict[str, Location] = {}  # the integers that lengths use
        self.set_by_entry: set[str] = set()  # the `size_t *` that lengths name

    def parameters(self, roles: Sequence[Role]) -> list[Parameter]:
        for role in roles:
            role.check()
        sizes = [self._length(role) for role in roles]
        return [self._parameter(role, length) for role, length in zip(roles, sizes, strict=True)]

    def result(self, release: Said | None, export: bool) -> Parameter | None:
        function, c_type = self.function, self.function.result
        if c_type.category == "void":
            if release:
                raise InputError(
                    release.location,
                    f"`{spoken(function)}` has no result to release",
                    "put the release on the output parameter",
                )
            return None
        self._check_marshallable(c_type, f"{spoken(function)}()", function.location)
        return Parameter(
            name="",
            location=function.location,
            type=c_type,
            flow="out",
            size=c_type.size,
            by_value=True,
            release=self._reason(release),
            export=export,
            secret=shapes.secret_bytes(c_type, self.marks.secrets),
        )

    def _reason(self, said: Said | None) -> str | None:
        return self.marks.reason(said.text, said.location) if said else None

    def _length(self, role: Role) -> Length | None:
        said, name = role.words.get("len"), role.variable.name
        if role.variable.type.category not in shapes.POINTERS and (said or role.count):
            where = said.location if said else role.location
            raise InputError(where, f"`{name}` is not a pointer, so it has no length")
        if said is None:
            return None
        maximum = said.maximum
        if isinstance(maximum, Expression):
            maximum = self.names.constant(maximum, self.function.unit, 1, MAX_OBJECT_BYTES)
        if maximum < 1:
            raise InputError(said.location, f"the greatest length of `{name}` must be at least 1")

        text = said.text or ""
        target = re.sub(r"^[\s(]*\*?\s*|[\s)]*$", "", text)
        counter = next((p for p in self.function.parameters if p.name == target), None)
        if target == name:
            raise InputError(said.location, f"`{name}` cannot be its own length")
        if counter and counter.type.category in shapes.POINTERS:
            element = counter.type.element
            if not element or element.category != "integer" or element.const:
                raise InputError(
                    said.location,
                    f"`{target}` is not a `size_t *` that the entry can set",
                    "pass the length of an input by value",
                )
            if role.words.keys() & {"in", "chosen"} or not role.words.keys() & _OUTPUTS:
                raise InputError(
                    said.location,
                    f"`{name}` is an input, but the entry sets its length, `*{target}`",
                    "pass the length of an input by value",
                )
            self.set_by_entry.add(target)
            return Length(maximum, set_through=target)
        expression = lengths.parse(text, said.location, self.function, self.names)
        used = [read.value for read in reads(expression)]
        if not used and not 0 <= expression.number <= maximum:
            raise InputError(said.location, f"the length of `{name}` is not from 0 to {maximum:,}")
        if any(each.number > LIMIT for each in expression.walk()):
            raise InputError(
                said.location,
                f"cannot compute the length of `{name}`: its constants must be at most {LIMIT:,}",
            )
        self.measured_by |= dict.fromkeys(used, said.location)
        return Length(maximum, expression=expression)

    def _parameter(self, role: Role, length: Length | None) -> Parameter:
        variable, words = role.variable, role.words
        if not variable.name:
            raise InputError(variable.location, "a parameter of an entry needs a name")
        if SecretObject(variable.name, variable.location) in self.marks.secrets:
            if not role.cleared:
                words.setdefault("secret", Said("`secret`", role.location))
        elif "secret" in words and words["secret"].spelling == "`SPLIT_SECRET`":
            del words["secret"]  # the spec ignores it
        parameter = Parameter(
            name=variable.name,
            location=variable.location,
            type=variable.type,
            flow=self._flow(role),
            size=variable.type.size,
            by_value=variable.type.category not in shapes.POINTERS,
            chosen=self._reason(words.get("chosen")),
            release=self._reason(words.get("release") or words.get("export")),
            export="export" in words,
            length=length,
            consumed="consumed" in words,
            on_failure="always" in words,
        )
        _check_direction(parameter, role)
        if parameter.flow in ("new", "handle"):
            kind = self.kinds.of(role, self.function.unit)
            parameter.kind, parameter.size = kind.name, kind.size
            kind.secret = merged(kind.secret + self._declared_secret(role, kind.size))
            return parameter

        element, count = (variable.type, 1) if parameter.by_value else self._extent(role, length)
        self._check_marshallable(element, variable.name, variable.location)
        parameter.size = (element.size or 1) * count
        if parameter.size > MAX_OBJECT_BYTES:
            raise InputError(
                role.location,
                f"`{variable.name}` takes {parameter.size:,} bytes, "
                f"over the limit of {MAX_OBJECT_BYTES:,}",
                "keep a context behind a handle, and pass the data in pieces",
            )
        typed = [] if role.cleared else shapes.secret_bytes(element, self.marks.secrets, count)
        parameter.secret = merged(typed + self._declared_secret(role, parameter.size))
        if variable.name in self.measured_by:
            if parameter.secret:
                raise InputError(
                    self.measured_by[variable.name],
                    f"`{variable.name}` is secret, but lengths are public",
                    "pass a buffer of fixed size",
                )
            parameter.chosen = parameter.chosen or LENGTH_REASON
        if "capacity" in words:
            parameter.chosen = LENGTH_REASON
        return parameter

    def _flow(self, role: Role) -> Literal["in", "out", "inout", "new", "handle"]:
        words, variable = role.words.keys(), role.variable
        if variable.name in self.set_by_entry:
            if words & {"in", "chosen", "new", "handle", "len", "secret"}:
                raise InputError(
                    role.location,
                    f"`{variable.name}` is a length that the entry sets, so it is only an output",
                    "leave it without annotation, or write `capacity` in a spec",
                )
            return "inout" if "capacity" in words else "out"
        if said := role.words.get("capacity"):
            raise InputError(
                said.location,
                f"`{variable.name}` is not the length of an output, so it is no capacity",
                f"make it a `size_t *` that a buffer names: `len({variable.name}, max) buffer`",
            )
        if "new" in words:
            return "new"
        if "handle" in words:
            return "handle"
        if words & _OUTPUTS:
            return "inout" if words & {"in", "chosen"} else "out"
        if words & {"in", "chosen", "secret"} or variable.type.category not in shapes.POINTERS:
            return "in"
        choices = (
            '`SPLIT_IN`, `SPLIT_CHOSEN("why")` or `SPLIT_HANDLE`'
            if _points_to_const(variable.type)
            else '`SPLIT_OUT`, `SPLIT_RELEASE("why")`, `SPLIT_NEW`, `SPLIT_HANDLE` or `SPLIT_IN`'
        )
        raise InputError(
            role.location,
            f"the pointer `{variable.name}` of the entry `{spoken(self.function)}` "
            "has no annotation that gives its role",
            f"mark it {choices}, here or in a spec",
        )

    def _extent(self, role: Role, length: Length | None) -> tuple[CType, int]:
        """The type and the greatest number of what a pointer points to."""
        variable = role.variable
        name, declared = variable.name, variable.type
        assert declared.element is not None
        element = self.names.completed(declared.element)
        if element.category == "incomplete":
            raise InputError(
                variable.location,
                f"`{element.spelling}` is incomplete, so the size of `{name}` is unknown",
                "add the file that defines the type",
            )
        if length:
            return element, length.maximum
        if role.count:
            return element, self.names.constant(role.count, self.function.unit, 1, MAX_OBJECT_BYTES)
        if declared.count:
            return element, declared.count
        is_byte = element.category == "integer" and element.size == 1
        if name not in self.set_by_entry and element.category != "function":
            if (
                declared.category == "array"
                or not element.size
                or self._has_stray_length(role, element)
            ):
                raise InputError(
                    role.location, f"the size of `{name}` is unknown", _GIVE_A_SIZE.format(name)
                )
            if is_byte:
                message = f"`{name}` is taken to point to a single byte"
                self.marks.warnings.append(
                    warning(message, role.location, _GIVE_A_SIZE.format(name))
                )
        return element, 1

    def _has_stray_length(self, role: Role, element: CType) -> bool:
        """`uint8_t *data, size_t size` is a buffer whose SPLIT_LEN was forgotten."""
        if element.category != "integer" or (element.size > 1 and not element.const):
            return False
        parameters = self.function.parameters
        return any(
            following.type.category == "integer" and NAMED_LIKE_A_LENGTH.search(following.name)
            for following in parameters[parameters.index(role.variable) + 1 :][:1]
        )

    def _declared_secret(self, role: Role, size: int) -> list[ByteRange]:
        if (said := role.words.get("secret")) is None:
            return []
        unit = self.function.unit
        return [self.names.byte_range(r, unit, size) for r in said.ranges] or [(0, size)]

    def _check_marshallable(self, c_type: CType, name: str, location: Location) -> None:
        for path, _ in shapes.addresses(c_type, name):
            what = "holds" if path != name or c_type is not self.function.result else "returns"
            raise InputError(
                location,
                f"`{path}` {what} an address, which cannot cross between the host and the TA",
                "pass what it points to as a parameter, or keep the object behind a handle",
            )
        if member := shapes.flexible_member(c_type):
            raise InputError(
                location,
                f"the size of `{name}` is unknown, as `{member.name}` is a flexible array",
                "pass the array as a parameter, with `SPLIT_LEN(length, max)`",
            )


def _points_to_const(c_type: CType) -> bool:
    return shapes.is_const(c_type if c_type.category == "array" else c_type.element or c_type)


def _check_direction(parameter: Parameter, role: Role) -> None:
    if parameter.flow == "in":
        return
    said = next(
        (role.words[w] for w in (*sorted(_OUTPUTS), "new", "handle") if w in role.words), None
    )
    if said and parameter.by_value:
        raise InputError(
            said.location,
            f"`{parameter.name}` is passed by value, so it cannot be {said.spelling}",
            "make it a pointer",
        )
    if said and parameter.flow != "handle" and _points_to_const(parameter.type):
        raise InputError(
            said.location,
            f"`{parameter.name}` points to `const`, so it cannot be {said.spelling}",
            "remove `const`, or mark it as an input",
        )
