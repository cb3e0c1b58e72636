"""Fixes the values of `__LINE__`, `__COUNTER__`, `__FILE__`, `__func__` and their like.

Slicing moves lines and drops other uses, and the glue may rename a function, so a half's compiler
would give them other values than the analysis saw. A token with one value is replaced by it. One
in a macro that gives several becomes a macro itself, which is defined anew before each use.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from partitioner.base.errors import InputError
from partitioner.base.source import Range
from partitioner.model.layout import Positional
from partitioner.model.program import Program
from partitioner.rewrite.edits import Replace
from partitioner.rewrite.outline import Outline


@dataclass(frozen=True, kw_only=True)
class Unfixable(Replace):
    """Stands where a value cannot be fixed. That is an error only if the text is emitted."""

    positional: Positional

    def error(self) -> InputError:
        return InputError(
            self.positional.location,
            f"`{self.positional.name}` would have another value in the generated code",
            "write the value as a constant, or pass it to the macro as an argument",
        )


def edits(program: Program, outlines: Mapping[str, Outline]) -> dict[str, list[Replace]]:
    """By file."""
    by_token: dict[tuple[Range | None, str], list[Positional]] = defaultdict(list)
    for unit in program.units:
        for each in unit.positionals:
            if not _is_in_resolved_conditional(each, outlines):
                by_token[each.token, each.name].append(each)
    found: dict[str, list[Replace]] = defaultdict(list)
    for number, ((token, _), uses) in enumerate(by_token.items(), 1):
        for edit in dict.fromkeys(_fix(token, uses, number, outlines)):
            found[edit.range.file].append(edit)
    return found


def _is_in_resolved_conditional(use: Positional, outlines: Mapping[str, Outline]) -> bool:
    chains = outlines[use.expansion.file].conditionals.resolved
    return any(line.start <= use.expansion.start < line.end for chain in chains for line in chain)


def _fix(
    token: Range | None, uses: list[Positional], number: int, outlines: Mapping[str, Outline]
) -> Iterator[Replace]:
    first = uses[0]
    if token and not first.is_called and all(use.value == first.value for use in uses):
        yield Replace(token, first.value)
        return
    values: dict[Range, set[str]] = defaultdict(set)
    for use in uses:
        values[use.expansion].add(use.value)

    def can_fix(use: Positional) -> bool:
        where = use.expansion
        in_directive = outlines[where.file].is_in_directive(where.start)
        return token is not None and len(values[where]) == 1 and not in_directive

    # Names that are made unique stay so, whatever the numbers in them.
    is_harmless = all(use.only_in_names for use in uses)
    # Only the host library renames a function, and only one that has the name of an export.
    is_harmless |= first.name in ("__func__", "__FUNCTION__")
    if is_harmless and not all(map(can_fix, uses)):
        return
    name = f"SPLIT_{first.name.removeprefix('__builtin').strip('_')}_{number}"
    for use in uses:
        where = use.expansion
        if can_fix(use):
            indent = outlines[where.file].indent_at(where.start)
            head = f"{name}()" if use.is_called else name
            yield Replace(where, f"\n#undef {name}\n#define {head} {use.value}\n{indent}")
        else:
            yield Unfixable(where, "", positional=use)
    if token:
        yield Replace(token, name)
