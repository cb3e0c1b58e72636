"""Fixes the values of `__LINE__`, `__COUNTER__`, `__FILE__`, `__func__` and their like.

Slicing moves lines and drops other uses, and the glue may rename a function, so a half's compiler
would give them other values than the analysis saw. A token with one value is replaced by it. One
in a macro that gives several becomes a macro itself, which is defined anew before each use, or
before each #include of its file. If even one invocation gives several, it gets copies of macros.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from partitioner.base.errors import InputError
from partitioner.base.source import Range
from partitioner.model.layout import Positional
from partitioner.model.program import Program
from partitioner.rewrite.edits import Replace
from partitioner.rewrite.macro_copies import MacroCopier
from partitioner.rewrite.outline import Outline


@dataclass(frozen=True, kw_only=True)
class Unfixable(Replace):
    """Stands where a value cannot be fixed. That is an error only if the text is emitted."""

    positional: Positional

    def error(self) -> InputError:
        use = self.positional
        fix = f"write a constant, such as {use.value}, in its place"
        if use.quotes:
            fix = "copy the variable into a new local just before this macro, and pass that"
        message = f"`{use.name}` would have another value in the generated code"
        return InputError(use.location, message, fix)


@dataclass(frozen=True, kw_only=True)
class IfReplaced(Replace):
    """Keeps the string that a macro makes of its argument, should one of `quoted` be replaced."""

    quoted: frozenset[Range]
    edit: Replace


def edits(program: Program, outlines: Mapping[str, Outline]) -> dict[str, list[Replace]]:
    """By file."""
    by_token: dict[tuple[Range | None, str], list[Positional]] = defaultdict(list)
    quotations: dict[Range, list[Positional]] = defaultdict(list)
    for unit in program.units:
        for each in unit.positionals:
            if not _is_in_resolved_conditional(each, outlines):
                by_token[each.token, each.name].append(each)
        for each in unit.quotations:
            if not each.token or each.token.file not in unit.split_h:
                quotations[each.expansion].append(each)
    fixes: list[Replace] = []
    left: dict[Range, list[Positional]] = defaultdict(list)
    for number, ((token, _), uses) in enumerate(by_token.items(), 1):
        fixes += _fix(token, uses, number, outlines, left)
    copier = MacroCopier(program, outlines)
    for where in dict.fromkeys([*left, *quotations]):
        fixes += _fix_by_copies(where, left[where], quotations[where], copier, program)
    found: dict[str, list[Replace]] = defaultdict(list)
    for edit in dict.fromkeys(fixes):
        found[edit.range.file].append(edit)
    return found


def needed(fixes: Iterable[Replace], others: Iterable[Replace]) -> list[Replace]:
    """The fixes for a text that has these other edits."""
    replaced = {edit.range for edit in others}
    return [
        fix.edit if isinstance(fix, IfReplaced) else fix
        for fix in fixes
        if not (isinstance(fix, IfReplaced) and fix.quoted.isdisjoint(replaced))
    ]


def _is_in_resolved_conditional(use: Positional, outlines: Mapping[str, Outline]) -> bool:
    chains = outlines[use.expansion.file].conditionals.resolved
    return any(line.start <= use.expansion.start < line.end for chain in chains for line in chain)


def _fix(
    token: Range | None,
    uses: list[Positional],
    number: int,
    outlines: Mapping[str, Outline],
    left: dict[Range, list[Positional]],
) -> list[Replace]:
    """Adds to `left`, by invocation, the uses that need copies of macros."""
    first = uses[0]
    if token and not first.is_called and all(use.value == first.value for use in uses):
        return [Replace(token, first.value)]
    by_place: dict[Range, list[Positional]] = defaultdict(list)
    for use in uses:
        by_place[use.expansion].append(use)
    name = f"SPLIT_{first.name.removeprefix('__builtin').strip('_')}_{number}"
    head = f"{name}()" if first.is_called else name
    fixes, hard = [], {}
    for count, (where, here) in enumerate(by_place.items(), 1):
        outline, values = outlines[where.file], {use.value for use in here}
        if token is None or outline.is_in_directive(where.start):
            hard[where] = here
        elif len(values) == 1:
            fixes.append(_define(where, head, here[0].value, outline))
        elif includes := _by_include(here, outlines):
            passed = f"{name}_{count}"
            fixes.append(_define(where, head, passed, outline))
            fixes += [_define(at, passed, value, outlines[at.file]) for at, value in includes]
        else:
            hard[where] = here
    # Names that are made unique stay so, whatever the numbers in them.
    if hard and all(use.only_in_names for use in uses):
        return []
    for where, here in hard.items():
        left[where] += here
        if token and not outlines[where.file].is_in_directive(where.start):
            word = f"{first.name}()" if first.is_called else first.name
            fixes.append(_define(where, head, word, outlines[where.file]))
    return [*fixes, Replace(token, name)] if token else fixes


def _define(where: Range, head: str, value: str, outline: Outline) -> Replace:
    name, indent = head.removesuffix("()"), outline.indent_at(where.start)
    return Replace(where, f"\n#undef {name}\n#define {head} {value}\n{indent}")


def _by_include(uses: list[Positional], outlines: Mapping[str, Outline]) -> list[tuple[Range, str]]:
    """For a file that is read several times: the #includes that decide the value, if any do."""
    file = uses[0].expansion.file
    if not all(use.includers and all(at.file != file for at in use.includers) for use in uses):
        return []
    for depth in range(max(len(use.includers) for use in uses)):
        values: dict[Range, str] = {}
        for use in uses:
            at = use.includers[min(depth, len(use.includers) - 1)]
            piece = outlines[at.file].directive_at(at.start)
            before = piece and Range(at.file, piece.start, piece.start)
            if not before or values.setdefault(before, use.value) != use.value:
                break
        else:
            return list(values.items())
    return []


def _fix_by_copies(
    where: Range,
    uses: list[Positional],
    quotations: list[Positional],
    copier: MacroCopier,
    program: Program,
) -> list[Replace]:
    """Replacing a token would change the string that `#x` makes of it, so that is fixed too."""
    fixes = copier.fix(where, [*uses, *quotations]) if uses else None
    if fixes is not None:
        return fixes
    if unfixed := [use for use in uses if not _may_stay(use, program)]:
        return [Unfixable(where, "", positional=unfixed[0])]
    quoted = frozenset(token for each in quotations for token in each.quotes)
    if not quoted:
        return []
    fixes = copier.fix(where, quotations) or [Unfixable(where, "", positional=quotations[0])]
    return [IfReplaced(fix.range, "", quoted=quoted, edit=fix) for fix in fixes]


def _may_stay(use: Positional, program: Program) -> bool:
    """`__func__` is right as it is in a function that is not copied.

    Only the host library renames a function, and only one that has the name of an export.
    """
    return use.name in ("__func__", "__FUNCTION__") and not any(
        each.body and not each.not_copyable and each.body.holds(use.expansion)
        for each in program.functions
    )
