"""The `owner` statement: a struct that owns an array on the heap, and the member that counts it."""

from partitioner.base.errors import InputError
from partitioner.model import shapes
from partitioner.model.interface import Owner
from partitioner.model.program import CType, Field
from partitioner.spec.loader import Spec
from partitioner.spec.names import Names, unknown
from partitioner.spec.syntax import Name, Parameter

_FORM = "write it as in `owner bignum.limbs[count];`"


def read(spec: Spec, names: Names) -> list[Owner]:
    items = (item for clause in spec.clauses("owner") for item in clause.items)
    found: dict[str, Owner] = {}
    for item in (each for each in items if isinstance(each, Parameter)):
        owner = _owner(item, names)
        if found.setdefault(f"{owner.record}.{owner.pointer}", owner) != owner:
            raise InputError(item.name.location, f"`{item.name.text}` already has another count")
    return list(found.values())


def _owner(item: Parameter, names: Names) -> Owner:
    where = item.name.location
    type_name, _, member = item.name.text.partition(".")
    if item.words or not member or item.count is None:
        raise InputError(where, "expected a struct, its pointer and its count", _FORM)
    named = names.find_type(type_name)
    if named is None:
        raise unknown("type", Name(type_name, where), names.type_names())
    record = names.completed(named.type)
    if record.category != "struct" or not record.fields:
        raise InputError(where, f"`{type_name}` is not a struct that the sources define", _FORM)

    pointer = _member(record, Name(member, where))
    element = pointer.type.element if pointer.type.category == "pointer" else None
    if element is None or not shapes.is_integer(element):
        raise InputError(where, f"`{member}` is not a pointer to integers")
    count = _member(record, Name(item.count.text, item.count.location))
    if count.type.category != "integer" or count.bits or count.type.size > 8:
        raise InputError(item.count.location, f"`{count.name}` is not a whole integer member")
    return Owner(record.canonical, pointer.name, count.name)


def _member(record: CType, name: Name) -> Field:
    fields = {field.name: field for field in record.fields}
    if name.text not in fields:
        raise unknown("member", name, fields)
    return fields[name.text]
