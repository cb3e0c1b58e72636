"""What a spec says of earlier versions: renames, drops, migration functions and releases."""

from collections.abc import Iterable

from partitioner.base.errors import InputError
from partitioner.model.interface import Change, Evolution, Kind, Migration, Release, WasPublic
from partitioner.spec import shapes, store
from partitioner.spec.loader import Spec, existing
from partitioner.spec.marks import Marks
from partitioner.spec.names import Names
from partitioner.spec.syntax import Clause, Name

WORDS = ("rename", "drop", "migrate", "was_public")


def read(clauses: Iterable[Clause], kind: Kind | None, names: Names, marks: Marks) -> Evolution:
    """For a kind, or else for the persistent globals."""
    changes: dict[str, Change] = {}
    migrations: dict[str, Migration] = {}
    public: list[WasPublic] = []
    for clause in clauses:
        match clause.keyword.text, clause.names:
            case "rename", [old, new]:
                changes[old.text] = Change(old.text, new.text, old.location)
            case "drop", dropped:
                changes |= {each.text: Change(each.text, None, each.location) for each in dropped}
            case "migrate", functions:
                found = (_migration(name, kind, names, marks) for name in functions)
                migrations |= {each.function: each for each in found}
            case "was_public", fields:
                why = marks.reason(clause.modifiers[0].text, clause.modifiers[0].location)
                public += [WasPublic(each.text, why, each.location) for each in fields]
    return Evolution(
        changes=list(changes.values()), migrations=list(migrations.values()), was_public=public
    )


def _migration(name: Name, kind: Kind | None, names: Names, marks: Marks) -> Migration:
    function = names.defined_function(name)
    targets = [each.type.element for each in function.parameters]
    types = [names.completed(target) for target in targets if target]
    new, old = types[:-1], types[-1] if types else None
    takes_kind = len(new) == 1 and kind and (not new[0].fields or new[0].size == kind.size)
    if old is None or None in targets or not old.size or not (takes_kind if kind else not new):
        first = f"a pointer to a `{kind.name}`, then " if kind else ""
        raise InputError(name.location, f"`{name.text}` must take {first}a pointer to the old data")
    if function.parameters[-1].type.category == "array":
        old = function.parameters[-1].type
    if not old.size or (kind is None and old.category != "struct"):
        fix = "give it a struct with a member for each old field or global that it needs"
        raise InputError(name.location, f"`{name.text}` does not say what the old data is", fix)
    if function.result.category != "void" and function.result.canonical != "int":
        raise InputError(name.location, f"`{name.text}` must return `int` or nothing")
    for path, _ in shapes.addresses(old, "old"):
        raise InputError(name.location, f"`{path}` holds an address, which cannot be stored")
    reached = names.program.reached_from([function.id])
    for used, _, _ in store.functions(names.program):
        if used.id in reached:
            message = f"`{name.text}` runs while storage is read, so it cannot call `{used.name}`"
            raise InputError(name.location, message)
    secret = shapes.secret_bytes(old, marks.secrets)
    if shapes.find(function.parameters[-1].annotations, "secret"):
        secret = [(0, old.size)]
    return Migration(function=function.id, location=name.location, old=old, secret=secret)


def releases(spec: Spec) -> list[Release]:
    texts = (text for clause in spec.clauses("released") for text in clause.texts)
    return [Release(str(existing(text)), text.location) for text in texts]
