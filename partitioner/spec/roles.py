"""What the macros and the spec say about one parameter of an entry, before it is checked."""

from dataclasses import dataclass, field

from partitioner.base.errors import InputError
from partitioner.base.source import Location
from partitioner.base.wording import suggestion
from partitioner.model.program import Variable
from partitioner.spec import syntax
from partitioner.spec.marks import macro
from partitioner.spec.names import undecided
from partitioner.spec.syntax import UNDECIDED, Expression, Name, Range, Text

ROLES = ("in", "chosen", "out", "release", "export", "new", "handle")
_IN_PLACE = [{source, sink} for source in ("in", "chosen") for sink in ("release", "export")]

# Each word of the spec: how it is written, and the arguments that it may take.
_FORMS: dict[str, tuple[str, list[list[type]]]] = {
    **{w: (w, [[]]) for w in ("in", "out", "public", "consumed", "always", "capacity")},
    **{w: (f'{w}("why")', [[Text]]) for w in ("chosen", "release", "export")},
    **{w: (f"{w}` or `{w}(kind)", [[], [Expression]]) for w in ("new", "handle")},
    "len": ("len(length, max)", [[Expression, Expression]]),
    "secret": ("secret` or `secret(start .. end, ...)", [[]]),
}


@dataclass(frozen=True)
class Said:
    """One word about a parameter."""

    spelling: str  # quoted, as the user wrote it
    location: Location
    text: str | None = None  # a "why", or a length
    maximum: int | Expression = 0
    kind: Name | None = None
    ranges: tuple[Range, ...] = ()


@dataclass
class Role:
    variable: Variable
    location: Location  # where it was last described
    words: dict[str, Said] = field(default_factory=dict)
    count: Expression | None = None
    cleared: bool = False  # the spec's `public` cancelled its secrecy

    @classmethod
    def from_macros(cls, variable: Variable) -> "Role":
        role = cls(variable, variable.location)
        for annotation in variable.annotations:
            said = Said(
                macro(annotation), annotation.location, annotation.text, annotation.number or 0
            )
            earlier = role.words.setdefault(annotation.name, said)
            differs = (earlier.text, earlier.maximum) != (said.text, said.maximum)
            if annotation.name == "len" and differs:
                raise InputError(
                    said.location,
                    f"`{variable.name}` has two different lengths",
                    "make its declarations agree",
                )
        return role

    def override(self, parameter: syntax.Parameter) -> None:
        self.location = parameter.name.location
        words: dict[str, Said] = {}
        for word in parameter.words:
            if word.name.text in words:
                raise InputError(word.name.location, f"`{word.name.text}` is given twice")
            words[word.name.text] = _said(word, parameter.name)
        if parameter.count and "len" in words:
            raise InputError(
                parameter.count.location, "the size is given twice", "keep `len` or `[...]`"
            )
        if "public" in words and "secret" in words:
            raise self._contradiction(words["secret"], words["public"])

        replaced: set[str] = set()
        if words.keys() & ROLES:
            replaced |= set(ROLES) if "handle" in words else {*ROLES, "consumed"}
            replaced |= set() if words.keys() & {"new", "handle"} else {"public"}
            # A handle keeps its kind unless the spec names another.
            for word_name in words.keys() & {"new", "handle"}:
                old = self.words.get("new") or self.words.get("handle")
                if old and not words[word_name].kind:
                    said = words[word_name]
                    words[word_name] = Said(said.spelling, said.location, kind=old.kind)
        if words.pop("public", None):
            replaced.add("secret")
            self.cleared = True
        if parameter.count or "len" in words:
            replaced.add("len")
            self.count = parameter.count
        self.words = {w: said for w, said in self.words.items() if w not in replaced} | words

    def name_kind(self, name: str) -> None:
        for word in self.words.keys() & {"new", "handle"}:
            said = self.words[word]
            self.words[word] = Said(said.spelling, said.location, kind=Name(name, said.location))

    def check(self) -> None:
        roles = [word for word in ROLES if word in self.words]
        for index, first in enumerate(roles):
            for second in roles[index + 1 :]:
                if {first, second} not in _IN_PLACE:
                    raise self._contradiction(self.words[first], self.words[second])
        for first, second in (("secret", "out"), ("len", "new"), ("len", "handle")):
            if first in self.words and second in self.words:
                raise self._contradiction(self.words[first], self.words[second])
        for word, needs, what in (
            ("consumed", {"handle"}, "a `handle`"),
            ("always", {"out", "release", "export", "new", "capacity"}, "an output"),
            ("public", {"new", "handle"}, "the type of a handle"),
        ):
            if word in self.words and needs.isdisjoint(self.words):
                said = self.words[word]
                raise InputError(said.location, f"{said.spelling} applies only to {what}")

    def _contradiction(self, first: Said, second: Said) -> InputError:
        in_place = {"`SPLIT_OUT`", "`out`"} & {first.spelling, second.spelling} and (
            self.words.keys() & {"in", "chosen"}
        )
        return InputError(
            second.location,
            f"`{self.variable.name}` cannot be both {first.spelling} and {second.spelling}",
            "an in-place buffer is `SPLIT_CHOSEN` with `SPLIT_RELEASE`" if in_place else "keep one",
        )


def _said(word: syntax.Word, parameter: Name) -> Said:
    name, arguments = word.name, word.arguments
    if name.text == UNDECIDED:
        raise undecided(name.location, f"the role of `{parameter.text}`")
    if name.text not in _FORMS:
        raise InputError(
            name.location, f"unknown word `{name.text}`", suggestion(name.text, _FORMS)
        )
    form, signatures = _FORMS[name.text]
    ranges = tuple(a for a in arguments if isinstance(a, Range) and name.text == "secret")
    if [type(argument) for argument in arguments if argument not in ranges] not in signatures:
        raise InputError(name.location, f"expected `{form}`")
    spelling = f"`{name.text}`"
    match arguments:
        case (Text(text=why),):
            return Said(spelling, name.location, why)
        case (Expression() as kind,):
            return Said(spelling, name.location, kind=Name(kind.text, kind.location))
        case (Expression() as length, Expression() as maximum):
            return Said(spelling, length.location, length.text, maximum)
    return Said(spelling, name.location, ranges=ranges)
