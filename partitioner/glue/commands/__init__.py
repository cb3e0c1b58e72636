"""The TA's commands, each built of steps. templates/ta/commands.j2 dispatches to them."""

from partitioner.glue import spelling, steps
from partitioner.glue.commands import builtin, entry
from partitioner.glue.commands.context import Context
from partitioner.model import wire


def build(service: wire.Layout, op: wire.Operation, command: wire.Command) -> steps.Function:
    context = Context(service, op, command)
    listed = entry.STEPS if op.role == "entry" else builtin.STEPS[op.role]
    session = "struct session *session" + ("" if context.needs_session else " __unused")
    shared = "volatile char *shared" + ("" if context.needs_block else " __unused")
    return steps.function(
        spelling.layout(op, command),
        "TEE_Result",
        f"run_{command.name}({session}, {shared})",
        [steps.Step("Name the layout", locals=context.constants), *(s(context) for s in listed)],
    )
