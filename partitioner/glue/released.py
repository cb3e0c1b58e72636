"""Refuses a change that would break the libraries of a released version, or strand its data.

The rules for data are those of runtime/ta/split_fields.c and split_format1.c.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from partitioner.base.errors import UsageError
from partitioner.base.source import Location
from partitioner.base.wording import shown
from partitioner.model import ranges, stored, wire
from partitioner.model.interface import Release
from partitioner.model.ranges import ByteRange
from partitioner.model.stored import Format

_T = TypeVar("_T")

_MOVED = "has changed, and format 1 is read by position"
_EXPOSED = (
    "is public, and no report.json of that release shows that its bytes were: "
    'mark it secret, or say `was_public("why")`'
)


# Only what is compared, so that the service.json of any release can be read.
class _Command(Struct):
    id: int


class _Operation(Struct):
    name: str
    function: str
    commands: list[_Command]
    batch: int = 0
    signature: int = 0


class _Kind(Struct):
    name: str
    tag: int
    stored: list[ByteRange]
    format: Format | None = None


class _Global(Struct):
    name: str
    size: int


class Service(Struct):
    format: int
    uuid: str
    version: int
    operations: list[_Operation]
    kinds: list[_Kind]
    persistent: list[_Global]
    storage: str
    soname: int = 0
    state: stored.Format | None = None


def decode(path: Path, shape: type[_T], name: str, named_at: Location | None = None) -> _T:
    try:
        return msgspec.json.decode(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), type=shape)
    except OSError as error:
        raise UsageError(f"cannot read {shown(path)}: {error.strerror}", "", named_at) from None
    except msgspec.DecodeError as error:
        raise UsageError(f"{shown(path)} is no {name}: {error}", "", named_at) from None


def read(path: Path, named_at: Location | None) -> Service:
    service = decode(path, Service, "service.json", named_at)
    if service.format > wire.FORMAT:
        raise UsageError(f"a later partitioner made {shown(path)}", "", named_at)
    return service


def _secret_bits(schema: stored.Schema, field: stored.Field) -> list[set[int]]:
    """Of each element."""
    every = set(range(field.bits))
    if field.secrecy != "some":
        return [every if field.secrecy == "all" else set()] * field.count
    secret = {byte for start, end in schema.secret for byte in range(start, end)}
    return [
        {bit for bit in every if at + (field.shift + bit) // 8 in secret} for at in field.offsets()
    ]


def _misfit(
    was: stored.Field, before: stored.Schema, field: stored.Field, after: stored.Schema
) -> str | None:
    if was.shape != field.shape:
        return "has another type or shape" if was.count else "has another value"
    if was.count > field.count:
        return "has fewer elements"
    if was.count < field.count and field.secrecy != "none":
        return "is a secret that has grown"
    if (was.type, field.type) == ("unsigned", "signed"):
        holds = was.bits < field.bits
    else:
        holds = was.type == field.type and was.bits <= field.bits
    if not holds:
        return "cannot hold every value that it could"
    if was.secrecy == "none" or field.secrecy == "all":
        return None
    for old, new in zip(_secret_bits(before, was), _secret_bits(after, field), strict=False):
        extends = was.type == "signed" and was.bits - 1 in old
        if not old.union(range(was.bits, field.bits) if extends else ()) <= new:
            return "was stored as a secret, and would be public"
    return None


def _limits(form: stored.Format) -> dict[str, stored.Limit]:
    """By field. One that is stored as bytes may hold several integers, and is left out."""
    limited = ((form.schema.fields[form.field_of(limit)], limit) for limit in form.limits)
    return {field.name: limit for field, limit in limited if "@" not in field.name}


def _beyond(was: stored.Limit | None, now: stored.Limit | None) -> str | None:
    """A release records the range of a field only if its own proofs needed that."""
    if not was or not now or (now.least <= was.least and was.most <= now.most):
        return None
    return f"may be {was.least} to {was.most}, and now loads only if {now.least} to {now.most}"


def _problems(
    earlier: stored.Format, now: stored.Format, old: stored.Schema | None = None
) -> Iterator[str]:
    """Why data of `earlier` would be refused, if `old` is what a migration takes."""
    before, fields = earlier.schema, now.schema.fields
    stored_within, loaded_within = _limits(earlier), _limits(now)
    known = {name: fields[i] for name, i in now.aliases.items()} | {f.name: f for f in fields}
    taken = {field.name: field for field in old.fields} if old else {}
    seen: set[str] = set()
    for was in before.fields:
        if old and was.name in taken:
            why = _misfit(was, before, taken.pop(was.name), old)
        elif field := known.get(was.name):
            why = _misfit(was, before, field, now.schema)
            why = why or _beyond(stored_within.get(was.name), loaded_within.get(field.name))
            why = why or ("shares its place with another" if field.name in seen else None)
            seen.add(field.name)
        else:
            why = (
                None if any(stored.is_within(was.name, each) for each in now.dropped) else "is gone"
            )
        if why:
            yield f"`{was.name}` {why}"
    yield from (f"`{name}` was not stored" for name, field in taken.items() if field.count)
    begun = {0, *(field.variable for field in fields if field.name in seen)}
    for field in [] if old else fields:
        if field.secrecy != "none" and field.name not in seen and field.variable in begun:
            yield f"`{field.name}` is a new secret"


def _stranded(before: stored.Format, now: stored.Format) -> list[str]:
    if any(not list(_problems(before, now, each.old)) for each in now.migrations):
        return []
    return list(_problems(before, now))


def _holds(variable: stored.Variable | None, size: int) -> bool:
    widens = variable is not None and variable.type != "exact" and size < variable.size
    return variable is not None and (widens or variable.size in (0, size))


def _globals_of_format_1(was: list[_Global], now: stored.Format) -> list[str]:
    own = {variable.name: variable for variable in now.schema.variables}
    for migration in now.migrations:
        taken = {variable.name: variable for variable in migration.old.variables}
        if (
            taken
            and taken.keys() <= {each.name for each in was}
            and all(_holds((own | taken).get(each.name), each.size) for each in was)
        ):
            return []
    lost = [each.name for each in was if not _holds(own.get(each.name), each.size)]
    return [why for name in lost for why in _why_lost(name, now)]


def _why_lost(variable: str, now: stored.Format) -> list[str]:
    former = {now.schema.fields[index].name: old for old, index in now.aliases.items()}
    exposed = dict.fromkeys(
        f"`{name}` {_EXPOSED}"
        for schema in now.schemas
        for name in schema.exposed
        if any(stored.is_within(each, variable) for each in (name, former.get(name, "")))
    )
    is_there = any(each.name == variable for each in now.schema.variables)
    return list(exposed) or [f"`{variable}` {'has another size' if is_there else 'is gone'}"]


def _objects_of_format_1(size: int, pool: wire.Pool, now: stored.Format) -> Iterator[str]:
    fitting = [each.old for each in now.migrations if each.old.size == size]
    fitting += [now.schema] if size == pool.stored_size else []
    if not fitting:
        yield f"`{pool.name}` stores {pool.stored_size} bytes, and format 1 holds {size}"
    elif not any(schema.positions for schema in fitting):
        yield from (f"in `{pool.name}`, `{name}` {_EXPOSED}" for name in fitting[0].exposed)


def _places(schema: stored.Schema, aliases: dict[str, str]) -> list[tuple[str, int, int, int]]:
    """The order and sizes of its fields, which is all that format 1 goes by."""
    fields = sorted(schema.fields, key=lambda field: (field.offset, field.shift))
    return [(aliases.get(f.name, f.name), f.bits, f.count, f.shape) for f in fields if f.count]


def _has_moved(named: stored.Format | None, now: stored.Format, variable: str = "") -> bool:
    """Whether fields have moved since the first release that named them."""
    if named is None:
        return False
    aliases = {old: now.schema.fields[index].name for old, index in now.aliases.items()}
    before, after = (
        [place for place in places if not variable or stored.is_within(place[0], variable)]
        for places in (_places(named.schema, aliases), _places(now.schema, {}))
    )
    return len(before) > 1 and before != after


def _data(was: Service, now: wire.Layout, named: Service | None) -> Iterator[str]:
    """`named` is the first release that stored fields by name."""
    state = now.state or stored.Format(schema=stored.Schema(size=0, fields=[]))
    kinds = {kind.tag: kind for kind in now.kinds if kind.format}
    if was.storage != now.storage and (was.persistent or any(kind.stored for kind in was.kinds)):
        yield f"its data is in `storage {was.storage}`"
    if was.state:
        yield from (f"the global {why}" for why in _stranded(was.state, state))
    elif was.format == 1:
        yield from (f"the global {why}" for why in _globals_of_format_1(was.persistent, state))
        sizes = {each.name: each.size for each in now.persistent}
        for each in was.persistent:
            is_read = sizes.get(each.name) == each.size
            if is_read and _has_moved(named.state if named else None, state, each.name):
                yield f"the global `{each.name}` {_MOVED}"
    for kind in (kind for kind in was.kinds if kind.stored):
        pool = kinds.get(kind.tag)
        if pool is None or pool.format is None:
            if kind.name not in now.dropped:
                yield f"the kind `{kind.name}` is no longer stored"
        elif kind.format:
            yield from (f"in `{pool.name}`, {why}" for why in _stranded(kind.format, pool.format))
        else:
            size = ranges.size(tuple(kind.stored))
            yield from _objects_of_format_1(size, pool, pool.format)
            is_read = size == pool.stored_size and bool(pool.format.schema.positions)
            first = next(
                (k.format for k in (named.kinds if named else []) if k.tag == kind.tag), None
            )
            if is_read and _has_moved(first, pool.format):
                yield f"the kind `{pool.name}` {_MOVED}"


def _calls(was: Service, now: wire.Layout) -> Iterator[str]:
    operations = {operation.name: operation for operation in now.operations}
    for old in (old for old in was.operations if old.function):
        new = operations.get(old.name)
        if new is None or new.function != old.function:
            yield f"`{old.function}` is gone"
        elif new.signature != old.signature:
            yield f"`{old.function}` has other parameters, fields or enumerators"
        elif old.commands and [c.id for c in old.commands] != [c.id for c in new.commands]:
            yield f"`{old.function}` is shared out differently between the TA and the host"
        elif new.batch < old.batch:
            yield f"`{old.function}` has a smaller batch"


def _refuse(release: Release, what: str, notes: list[str], fix: str) -> None:
    if notes:
        message = f"this would {what} of the release in {shown(Path(release.path))}"
        raise UsageError(message, fix, release.location, notes)


def check(now: wire.Layout, releases: list[Release]) -> None:
    services = [read(Path(release.path), release.location) for release in releases]
    by_name = (service for service in services if service.format > 1)
    named = min(by_name, key=lambda service: service.version, default=None)
    for release, was in zip(releases, services, strict=True):
        wrong = [f"its UUID is {was.uuid}"] if was.uuid != now.uuid else []
        for word, old, new in (
            ("version", was.version, now.version),
            ("soname", was.soname, now.soname),
        ):
            wrong += [f"its `{word}` is {old}, and this one's is {new}"] if new < old else []
        _refuse(release, "be no upgrade", wrong, "keep its `uuid`, and lower neither number")
        fix = "say what became of each part, with `rename`, `drop`, `formerly` or `migrate`"
        _refuse(release, "strand the stored data", list(_data(was, now, named)), fix)
        # Every library of format 1 is refused by the TA, and its soname counts as 0 here.
        if was.soname == now.soname:
            fix = f"add a new entry beside the old one, or else say `soname {now.soname + 1};`"
            _refuse(release, "break the library", list(_calls(was, now)), fix)
