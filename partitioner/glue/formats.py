"""Describes stored kinds and persistent globals as named fields."""

import math
from collections.abc import Iterator

from partitioner.base.errors import InputError
from partitioner.base.names import identifier
from partitioner.base.source import Location
from partitioner.base.wording import suggestion
from partitioner.glue import format1, text
from partitioner.glue.inputs import Inputs
from partitioner.model import ranges, shapes, stored
from partitioner.model.analysis import Span
from partitioner.model.interface import Evolution, Kind, Migration, SecretObject
from partitioner.model.program import CType
from partitioner.model.ranges import ByteRange, Ranges
from partitioner.model.wire import Spot
from partitioner.spec.shapes import field_bytes, secret_bytes

WHOLE = "value"  # the name of a kind that is no struct
_Dimensions = list[tuple[int, int]]


def _type_of(ctype: CType) -> stored.Type:
    if not shapes.is_integer(ctype):
        return "exact"
    return "signed" if ctype.signed else "unsigned"


def _field(
    name: str, kind: stored.Type, bits: int, offset: int, dimensions: _Dimensions, fixed: str = ""
) -> stored.Field:
    """Only the outermost array may grow, so the others are part of the shape."""
    counts = [count for count, _ in dimensions]
    return stored.Field(
        name=name,
        type=kind,
        bits=bits,
        shape=text.tag(f"{len(counts)} {counts[:-1]} {fixed}"),
        count=math.prod(counts),
        offset=offset,
        dimensions=dimensions,
    )


def _members(ctype: CType, name: str) -> Iterator[tuple[str, CType, int, tuple[int, int] | None]]:
    """An anonymous struct adds nothing to a path. An anonymous union goes by its first member."""
    for field in ctype.fields:
        named = field
        while not named.name and field.type.category == "union" and named.type.fields:
            named = named.type.fields[0]
        yield ".".join(filter(None, (name, named.name))), field.type, field.offset, field.bits


def _leaves(
    ctype: CType,
    name: str,
    offset: int,
    dimensions: _Dimensions,
    bits: tuple[int, int] | None = None,
) -> Iterator[stored.Field]:
    if not ctype.size:
        return
    if ctype.category == "struct":
        for path, member, start, member_bits in _members(ctype, name):
            yield from _leaves(member, path, offset + start, dimensions, member_bits)
    elif ctype.category == "array" and ctype.element and ctype.count:
        inner = [(ctype.count, ctype.element.size), *dimensions]
        yield from _leaves(ctype.element, name, offset, inner)
    elif shapes.is_integer(ctype):
        width = 1 if ctype.category == "bool" else bits[1] if bits else 8 * ctype.size
        leaf = _field(name or WHOLE, _type_of(ctype), width, offset, dimensions)
        leaf.shift = bits[0] % 8 if bits else 0
        yield leaf
        for enumerator, value in ctype.enumerators:
            yield _field(f"{leaf.name}.{enumerator}", "exact", 8, 0, [(0, 0)], str(value))
    else:
        inner = [(ctype.size, 1), *dimensions]
        yield _field(name or WHOLE, "exact", 8, offset, inner, shapes.meaning(ctype))


def _kept(ctype: CType, name: str, offset: int, kept: Ranges) -> Iterator[stored.Field]:
    """Bytes that are only a part of a field are named by it and by where they start in it."""
    whole = ((offset, offset + ctype.size),)
    part = ranges.common(whole, kept)
    if part == whole:
        yield from _leaves(ctype, name, offset, [])
    elif ctype.category == "struct":
        for field, (path, member, start, bits) in zip(
            ctype.fields, _members(ctype, name), strict=True
        ):
            first, last = field_bytes(field)
            if not bits:
                yield from _kept(member, path, offset + start, kept)
            elif ranges.common(((offset + first, offset + last),), kept):
                yield from _leaves(member, path, offset + start, [], bits)
    else:
        for start, end in part:
            piece = f"{name or WHOLE}@{start - offset}"
            yield _field(piece, "unsigned", 8, start, [(end - start, 1)])


def _schema(
    size: int, fields: list[stored.Field], secret: list[ByteRange], where: Location
) -> stored.Schema:
    hidden = ranges.union(secret)
    for field in fields:
        if len(field.name.encode()) > stored.MAX_NAME:
            message = f"`{field.name[:40]}...` is too long a name to store"
            raise InputError(where, message, f"keep it within {stored.MAX_NAME} bytes")
        own = field.bytes
        if part := ranges.common(own, hidden):
            field.secrecy = "all" if part == own else "some"
    is_needed = any(field.secrecy == "some" for field in fields)
    return stored.Schema(size=size, fields=fields, secret=list(hidden) if is_needed else [])


def _secret(spans: list[Span]) -> list[ByteRange]:
    return [(span.start, span.end) for span in spans if span.label.secret]


def thunk_of(migration: Migration, owner: str) -> str:
    return f"split_migrate_{identifier(owner)}_{identifier(migration.function)}"


def _migration(migration: Migration, kind: str | None) -> stored.Migration:
    old = migration.old
    fields = list(_leaves(old, "", 0, []))
    schema = _schema(old.size, fields, migration.secret, migration.location)
    if kind is None:
        schema.variables = [
            stored.Variable(name, offset, member.size, _type_of(member))
            for name, member, offset, _ in _members(old, "")
        ]
    return stored.Migration(thunk=thunk_of(migration, kind or "globals"), old=schema)


def _format(schema: stored.Schema, evolution: Evolution, kind: str | None) -> stored.Format:
    names = [field.name for field in schema.fields]
    for change in evolution.changes:
        if any(stored.is_within(name, change.old) for name in names):
            raise InputError(
                change.location,
                f"`{change.old}` is still stored, so it cannot be "
                + ("renamed" if change.new else "dropped"),
                "a stored name keeps its meaning: give the new thing another name",
            )
        if change.new and not any(stored.is_within(name, change.new) for name in names):
            hint = suggestion(change.new, names)
            raise InputError(change.location, f"nothing is stored as `{change.new}`", hint)
    return stored.Format(
        schema=schema,
        aliases={
            change.old + name.removeprefix(change.new): index
            for change in evolution.changes
            for index, name in enumerate(names)
            if change.new and stored.is_within(name, change.new)
        },
        dropped=[change.old for change in evolution.changes if not change.new],
        migrations=[_migration(each, kind) for each in evolution.migrations],
    )


def tag_of(kind: Kind) -> int:
    return text.tag(f"kind {kind.formerly or kind.name}")


def _limits(
    inputs: Inputs, owner: str, is_global: bool, ctype: CType, start: int = 0
) -> Iterator[stored.Limit]:
    relied_on = {
        each.name: each
        for each in inputs.analysis.stored_ranges
        if (each.owner, each.is_global) == (owner, is_global)
    }
    for name, _, spot in shapes.integers(ctype) if relied_on else []:
        if name not in relied_on:
            continue
        *outer, (count, stride) = spot.repeats or [(1, 0)]
        for offset in shapes.offsets(Spot(spot.offset, spot.size, tuple(outer))):
            yield stored.Limit(
                name=name,
                offset=start + offset,
                size=spot.size,
                count=count,
                stride=stride,
                least=relied_on[name].least,
                most=relied_on[name].most,
            )


def of_kind(inputs: Inputs, kind: Kind) -> stored.Format:
    fields = list(_kept(kind.type, "", 0, ranges.union(kind.stored)))
    secret = kind.secret + _secret(inputs.analysis.kinds.get(kind.name, []))
    form = _format(_schema(kind.size, fields, secret, kind.location), kind.evolution, kind.name)
    form.limits = list(_limits(inputs, kind.name, False, kind.type))
    format1.admit_objects(form, kind, tag_of(kind), format1.past(inputs.interface.released))
    return form


def of_globals(inputs: Inputs) -> stored.Format:
    interface = inputs.interface
    schema = stored.Schema(size=0, fields=[])
    limits: list[stored.Limit] = []
    for number, variable in enumerate(map(inputs.globals.__getitem__, interface.persistent), 1):
        ctype, start = variable.type, schema.size
        secret = _secret(inputs.analysis.globals.get(variable.id, []))
        secret += secret_bytes(ctype, interface.secrets)
        if SecretObject(variable.name, variable.location) in interface.secrets:
            secret = [(0, ctype.size)]
        fields = list(_leaves(ctype, variable.name, start, []))
        shifted = [(start + first, start + last) for first, last in secret]
        schema.secret += _schema(ctype.size, fields, shifted, variable.location).secret
        for field in fields:
            field.variable = number
        schema.fields += fields
        limits += _limits(inputs, variable.id, True, ctype, start)
        schema.variables.append(stored.Variable(variable.name, start, ctype.size, _type_of(ctype)))
        schema.size += ctype.size
    now = {variable.name: variable for variable in schema.variables}
    for change in interface.evolution.changes:
        if not change.new:
            schema.variables.append(stored.Variable(change.old, 0, 0, "exact"))
        elif new := now.get(change.new):
            schema.variables.append(stored.Variable(change.old, new.offset, new.size, new.type))
    form = _format(schema, interface.evolution, None)
    form.limits = limits
    format1.admit_globals(form, interface.evolution, format1.past(interface.released))
    return form
