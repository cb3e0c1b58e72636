"""Decides where data of format 1 may load. That format records neither names nor secrecy.

Its bytes count as secret unless the report of the release that stored them shows otherwise, or
the spec says `was_public`. Without such a report, a kind or a global of which the spec tells no
change is taken to be what it was, so that an unchanged service needs no word.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import msgspec
from msgspec import Struct

from partitioner.base.errors import InputError, UsageError
from partitioner.base.wording import shown, suggestion
from partitioner.glue import released
from partitioner.model import ranges, stored, wire
from partitioner.model.interface import Evolution, Kind, Release
from partitioner.model.ranges import ByteRange, Ranges

_REPORT = "report.json"


class _Labelled(Struct):
    name: str
    labels: list[tuple[int, int, str]]

    @property
    def secret(self) -> Ranges:
        return ranges.union((a, b) for a, b, words in self.labels if not words.startswith("public"))


class _Report(Struct):
    uuid: str
    version: int
    kinds: list[_Labelled]
    globals: list[_Labelled]


@dataclass(frozen=True)
class _Held:
    """An object's stored bytes end to end, or a global's, as a release's report describes them."""

    key: int | str  # a kind's tag, or a global's name
    size: int
    secret: Ranges


@dataclass(frozen=True)
class Past:
    held: list[_Held]
    is_whole: bool  # the spec names its releases, and each of format 1 has its report


def _end_to_end(wanted: Ranges, places: Sequence[ByteRange]) -> Ranges:
    starts = accumulate((end - start for start, end in places), initial=0)
    return ranges.union(
        (at + first - place[0], at + last - place[0])
        for place, at in zip(places, starts, strict=False)
        for first, last in ranges.common(wanted, (place,))
    )


def _held_by(service: released.Service, path: Path) -> Iterator[_Held]:
    report = released.decode(path, _Report, _REPORT)
    if (report.uuid, report.version) != (service.uuid, service.version):
        raise UsageError(f"{shown(path)} is not the report of the service.json beside it")
    kinds, variables = (
        {each.name: each.secret for each in items if each.labels}
        for items in (report.kinds, report.globals)
    )
    for kind in (kind for kind in service.kinds if kind.stored and kind.name in kinds):
        size = ranges.size(tuple(kind.stored))
        yield _Held(kind.tag, size, _end_to_end(kinds[kind.name], kind.stored))
    for each in (each for each in service.persistent if each.name in variables):
        yield _Held(each.name, each.size, variables[each.name])


def past(releases: list[Release]) -> Past:
    first = [
        (service, Path(release.path).with_name(_REPORT))
        for release in releases
        if (service := released.read(Path(release.path), release.location)).format == 1
    ]
    held = [each for service, path in first if path.is_file() for each in _held_by(service, path)]
    return Past(held, bool(releases) and all(path.is_file() for _, path in first))


def _public(
    schema: stored.Schema, places: Sequence[ByteRange], evolution: Evolution
) -> dict[str, Ranges]:
    """The bytes of a file that each field would make public, unless the spec vouches for it."""
    found = {
        field.name: _end_to_end(ranges.without(field.bytes, tuple(schema.secret)), places)
        for field in schema.fields
        if field.secrecy != "all"
        and not any(stored.is_within(field.name, each.name) for each in evolution.was_public)
    }
    return {name: own for name, own in found.items() if own}


def _exposed(public: dict[str, Ranges], secrets: Iterable[Ranges]) -> list[str]:
    secret = ranges.union(*secrets)
    return [name for name, own in public.items() if ranges.common(own, secret)]


def _admits(
    schema: stored.Schema, public: dict[str, Ranges], secrets: list[Ranges], *, is_unchanged: bool
) -> bool:
    """Notes in `schema` which fields are in the way, or are let through unchecked."""
    if is_unchanged and not secrets:
        schema.assumed += public
        return True
    exposed = _exposed(public, secrets) if secrets else list(public)
    schema.exposed += exposed
    return not exposed


def _secrets(held: list[_Held], key: int | str, size: int) -> list[Ranges]:
    """An integer that has widened may carry a secret sign into every byte."""
    return [
        each.secret if each.size == size or not each.secret else ((0, size),)
        for each in held
        if each.key == key and (each.size == size or (isinstance(key, str) and each.size < size))
    ]


def _note_padding(schema: stored.Schema, places: Iterable[ByteRange]) -> None:
    filled = ranges.union(*(field.bytes for field in schema.fields))
    schema.padding = list(ranges.without(ranges.union(places), filled))


def _check_names(form: stored.Format, evolution: Evolution) -> None:
    names = [field.name for schema in form.schemas for field in schema.fields]
    for each in evolution.was_public:
        if not any(stored.is_within(name, each.name) for name in names):
            hint = suggestion(each.name, names)
            raise InputError(each.location, f"nothing is loaded as `{each.name}`", hint)


def admit_objects(form: stored.Format, kind: Kind, tag: int, before: Past) -> None:
    """Gives `positions` to each schema that may read an object of format 1."""
    evolution = kind.evolution
    _check_names(form, evolution)
    has_changed = before.is_whole or kind.formerly or evolution.changes or evolution.migrations
    candidates = [(each.old, [(0, each.old.size)]) for each in form.migrations]
    # Format 1 is the oldest, so a migration of its size describes it better than today's type.
    if all(each.old.size != ranges.size(tuple(kind.stored)) for each in form.migrations):
        candidates.append((form.schema, kind.stored))
    for schema, places in candidates:
        secrets = _secrets(before.held, tag, ranges.size(tuple(places)))
        public = _public(schema, places, evolution)
        if _admits(schema, public, secrets, is_unchanged=not has_changed):
            schema.positions = places
            _note_padding(schema, places)


def _place(variable: stored.Variable) -> list[ByteRange]:
    return [(variable.offset, variable.offset + variable.size)]


def _declared_secret(form: stored.Format, name: str) -> Iterator[Ranges]:
    """What the old structs of migrations say of a global."""
    for old in (migration.old for migration in form.migrations):
        for member in (each for each in old.variables if each.name == name):
            whole = (field.bytes for field in old.fields if field.secrecy == "all")
            yield _end_to_end(ranges.union(old.secret, *whole), _place(member))


def admit_globals(form: stored.Format, evolution: Evolution, before: Past) -> None:
    """Takes from each schema's `variables` those into which format 1 may not be read."""
    _check_names(form, evolution)

    def admits(schema: stored.Schema, variable: stored.Variable) -> bool:
        name, public = variable.name, _public(schema, _place(variable), evolution)
        has_changed = (
            before.is_whole
            or schema is not form.schema
            or any(stored.is_within(change.old, name) for change in evolution.changes)
            or _exposed(public, _declared_secret(form, name))
        )
        secrets = _secrets(before.held, name, variable.size)
        return _admits(schema, public, secrets, is_unchanged=not has_changed)

    barred = {each.name for each in form.schema.variables if not admits(form.schema, each)}
    form.schema.variables = [each for each in form.schema.variables if each.name not in barred]
    for old in (migration.old for migration in form.migrations):
        # A global that it takes, and that cannot load too, would go back to its initial value.
        verdicts = [admits(old, each) and each.name not in barred for each in old.variables]
        old.variables = old.variables if all(verdicts) else []
    for schema in form.schemas:
        _note_padding(schema, (place for each in schema.variables for place in _place(each)))


def check_replaced(service_json: str, folder: Path) -> None:
    """Checks what was assumed against the output of format 1 that is about to be replaced."""
    old, report = folder / "service.json", folder / _REPORT
    if not (old.is_file() and report.is_file()):
        return
    now = msgspec.json.decode(service_json, type=wire.Wire)
    try:
        was = released.read(old, None)
        held = list(_held_by(was, report)) if (was.format, was.uuid) == (1, now.uuid) else []
    except UsageError:
        return  # A damaged folder shows nothing, and generating again must mend it.
    places = [(k.tag, k.format.schema, k.format.schema.positions) for k in now.kinds if k.format]
    state = now.state.schema if now.state else stored.Schema(size=0, fields=[])
    named = [(each.name, state, _place(each)) for each in state.variables]
    notes = [
        f"`{name}` would get bytes that were stored as a secret"
        for key, schema, own in [*places, *named]
        for name in _exposed(
            _public(schema, own, Evolution()), _secrets(held, key, ranges.size(tuple(own)))
        )
        if name in schema.assumed
    ]
    if notes:
        message = f"this would make secrets public that the service in {shown(folder)} stored"
        fix = (
            'keep them secret and in their old order, or say `was_public("why")`; '
            "or, if no device has its data, delete that folder"
        )
        raise UsageError(message, fix, None, notes)
