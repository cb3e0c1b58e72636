"""Who may call the service, and what it keeps in secure storage."""

from partitioner.base.errors import InputError
from partitioner.model.interface import Caller
from partitioner.spec import shapes, syntax
from partitioner.spec.loader import Spec, number, one_of
from partitioner.spec.marks import Marks
from partitioner.spec.names import Names, unknown
from partitioner.spec.syntax import Clause

ANYONE = "anyone"
MAX_UINT32 = 2**32 - 1


class Callers:
    def __init__(self, spec: Spec) -> None:
        self.declared = {c.name.text: _identity(c) for c in spec.all(syntax.Caller)}
        defaults = [self.resolve(clause) for clause in spec.clauses("callers")]
        self.default = defaults[-1] if defaults else []

    def resolve(self, clause: Clause) -> list[str]:
        """The callers that a clause lists; none stands for anyone."""
        for name in clause.names:
            if name.text == ANYONE and len(clause.names) > 1:
                raise InputError(name.location, f"`{ANYONE}` leaves no other caller to name")
            if name.text != ANYONE and name.text not in self.declared:
                raise unknown("caller", name, [*self.declared, ANYONE])
        return list(dict.fromkeys(name.text for name in clause.names if name.text != ANYONE))


def _identity(caller: syntax.Caller) -> Caller:
    if caller.name.text == ANYONE:
        raise InputError(caller.name.location, f"`{ANYONE}` is built in", "choose another name")
    identity = Caller(
        one_of(caller.login, ("public", "user", "group", "kernel")),
        number(caller.id, MAX_UINT32) if caller.id else None,
    )
    if caller.id and identity.login in ("public", "kernel"):
        raise InputError(caller.id.location, f"`{identity.login}` takes no number")
    if identity.login == "group" and identity.id is None:
        raise InputError(caller.login.location, "`group` needs the group's number")
    return identity


def accepted_rollback(spec: Spec, marks: Marks) -> str | None:
    reasons = [clause.texts[0] for clause in spec.clauses("accept")]
    return marks.reason(reasons[-1].text, reasons[-1].location) if reasons else None


def persistent(spec: Spec, names: Names, *, may_roll_back: bool) -> list[str]:
    found = []
    for name in (name for clause in spec.clauses("persistent") for name in clause.names):
        variable = names.variable(name)
        if shapes.is_const(variable.type) or not variable.defined:
            raise InputError(name.location, f"`{name.text}` is not a variable that the TA writes")
        for path, _ in shapes.addresses(variable.type, name.text):
            raise InputError(name.location, f"`{path}` holds an address, which cannot be stored")
        if may_roll_back:
            raise InputError(
                name.location,
                f"the host can restore an old `{name.text}`, or reset it, by changing files",
                'use `storage rpmb;`, or accept this with `accept rollback("why");`',
            )
        found.append(variable.id)
    return list(dict.fromkeys(found))
