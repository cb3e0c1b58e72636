"""Which functions are offered as entries, under what names, and with what options."""

from partitioner.analyzer import frontend
from partitioner.base.diagnostics import warning
from partitioner.base.errors import InputError, UsageError
from partitioner.base.excerpt import place
from partitioner.model.interface import Entry
from partitioner.model.program import Function
from partitioner.spec import adapters, conventions, shapes
from partitioner.spec import drafts as offers
from partitioner.spec.drafts import Draft
from partitioner.spec.kinds import Kinds
from partitioner.spec.loader import Spec, one_of
from partitioner.spec.marks import ENTRY_PARAMETER_MACROS, SIDES, Marks, macro
from partitioner.spec.names import Names, spoken
from partitioner.spec.parameters import Signature
from partitioner.spec.policy import Callers
from partitioner.spec.roles import Said
from partitioner.spec.syntax import Clause, Expression, Text

MAX_PARAMETERS = 64
MAX_BATCH = 1024


def read(spec: Spec, names: Names, marks: Marks, kinds: Kinds, callers: Callers) -> list[Entry]:
    drafts = offers.read(spec, names, marks.warnings)
    _warn_of_idle_macros(drafts, names, marks)
    offered: dict[str, Draft] = {}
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


def _warn_of_idle_macros(drafts: list[Draft], names: Names, marks: Marks) -> None:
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


def _build(draft: Draft, names: Names, marks: Marks, kinds: Kinds, callers: Callers) -> Entry:
    function = draft.function
    _check_function(draft, marks)
    convention = conventions.read(draft, kinds.members)
    called, roles = adapters.called(convention, names, marks)
    signature = Signature(called, names, marks, kinds)
    entry = Entry(
        name=draft.name,
        function=called.id,
        location=function.location,
        parameters=signature.parameters(roles),
        result_is_status=convention.gains_status(names)
        or frontend.is_always_int(names.program, function.result, function.unit),
        callers=callers.default,
    )
    _read_result(entry, draft, signature)
    _check_failure_is_chosen(entry, draft)
    for option in draft.options:
        _apply(option, entry, function, names, callers)
    if entry.local:
        _check_local(entry, {option.keyword.text: option for option in draft.options})
    return entry


def _check_function(draft: Draft, marks: Marks) -> None:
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


def _read_result(entry: Entry, draft: Draft, signature: Signature) -> None:
    function = draft.function
    annotation = shapes.find(function.annotations, "release")
    release = Said(macro(annotation), annotation.location, annotation.text) if annotation else None
    export = False
    for word in draft.result:
        match word.name.text, word.arguments:
            case "status", _ if function.result.category not in shapes.INTEGERS:
                raise InputError(word.name.location, "only an integer can be a status")
            case ((("status" | "value") as meaning), _):
                entry.result_is_status = meaning == "status"
            case how, (Text(text=why),):
                release, export = Said(f"`{how}`", word.name.location, why), how == "export"
            case _:
                release, export = None, False
    entry.result = signature.result(release, export)


def _check_failure_is_chosen(entry: Entry, draft: Draft) -> None:
    """A result that looks like a status, but is a value by default, would not withhold a handle."""
    function, result = draft.function, draft.function.result
    returns = [each.constant for each in function.walk() if each.kind == "return"]
    never_varies = len(returns) == len(function.failures) == 1 and returns[0] is not None
    if (
        (result.category in ("bool", "enum") or result.name == "TEE_Result")
        and not (entry.result_is_status or never_varies)
        and any(each.flow == "new" and not each.on_failure for each in entry.parameters)
        and not any(word.name.text == "value" for word in draft.result)
    ):
        raise InputError(
            draft.statements[-1].name.location if draft.statements else function.location,
            f"`{draft.name}` makes a handle, and its `{result.spelling}` may say that it failed",
            f"choose in a spec: `entry {draft.name} -> status;` makes no handle on failure, "
            "and `-> value` always makes one",
        )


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
        case "trace_partly", (Text(text=why),):
            entry.trace_partly = why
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
