"""The operations that the glue adds to a service's entries."""

from partitioner.glue import blocks
from partitioner.model import wire
from partitioner.model.wire import Command, Operation, Value

STORAGE_ROLES: tuple[wire.Role, ...] = ("store", "load", "delete", "list")


def _operation(name: str, role: wire.Role, values: list[Value], kind: str | None) -> Operation:
    fixed_size, size = blocks.place(values, 32)
    command = Command(
        name=name,
        id=0,
        inputs=[blocks.whole(value) for value in values if value.flow in ("in", "handle")],
        outputs=[blocks.whole(value) for value in values if value.flow in ("out", "new")],
    )
    operation = Operation(
        name=name,
        role=role,
        function="",
        size=size,
        fixed_size=fixed_size,
        values=values,
        commands=[command],
        kind=kind,
    )
    fixed = {"close": wire.CLOSE, "cancel": wire.CANCEL}
    command.id = fixed.get(role) or blocks.command_id(operation, command)
    return operation


def close() -> Operation:
    handle = Value(
        name="handle", form="handle", flow="handle", offset=0, size=wire.WORD, consumed=True
    )
    kind = Value(name="kind", form="integer", flow="in", offset=0, size=4)
    return _operation("split_close", "close", [handle, kind], None)


def cancel() -> Operation:
    return _operation("split_cancel", "cancel", [], None)


def storage(kind: str, role: wire.Role) -> Operation:
    """The runtime on both sides relies on these layouts: two words, then the names."""
    word = wire.WORD
    if role == "list":
        page = wire.NAMES_PER_PAGE * wire.NAME_RECORD
        values = [
            Value(name="skip", form="integer", flow="in", offset=0, size=word),
            Value(name="count", form="integer", flow="out", offset=0, size=word),
            Value(name="names", form="bytes", flow="out", offset=0, size=page),
        ]
    else:
        values = [
            Value(name="name_size", form="integer", flow="in", offset=0, size=word),
            Value(name="handle", form="handle", flow="handle", offset=0, size=word, kind=kind),
            Value(name="name", form="bytes", flow="in", offset=0, size=wire.NAME_MAX),
        ]
        if role == "load":
            values[1].flow = "new"
        if role == "delete":
            del values[1]
    return _operation(f"split_{role}_{kind}", role, values, kind)
