"""Guesses the roles of an entry's parameters, from `const`, their names and their use.

Only what is named like a public output is released. Any other output is left to the user.
"""

import re
from collections.abc import Collection, Sequence

from partitioner.model.program import Function, Variable
from partitioner.spec import shapes
from partitioner.spec.names import spoken
from partitioner.spec.shapes import NAMED_LIKE_A_LENGTH
from partitioner.spec.syntax import UNDECIDED

LONGEST = 1024


def _named(*words: str) -> re.Pattern[str]:
    return re.compile(f"(?:\\w+_)?(?:{'|'.join(words)})", re.IGNORECASE)


_KEY = _named("k", "sk", "key", "secret", "seed", "priv", "private", "priv_?key")
_PUBLIC_KEY = _named("pk", "pub", "public", "pub_?key", "public_?key")
_RELEASED = {
    _PUBLIC_KEY: "the public key",
    _named("sig", "signature"): "a signature",
    _named("tag", "mac"): "a tag",
    _named("c", "ct", "cipher_?text"): "a ciphertext",
}
_MAKES = re.compile(r"init|new|make|gen|create|load|import|set_?key|setup|keypair", re.IGNORECASE)
_DESTROYS = re.compile(r"(free|destroy|release)$", re.IGNORECASE)
_GENERATOR = re.compile(r"rng|rand|entropy", re.IGNORECASE)
_SIZE = re.compile(r"(BYTES|SIZE|LEN|LENGTH)$")


def record_of(parameter: Variable) -> str | None:
    """The name of the struct that it points to, if that can be a handle's."""
    target = parameter.type.element if parameter.type.category in shapes.POINTERS else None
    is_record = target and target.category in ("struct", "union", "incomplete")
    return target.name if target and is_record else None


def destructors(
    entries: Sequence[Function], all_functions: Sequence[Function]
) -> dict[str, Function]:
    """By the types that the entries take."""
    taken = {record_of(each) for function in entries for each in function.parameters}
    return {
        record: function
        for function in all_functions
        if len(function.parameters) == 1 and _DESTROYS.search(spoken(function))
        if (record := record_of(function.parameters[0])) and record in taken
    }


class Guess:
    def __init__(self, function: Function, macros: Collection[str]) -> None:
        self.function, self.macros = function, macros
        self.names = [each.name or f"arg{i + 1}" for i, each in enumerate(function.parameters)]
        self.makes = bool(_MAKES.search(spoken(function)))
        self.packed: str | None = None  # the size of a key that is only bytes, if it takes one
        self.is_keyed = any(record_of(each) or _is_key(each.name) for each in function.parameters)
        self._lengths = {
            i: self._length_of(i) for i in range(len(self.names)) if self._is_buffer(i)
        }
        roles = (self._role(index) for index in range(len(self.names)))
        self.parameters = [role for role in roles if role]

    @property
    def result(self) -> str:
        result = self.function.result
        may_be_status = result.category in ("bool", "enum") or result.name == "TEE_Result"
        return " -> status" if may_be_status and self.makes else ""

    def _is_buffer(self, index: int) -> bool:
        declared = self.function.parameters[index].type
        target = declared.element if declared.category in shapes.POINTERS else None
        if not target or target.category not in ("void", "integer"):
            return False
        return target.size <= 1 or not NAMED_LIKE_A_LENGTH.search(self.names[index])

    def _length_of(self, index: int) -> int | None:
        """The parameter that is named after it, follows it, or is the function's only length."""
        parameters, name = self.function.parameters, self.names[index].lower()
        lengths = {
            i: other.lower()
            for i, other in enumerate(self.names)
            if (NAMED_LIKE_A_LENGTH.search(other) or other.endswith("Sz"))
            and not self._is_buffer(i)
            and (parameters[i].type.element or parameters[i].type).category == "integer"
        }
        if parameters[index].type.count:
            return None
        own = [
            i
            for i, other in lengths.items()
            if re.fullmatch(f"{name}_?(len|length|size|sz)", other)
        ]
        own = own or [i for i in lengths if i == index + 1]
        is_text = re.fullmatch("m|c|msg|message|in|input|out|output|data", name)
        shared = [i for i, other in lengths.items() if re.fullmatch("[mc]?len|length|size", other)]
        return next(iter(own or (shared if is_text and len(shared) == 1 else [])), None)

    def _fixed_size(self, index: int) -> str:
        if count := self.function.parameters[index].type.count:
            return str(count)
        name, family = self.names[index].upper(), spoken(self.function).split("_")[0].upper()
        sizes = (each for each in self.macros if _SIZE.search(each) and family in each.upper())
        fitting = [each for each in sizes if name in each.upper().split("_")]
        return fitting[0] if len(fitting) == 1 else UNDECIDED

    def _is_written(self, index: int) -> bool:
        declared = self.function.parameters[index].type
        if declared.element and shapes.is_const(declared.element):
            return False
        uses = {e.action for e in self.function.effects if e.route and e.route.root == index}
        aliased = any(route.root == index for _, route in self.function.aliases)
        return not uses or aliased or not uses <= {"reads", "shows"}

    def _role(self, index: int) -> str:
        parameter, name = self.function.parameters[index], self.names[index]
        if parameter.annotations or (
            index in self._lengths.values() and not parameter.type.element
        ):
            return ""
        if parameter.type.category not in shapes.POINTERS:
            return f'chosen("any `{name}`") {name}' if self.is_keyed else ""
        if index in self._lengths.values():
            return f"capacity {name}"
        if _GENERATOR.search(name) and parameter.type.element:
            category = parameter.type.element.category
            if category in ("function", "void"):
                return f"{name} = {'random' if category == 'function' else 'NULL'}"
        if record_of(parameter):
            return f"{'new' if self.makes and self._is_written(index) else 'handle'} {name}"
        return self._buffer(index) if index in self._lengths else f"{UNDECIDED} {name}"

    def _buffer(self, index: int) -> str:
        name, length, is_written = self.names[index], self._lengths[index], self._is_written(index)
        makes_a_record = self.makes and any(map(record_of, self.function.parameters))
        if _is_key(name) and length is None and (is_written or not self.makes):
            self.packed = self._fixed_size(index)
            return f"{'new' if is_written else 'handle'}(key) {name}"
        if is_written:
            why = next((why for named, why in _RELEASED.items() if named.fullmatch(name)), None)
            role = "out" if not self.is_keyed else f'release("{why}")' if why else UNDECIDED
        elif self.makes and (_is_key(name) or (makes_a_record and name in ("bytes", "in"))):
            role = 'secret chosen("the owner imports a key")'
        else:
            role = f'chosen("the scheme is secure for any `{name}`")' if self.is_keyed else "in"
        if length is not None:
            return f"{role} len({self.names[length]}, {LONGEST}) {name}"
        is_sized = self.function.parameters[index].type.count
        return f"{role} {name}" if is_sized else f"{role} {name}[{self._fixed_size(index)}]"


def _is_key(name: str) -> bool:
    return bool(_KEY.fullmatch(name) and not _PUBLIC_KEY.fullmatch(name))
