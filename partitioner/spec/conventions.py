"""How a library's function is called, where that is not how an entry is."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from partitioner.base.errors import InputError
from partitioner.model.program import Function
from partitioner.spec import shapes, syntax
from partitioner.spec.drafts import Draft
from partitioner.spec.names import Names, parameter_index, spoken, unknown
from partitioner.spec.roles import Role
from partitioner.spec.syntax import Expression, Name

Members = Mapping[str, Mapping[str, str]]  # by a kind that has them: the type of each, by name

STEPS = ("before", "after", "cleanup")
_OF_MEMBERS = {"out", "release", "export"}


@dataclass
class Convention:
    draft: Draft
    roles: list[Role]  # one for each parameter of the function
    fixed: dict[int, syntax.Fixed] = field(default_factory=dict)
    # The parameters that are one member of their handle: its kind, and the member.
    parts: dict[int, tuple[str, str]] = field(default_factory=dict)
    outputs: dict[str, syntax.Parameter] = field(default_factory=dict)  # members, by their paths
    extras: dict[str, syntax.Parameter] = field(default_factory=dict)  # bytes for the other calls
    success: str | None = None  # the result that is no failure, as C, if it is not zero
    steps: dict[str, list[Expression]] = field(default_factory=dict)

    @property
    def function(self) -> Function:
        return self.draft.function

    @property
    def kept(self) -> dict[int, Role]:
        return {index: role for index, role in enumerate(self.roles) if index not in self.fixed}

    @property
    def is_plain(self) -> bool:
        """Whether the glue can call the function as it is."""
        special = [self.fixed, self.parts, self.outputs, self.extras, *self.steps.values()]
        return not (any(special) or self.success or any("capacity" in r.words for r in self.roles))

    def gains_status(self, names: Names) -> bool:
        """Whether a function with no result is called beside others that can fail."""
        calls = (each for when in ("before", "after") for each in self.steps[when])
        return self.function.result.category == "void" and any(status_of(c, names) for c in calls)


def status_of(step: Expression, names: Names) -> str | None:
    """C that makes the call and is zero if that succeeds. None if the call cannot fail."""
    name, bracket, _ = step.text.partition("(")
    called = names.find_function(Name(name.strip(), step.location)) if bracket else None
    if not name or (called and called.result.category not in shapes.INTEGERS):
        return None
    return f"{step.text} - 1" if called and called.result.category == "bool" else step.text


def may_differ(statement: syntax.Entry) -> bool:
    """Whether its entry may need an adapter, by the words alone."""
    return (
        any(word.name.text == "status" for word in statement.result)
        or any(option.keyword.text in STEPS for option in statement.options)
        or any(
            isinstance(each, syntax.Fixed)
            or "." in each.name.text
            or any(word.name.text in ("capacity", "extra") for word in each.words)
            for each in statement.parameters
        )
    )


def read(draft: Draft, members: Members) -> Convention:
    function = draft.function
    found = Convention(draft, [Role.from_macros(each) for each in function.parameters])
    for statement in draft.statements:
        seen = set()
        for parameter in statement.parameters:
            if (name := parameter.name).text in seen:
                raise InputError(name.location, f"`{name.text}` is listed twice")
            seen.add(name.text)
            if isinstance(parameter, syntax.Fixed):
                found.fixed[parameter_index(function, name)] = parameter
            elif any(word.name.text == "extra" for word in parameter.words):
                found.extras[name.text] = _extra(parameter)
            elif "." in name.text:
                found.outputs[name.text] = parameter
            else:
                found.fixed.pop(index := parameter_index(function, name), None)
                found.roles[index].override(parameter)
    for index, role in found.kept.items():
        said = role.words.get("new") or role.words.get("handle")
        if said and said.kind and "." in said.kind.text:
            found.parts[index] = _part(said.kind, members)
    for output in found.outputs.values():
        _check_output(output, found)
    found.success = _success(draft)
    found.steps = {when: [] for when in STEPS}
    for option in (each for each in draft.options if each.keyword.text in STEPS):
        found.steps[option.keyword.text] += [e for e in option.items if isinstance(e, Expression)]
    return found


def _part(name: Name, members: Members) -> tuple[str, str]:
    kind, _, member = (each.strip() for each in name.text.partition("."))
    if kind not in members:
        fix = "list them in its `kind`, as in `member aes_key cipher;`"
        raise InputError(name.location, f"`{kind}` is not a kind that has members", fix)
    if member not in members[kind]:
        raise unknown("member", Name(member, name.location), members[kind])
    return kind, member


def _extra(parameter: syntax.Parameter) -> syntax.Parameter:
    if not parameter.count or "." in parameter.name.text:
        raise InputError(
            parameter.name.location,
            "an `extra` parameter is a fixed number of bytes",
            'write it as `extra chosen("why") nonce[12]`',
        )
    return replace(parameter, words=tuple(w for w in parameter.words if w.name.text != "extra"))


def _check_output(output: syntax.Parameter, found: Convention) -> None:
    name = output.name
    owner = Name(name.text.partition(".")[0], name.location)
    role = found.kept.get(parameter_index(found.function, owner))
    if not role or role.words.keys().isdisjoint(["new", "handle"]):
        raise InputError(
            name.location, f"`{owner.text}` is not a handle, so it crosses whole or not at all"
        )
    if output.count or [w.name.text in _OF_MEMBERS for w in output.words] != [True]:
        raise InputError(
            name.location,
            "a member of a handle can only be an output, of its own size",
            f'write `out {name.text}` or `release("why") {name.text}`',
        )


def _success(draft: Draft) -> str | None:
    chosen = [word for word in draft.result if word.name.text in ("status", "value")][-1:]
    if not chosen or chosen[0].name.text == "value":
        return None
    if draft.function.result.category not in shapes.INTEGERS:
        message = f"only an integer can be a status, and `{spoken(draft.function)}` gives none"
        raise InputError(chosen[0].name.location, message)
    given = [each.text for each in chosen[0].arguments if isinstance(each, Expression)]
    return given[0] if given else "1" if draft.function.result.category == "bool" else None
