"""Chooses the back end of a spec that fits the TA's target."""

from collections.abc import Iterator, Sequence

from partitioner.base.errors import InputError, UsageError
from partitioner.base.wording import listed, suggestion
from partitioner.model.features import FEATURES
from partitioner.model.target import AARCH64, DEPLOYED, Target
from partitioner.spec.syntax import Backend, Clause, Statement

_REQUIREMENTS = (*DEPLOYED, "neon", *FEATURES)


def choose(
    service: str, statements: Sequence[Statement], target: Target, override: str | None
) -> str | None:
    """The one that is named, or else the first that fits, if possible with no optional feature."""
    unmet: dict[str, list[str]] = {}
    for backend in (each for each in statements if isinstance(each, Backend)):
        unmet.setdefault(backend.name.text, []).extend(_unmet(backend, target))
    names = list(unmet)
    fitting = [name for name in names if not unmet[name]]
    plain = [name for name in fitting if not features(statements, name)]
    chosen = next(iter(plain or fitting or names), None)
    for word in (clause.tokens[0] for clause in _clauses(statements, "use")):
        if word.text not in names:
            raise InputError(
                word.location, f"there is no back end `{word.text}`", suggestion(word.text, names)
            )
        chosen = word.text
    if override is not None:
        if override not in names:
            hint = suggestion(override, names) or "it declares none"
            raise UsageError(f"`{service}` has no back end `{override}`: {hint}")
        chosen = override
    if chosen and unmet[chosen]:
        raise UsageError(
            f"the back end `{chosen}` requires {listed(unmet[chosen])}, and the TA is for "
            f"{target.name}{'' if target.neon else ' without NEON'}",
            f"--backend can choose {listed(fitting)}" if fitting else "no other back end fits",
        )
    return chosen


def opened(statements: Sequence[Statement], chosen: str | None) -> list[Statement]:
    """With the chosen back end's statements in its place, and no others'."""
    kept: list[Statement] = []
    for statement in statements:
        if not isinstance(statement, Backend):
            kept.append(statement)
        elif statement.name.text == chosen:
            requirements = list(_clauses(statement.statements, "requires"))
            kept += [each for each in statement.statements if each not in requirements]
    return kept


def features(statements: Sequence[Statement], chosen: str | None) -> list[str]:
    """What the chosen back end requires that only the processor can tell, when it runs."""
    words = {
        word.text
        for backend in statements
        if isinstance(backend, Backend) and backend.name.text == chosen
        for clause in _clauses(backend.statements, "requires")
        for word in clause.tokens
    }
    return [name for name in FEATURES if name in words]


def _clauses(statements: Sequence[Statement], keyword: str) -> Iterator[Clause]:
    return (s for s in statements if isinstance(s, Clause) and s.keyword.text == keyword)


def _unmet(backend: Backend, target: Target) -> Iterator[str]:
    for clause in _clauses(backend.statements, "requires"):
        for word in clause.tokens:
            if word.text not in _REQUIREMENTS:
                hint = suggestion(word.text, _REQUIREMENTS)
                raise InputError(word.location, f"unknown word `{word.text}`", hint)
            if not _may_have(target, word.text):
                yield word.text


def _may_have(target: Target, word: str) -> bool:
    if word in FEATURES:
        return target.name == AARCH64.name and (target.neon or not FEATURES[word].is_of_neon)
    return target.neon if word == "neon" else word == target.name
