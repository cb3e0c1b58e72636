"""How much stack and heap the TA needs."""

from partitioner.glue.inputs import Inputs
from partitioner.glue.stack import GLUE_STACK, KIB, depth_of_calls
from partitioner.model import wire
from partitioner.model.ranges import round_up

SESSIONS_HEAP = 48 * KIB  # a few hundred sessions, each with the dev kit's record of it
EXTERNALS_HEAP = 64 * KIB
ALLOCATION_OVERHEAD = 2  # headers and fragments


def stack(inputs: Inputs) -> int:
    """The TA's. It is an estimate, so the build measures again."""
    interface, depth = inputs.interface, depth_of_calls(inputs)
    in_ta = (plan for plan in inputs.halves.plan.entries if any(p.side == "ta" for p in plan.parts))
    entries = max((depth(inputs.entry(plan.name).function) for plan in in_ta), default=0)
    # A restore function can run below an entry that looks a stored object up.
    hooks = (hook for kind in interface.kinds for hook in (kind.destructor, kind.restore) if hook)
    return round_up(GLUE_STACK + entries + max(map(depth, hooks), default=0), KIB)


def heap(inputs: Inputs, service: wire.Layout, has_externals: bool) -> int:
    """Each object may keep what the entry that made, changed or restored it allocated."""
    allocated = {facts.name: facts.heap for facts in inputs.analysis.entries}
    entries = [operation for operation in service.entries if operation.commands]
    needed = max((allocated[operation.name] for operation in entries), default=0)
    for kind in service.kinds:
        owners = (
            allocated[operation.name]
            for operation in entries
            for value in operation.values
            if value.kind == kind.name and (value.flow == "new" or value.written)
        )
        needed += kind.capacity * max([allocated.get(f"restore of {kind.name}", 0), *owners])
    slack = SESSIONS_HEAP + (EXTERNALS_HEAP if has_externals else 0)
    return round_up(slack + ALLOCATION_OVERHEAD * needed, 4 * KIB)
