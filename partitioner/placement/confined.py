"""Finds the code that the host library cannot hold, whether or not it would ever run."""

from collections import defaultdict

from partitioner.base.source import Location
from partitioner.model.interface import Interface
from partitioner.model.program import CType, Global, Program


def secret_globals(program: Program, interface: Interface) -> list[Global]:
    secrets = {each.location for each in interface.secrets}
    return [
        each for each in program.globals if each.location in secrets or _holds(each.type, secrets)
    ]


def confined(program: Program, interface: Interface) -> set[str]:
    """The ids of all that names a secret global, or an external with a body only in the TA."""
    users = defaultdict(list)
    for id, references in [
        *((each.id, each.references) for each in program.functions),
        *((each.id, each.references) for each in program.globals),
    ]:
        for reference in references:
            users[reference].append(id)
    pending = [each.id for each in secret_globals(program, interface)]
    pending += [
        e.name for e in interface.externals if e.bodies.get("ta") and not e.bodies.get("host")
    ]
    found: set[str] = set()
    while pending:
        if (id := pending.pop()) not in found:
            found.add(id)
            pending += users[id]
    return found


def _holds(ctype: CType, secrets: set[Location]) -> bool:
    if ctype.category == "array" and ctype.element:
        return _holds(ctype.element, secrets)
    return any(each.location in secrets or _holds(each.type, secrets) for each in ctype.fields)
