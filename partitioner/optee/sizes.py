"""How much stack and heap the TA needs, and how its clients share them."""

from typing import NamedTuple

from partitioner.glue.inputs import Inputs
from partitioner.glue.stack import GLUE_STACK, KIB, depth_of_calls
from partitioner.model import wire
from partitioner.model.ranges import round_up

SESSION_SHARE, SESSION_RESERVE = 200, 100
SESSION_HEAP = 160  # the dev kit's record of a session and ours, with their headers
EXTERNALS_HEAP = 64 * KIB
LEAST_SHARE = 48 * KIB  # for allocations that the analysis cannot count
MOST_RESERVE = 1024 * KIB
FRAGMENTS = 2
ALLOCATION_OVERHEAD = 48  # two headers, and rounding


class Sizes(NamedTuple):
    stack: int
    heap: int
    allocations: int  # of the heap, for the service's malloc
    allocations_share: int  # of that, for one identity
    session_share: int = SESSION_SHARE
    session_reserve: int = SESSION_RESERVE


def stack(inputs: Inputs) -> int:
    """The TA's. It is an estimate, so the build measures again."""
    interface, depth = inputs.interface, depth_of_calls(inputs)
    in_ta = (plan for plan in inputs.halves.plan.entries if any(p.side == "ta" for p in plan.parts))
    entries = max((depth(inputs.entry(plan.name).function) for plan in in_ta), default=0)
    # A restore function can run below an entry that looks a stored object up.
    hooks = max(map(depth, interface.hooks), default=0)
    return round_up(GLUE_STACK + entries + hooks + inputs.analysis.array_bytes, KIB)


def _share(inputs: Inputs, service: wire.Layout) -> int:
    """Each object may keep what the entry that made, changed or restored it allocated."""
    allocated = {
        facts.name: FRAGMENTS * facts.heap + ALLOCATION_OVERHEAD * facts.allocations
        for facts in inputs.analysis.entries
    }
    entries = [operation for operation in service.entries if operation.commands]
    in_host = {operation.name for operation in service.entries if not operation.commands}
    needed = max((size for name, size in allocated.items() if name not in in_host), default=0)
    for kind in service.kinds:
        owners = (
            allocated[operation.name]
            for operation in entries
            for value in operation.values
            if value.kind == kind.name and (value.flow == "new" or value.written)
        )
        needed += kind.share * max([allocated.get(f"restore of {kind.name}", 0), *owners])
    return LEAST_SHARE + needed


def of(inputs: Inputs, service: wire.Layout, *, allocates: bool, has_externals: bool) -> Sizes:
    share = _share(inputs, service) if allocates else 0
    allocations = share + min(share, MOST_RESERVE)
    # An entry of several calls keeps a word in the session for some of its values.
    held = max((len(op.values) + 5 for op in service.entries if len(op.commands) > 1), default=0)
    sessions = (SESSION_SHARE + SESSION_RESERVE + 1) * (SESSION_HEAP + wire.WORD * held)
    heap = sessions + (EXTERNALS_HEAP if has_externals else 0) + allocations
    return Sizes(stack(inputs), round_up(heap, 4 * KIB), allocations, share)
