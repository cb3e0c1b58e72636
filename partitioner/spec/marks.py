"""What is said about functions and objects, as opposed to entries: macros first, then the spec."""

from dataclasses import dataclass, field

from partitioner.base.diagnostics import Diagnostic, warning
from partitioner.base.errors import InputError
from partitioner.base.source import Location
from partitioner.model.interface import BoundsWaiver, SecretObject, Side
from partitioner.model.program import Annotation, Field, Function, Program, Stretch, Variable
from partitioner.spec import entropy, shapes, waivers
from partitioner.spec.loader import Spec, one_of
from partitioner.spec.names import Names, spoken, unknown
from partitioner.spec.syntax import Clause, Expression, Name

SIDES: tuple[Side, ...] = ("ta", "host")
ENTRY_PARAMETER_MACROS = {"in", "chosen", "out", "release", "new", "handle", "len"}
NO_REASON = "(no reason given)"

_WAIVERS = ("timing_ok", "bounds_ok")


@dataclass
class Marks:
    random: dict[str, entropy.Claim] = field(default_factory=dict)
    pins: dict[str, Side] = field(default_factory=dict)
    timing_ok: dict[str, str] = field(default_factory=dict)
    bounds_ok: dict[Location, BoundsWaiver] = field(default_factory=dict)
    secrets: set[SecretObject] = field(default_factory=set)
    warnings: list[Diagnostic] = field(default_factory=list)

    def reason(self, text: str | None, location: Location) -> str:
        """A "why", which is never empty."""
        if text and text.strip():
            return text
        fix = "say why it is safe: the report lists each reason for review"
        self.warnings.append(warning("this reason is empty", location, fix))
        return NO_REASON


def macro(annotation: Annotation) -> str:
    return f"`SPLIT_{annotation.name.upper()}`"


def read(spec: Spec, names: Names) -> Marks:
    marks = Marks()
    _read_objects(names.program, marks)
    for function in names.program.functions:
        _read_function(function, marks)
    for clause in spec.clauses("random", "pin", *_WAIVERS, "secret", "ignore"):
        for name in clause.names:
            _apply(clause, name, names, marks)
    return marks


def _read_objects(program: Program, marks: Marks) -> None:
    marks.secrets |= {
        SecretObject(holder.name, holder.location)
        for holder in program.objects()
        if shapes.find(holder.annotations, "secret")
    }


def _read_function(function: Function, marks: Marks) -> None:
    for each in function.waivers:
        marks.bounds_ok[each.location] = BoundsWaiver(
            function=function.id,
            location=each.location,
            why=marks.reason(each.why, each.location),
            stretches=[Stretch(each.begin, each.end)],
        )
    for annotation in function.annotations:
        if annotation.name == "random":
            marks.random[function.id] = entropy.Claim(annotation.location)
        elif annotation.name == "timing_ok":
            marks.timing_ok[function.id] = marks.reason(annotation.text, annotation.location)
        for side in SIDES:
            if annotation.name == side and marks.pins.setdefault(function.id, side) != side:
                raise InputError(
                    annotation.location,
                    f"`{spoken(function)}` is pinned to both sides",
                    "keep one of `SPLIT_HOST` and `SPLIT_TA`; with neither, it goes where needed",
                )


def _apply(clause: Clause, name: Name, names: Names, marks: Marks) -> None:
    match clause.keyword.text:
        case "random":
            result = next((each for each in clause.modifiers if isinstance(each, Expression)), None)
            marks.random[names.function(name).id] = entropy.Claim(name.location, result)
        case "pin":
            marks.pins[names.function(name).id] = one_of(clause.modifiers[0], SIDES)
        case "timing_ok":
            why = clause.modifiers[0]
            marks.timing_ok[names.function(name).id] = marks.reason(why.text, why.location)
        case "bounds_ok":
            why, *accesses = clause.modifiers
            reason, function = marks.reason(why.text, why.location), names.function(name)
            for access in accesses:
                marks.bounds_ok[access.location] = waivers.of_access(function, access, reason)
        case "secret":
            marks.secrets.update(_objects(name, names))
        case _:
            what = one_of(clause.modifiers[0], ("pin", "random", "secret", *_WAIVERS))
            if not _cancel(what, name, names, marks):
                raise InputError(name.location, f"`{name.text}` has no `{what}` to ignore")


def _cancel(what: str, name: Name, names: Names, marks: Marks) -> bool:
    if what == "secret":
        objects = _objects(name, names) & marks.secrets
        marks.secrets -= objects
        return bool(objects)
    function = names.function(name).id
    if what == "pin":
        return marks.pins.pop(function, None) is not None
    if what == "bounds_ok":
        own = [place for place, each in marks.bounds_ok.items() if each.function == function]
        return bool([marks.bounds_ok.pop(place) for place in own])
    return (marks.random if what == "random" else marks.timing_ok).pop(function, None) is not None


def _objects(name: Name, names: Names) -> set[SecretObject]:
    """A global, `type.field`, or every variable that is `function.name`."""
    owner, _, rest = name.text.partition(".")
    found: list[Variable | Field]
    if not rest:
        found = [names.variable(name)]
    elif named := names.find_type(owner):
        found = [shapes.member(named.type, Name(rest, name.location))[0]]
    else:
        try:
            function = names.function(Name(owner, name.location, name.file))
        except InputError as error:
            if not error.diagnostic.message.startswith("there is no"):
                raise
            known = names.type_names() + [spoken(f) for f in names.program.functions]
            raise unknown("type or function", Name(owner, name.location), known) from None
        scope = function.variables + [g for g in names.program.globals if g.function == function.id]
        found = [variable for variable in scope if variable.name == rest]
        if not found:
            raise unknown("variable", Name(rest, name.location), [v.name for v in scope])
    return {SecretObject(variable.name, variable.location) for variable in found}
