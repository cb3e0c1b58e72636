"""Which functions are offered as entries, under what names, and with what options."""

from dataclasses import dataclass, field

from partitioner.analyzer import frontend
from partitioner.base.diagnostics import warning
from partitioner.base.errors import InputError, UsageError
from partitioner.base.excerpt import place
from partitioner.base.source import Location
from partitioner.model.interface import Entry
from partitioner.model.program import Function
from partitioner.spec import shapes, syntax
from partitioner.spec.kinds import Kinds
from partitioner.spec.loader import Spec, one_of
from partitioner.spec.marks import ENTRY_PARAMETER_MACROS, SIDES, Marks, macro
from partitioner.spec.names import Names, parameter_index, spoken, unknown
from partitioner.spec.parameters import Signature
from partitioner.spec.policy import Callers
from partitioner.spec.roles import Role, Said
from partitioner.spec.syntax import Clause, Expression, Name, Text

MAX_PARAMETERS = 64
MAX_BATCH = 1024


@dataclass
class _Draft:
    function: Function
    name: str
    location: Location  # where it was made or named
    named: bool = False
    offered: bool = True
    statements: list[syntax.Entry] = field(default_factory=list)


def read(spec: Spec, names: Names, marks: Marks, kinds: Kinds, callers: Callers) -> list[Entry]:
    drafts = _drafts(spec, names, marks)
    _warn_of_idle_macros(drafts, names, marks)
    offered: dict[str, _Draft] = {}
    for draft in drafts:
        if draft.offered and (other := offered.setdefault(draft.name, draft)) is not draft:
            raise InputError(
                draft.location,
                f"`{draft.name}` is already the name of the entry at {place(other.location)}",
                "rename one, with `entry FUNCTION as NAME;` in a spec",
            )
    if not offered:
        raise UsageError(
            f"`{spec.name}` has no entries",
            "mark each function that the host may call "
            "with `SPLIT_ENTRY`, or name it in a spec; `partitioner init` writes one",
        )
    return [_build(draft, names, marks, kinds, callers) for draft in offered.values()]


def _drafts(spec: Spec, names: Names, marks: Marks) -> list[_Draft]:
    marked = [f for f in names.program.functions if shapes.find(f.annotations, "entry")]
    marked.sort(key=lambda function: (function.unit, function.location))
    drafts = [_Draft(function, spoken(function), function.location) for function in marked]
    idle: list[tuple[_Draft, Location]] = []
    for statement in spec.statements:
        if isinstance(statement, syntax.Entry):
            for draft in _refined_by(statement, drafts, names):
                draft.statements.append(statement)
                idle += [] if draft.offered else [(draft, statement.name.location)]
        elif isinstance(statement, Clause) and statement.keyword.text in ("offer", "withdraw"):
            offer = statement.keyword.text == "offer"
            for draft in drafts:
                draft.offered &= not offer
            for name in statement.names:
                if not (found := _find(name, drafts, names)):
                    raise unknown("entry", name, [draft.name for draft in drafts])
                for draft in found:
                    draft.offered = offer
    marks.warnings += [
        warning(f"this has no effect, as `{draft.name}` is not offered", where, "add it to `offer`")
        for draft, where in idle
        if not draft.offered
    ]
    return drafts


def _find(name: Name, drafts: list[_Draft], names: Names) -> list[_Draft]:
    """The entry of that name, or else the entries of that function."""
    if name.file is None and (named := [d for d in drafts if d.named and d.name == name.text]):
        return named
    function = names.function(name, also=[draft.name for draft in drafts])
    return [draft for draft in drafts if draft.function is function]


def _refined_by(statement: syntax.Entry, drafts: list[_Draft], names: Names) -> list[_Draft]:
    found, alias = _find(statement.name, drafts, names), statement.alias
    if not found:
        found = [
            _Draft(names.function(statement.name), statement.name.text, statement.name.location)
        ]
        drafts += found
    if alias is None:
        return found
    function = found[0].function
    same = [d for d in drafts if d.function is function and d.name == alias.text]
    draft = next(iter(same or [d for d in found if not d.named]), None)
    if draft is None:
        # The second offer of a function starts as the first now stands.
        draft = _Draft(function, alias.text, alias.location, statements=[*found[0].statements])
        drafts.append(draft)
    draft.name, draft.named, draft.location = alias.text, True, alias.location
    return [draft]


def _warn_of_idle_macros(drafts: list[_Draft], names: Names, marks: Marks) -> None:
    """Unless a spec picks the entries, these most often mean a forgotten SPLIT_ENTRY."""
    entries = {draft.function.id for draft in drafts}
    idle = {
        spoken(function): annotation
        for function in names.program.functions
        for annotations in (*(p.annotations for p in function.parameters), function.annotations)
        for annotation in annotations
        if annotation.name in ENTRY_PARAMETER_MACROS and function.id not in entries
    }
    if idle and not any(draft.statements for draft in drafts):
        name, annotation = next(iter(idle.items()))
        others = f" (nor are {len(idle) - 1} more with such macros)" * (len(idle) > 2)
        message = f"{macro(annotation)} has no effect, as `{name}` is not an entry{others}"
        fix = "if the host may call it, add `SPLIT_ENTRY` or name it in a spec"
        marks.warnings.append(warning(message, annotation.location, fix))


def _build(draft: _Draft, names: Names, marks: Marks, kinds: Kinds, callers: Callers) -> Entry:
    function = draft.function
    _check_function(draft, marks)
    roles = [Role.from_macros(parameter) for parameter in function.parameters]
    for statement in draft.statements:
        seen = set()
        for parameter in statement.parameters:
            if (index := parameter_index(function, parameter.name)) in seen:
                raise InputError(
                    parameter.name.location, f"`{parameter.name.text}` is listed twice"
                )
            seen.add(index)
            roles[index].override(parameter)

    signature = Signature(function, names, marks, kinds)
    entry = Entry(
        name=draft.name,
        function=function.id,
        location=function.location,
        parameters=signature.parameters(roles),
        result_is_status=frontend.is_always_int(names.program, function.result, function.unit),
        callers=callers.default,
    )
    _read_result(entry, draft, signature)
    options = [option for statement in draft.statements for option in statement.options]
    for option in options:
        _apply(option, entry, function, names, callers)
    if entry.local:
        _check_local(entry, {option.keyword.text: option for option in options})
    return entry


def _check_function(draft: _Draft, marks: Marks) -> None:
    function, name = draft.function, spoken(draft.function)
    where = draft.statements[0].name.location if draft.statements else function.location
    if not function.defined:
        raise InputError(
            where,
            f"the entry `{name}` is declared, but no source defines it",
            "analyse the whole folder, or add its file to the spec's `sources`",
        )
    if function.variadic:
        raise InputError(
            where,
            f"the entry `{name}` takes a variable number of arguments",
            "offer a function with fixed parameters",
        )
    if len(function.parameters) > MAX_PARAMETERS:
        raise InputError(where, f"the entry `{name}` has over {MAX_PARAMETERS} parameters")
    if function.id in marks.random:
        raise InputError(where, f"`{name}` is the entropy source, so it cannot be an entry")


def _read_result(entry: Entry, draft: _Draft, signature: Signature) -> None:
    function = draft.function
    annotation = shapes.find(function.annotations, "release")
    release = Said(macro(annotation), annotation.location, annotation.text) if annotation else None
    export = False
    for word in (word for statement in draft.statements for word in statement.result):
        match word.name.text, word.arguments:
            case "status", _ if function.result.category not in ("integer", "enum"):
                raise InputError(word.name.location, "only an integer can be a status")
            case ((("status" | "value") as meaning), _):
                entry.result_is_status = meaning == "status"
            case how, (Text(text=why),):
                release, export = Said(f"`{how}`", word.name.location, why), how == "export"
            case _:
                release, export = None, False
    entry.result = signature.result(release, export)


def _apply(
    option: Clause, entry: Entry, function: Function, names: Names, callers: Callers
) -> None:
    match option.keyword.text, option.items:
        case "local", _:
            entry.local = True
        case "batch", (Expression() as most,):
            entry.batch = names.constant(most, function.unit, 0, MAX_BATCH)
        case "callers", _:
            entry.callers = callers.resolve(option)
        case "trace_once", (Text(text=why),):
            entry.trace_once = why
        case "pin", _:
            side = one_of(option.modifiers[0], SIDES)
            entry.pins |= {names.function(name).id: side for name in option.names}


def _check_local(entry: Entry, options: dict[str, Clause]) -> None:
    where = options["local"].keyword.location
    for parameter in entry.parameters:
        if parameter.kind:
            plain = 'release("why")' if parameter.flow == "new" else 'chosen("why")'
            raise InputError(
                where,
                f"`{entry.name}` is local, so `{parameter.name}` cannot be a handle",
                f"make it a plain buffer: `entry {entry.name}({plain} {parameter.name});`",
            )
    if "callers" in options and entry.callers:
        raise InputError(
            where,
            f"`{entry.name}` is local, so the TA cannot check who calls it",
            "add `callers anyone;`",
        )
    if "ta" in entry.pins.values():
        raise InputError(where, f"`{entry.name}` is local, so it can pin nothing to the TA")
    entry.callers, entry.batch = [], 0  # there is no world switch to guard or to save
