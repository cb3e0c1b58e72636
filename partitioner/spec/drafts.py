"""Which functions the annotations and the spec offer, and under what names."""

from dataclasses import dataclass, field

from partitioner.base.diagnostics import Diagnostic, warning
from partitioner.base.source import Location
from partitioner.model.program import Function
from partitioner.spec import shapes, syntax
from partitioner.spec.loader import Spec
from partitioner.spec.names import Names, spoken, unknown
from partitioner.spec.syntax import Clause, Name

_CHOICES = ("offer", "also", "withdraw")


@dataclass
class Draft:
    function: Function
    name: str
    location: Location  # where it was made or named
    named: bool = False
    offered: bool = True
    statements: list[syntax.Entry] = field(default_factory=list)

    @property
    def options(self) -> list[Clause]:
        return [option for statement in self.statements for option in statement.options]

    @property
    def result(self) -> list[syntax.Word]:
        return [word for statement in self.statements for word in statement.result]


def read(spec: Spec, names: Names, warnings: list[Diagnostic]) -> list[Draft]:
    marked = [f for f in names.program.functions if shapes.find(f.annotations, "entry")]
    marked.sort(key=lambda function: (function.unit, function.location))
    drafts = [Draft(function, spoken(function), function.location) for function in marked]
    idle: list[tuple[Draft, Location]] = []
    for statement in spec.statements:
        if isinstance(statement, syntax.Entry):
            for draft in _refined_by(statement, drafts, names):
                draft.statements.append(statement)
                idle += [] if draft.offered else [(draft, statement.name.location)]
        elif isinstance(statement, Clause) and statement.keyword.text in _CHOICES:
            for draft in drafts:
                draft.offered &= statement.keyword.text != "offer"
            for name in statement.names:
                if not (found := _find(name, drafts, names)):
                    raise unknown("entry", name, [draft.name for draft in drafts])
                for draft in found:
                    draft.offered = statement.keyword.text != "withdraw"
    warnings += [
        warning(
            f"this has no effect, as `{draft.name}` is not offered",
            where,
            f"add it to `offer`, or write `also offer {draft.name};`",
        )
        for draft, where in idle
        if not draft.offered
    ]
    return drafts


def _find(name: Name, drafts: list[Draft], names: Names) -> list[Draft]:
    """The entry of that name, or else the entries of that function."""
    if name.file is None and (named := [d for d in drafts if d.named and d.name == name.text]):
        return named
    function = names.function(name, also=[draft.name for draft in drafts])
    return [draft for draft in drafts if draft.function is function]


def _refined_by(statement: syntax.Entry, drafts: list[Draft], names: Names) -> list[Draft]:
    found, alias = _find(statement.name, drafts, names), statement.alias
    if not found:
        found = [
            Draft(names.function(statement.name), statement.name.text, statement.name.location)
        ]
        drafts += found
    if alias is None:
        return found
    function = found[0].function
    same = [d for d in drafts if d.function is function and d.name == alias.text]
    draft = next(iter(same or [d for d in found if not d.named]), None)
    if draft is None:
        # The second offer of a function starts as the first now stands.
        draft = Draft(function, alias.text, alias.location, statements=[*found[0].statements])
        drafts.append(draft)
    draft.name, draft.named, draft.location = alias.text, True, alias.location
    return [draft]
