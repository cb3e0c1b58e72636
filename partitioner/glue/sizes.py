"""How much stack and heap the TA needs, and how much stack an entry in the host."""

from collections.abc import Callable

from partitioner.glue import wire
from partitioner.glue.blocks import round_up
from partitioner.glue.model import Inputs

KIB = 1024
FRAME_OVERHEAD = 512  # saved registers, spills and alignment
LIBRARY_CALL = 2 * KIB
GLUE_STACK = 3 * KIB
SESSIONS_HEAP = 48 * KIB  # a few hundred sessions, each with the dev kit's record of it
EXTERNALS_HEAP = 64 * KIB
ALLOCATION_OVERHEAD = 2  # headers and fragments


def _depth_of_calls(inputs: Inputs) -> Callable[[str], int]:
    """An estimate from the source: no local shares space, and all that is named is called.

    A compiler can exceed it by inlining one function many times.
    """
    depths: dict[str, int] = {}

    def depth(name: str) -> int:
        function, variable = inputs.functions.get(name), inputs.globals.get(name)
        if name in depths or not (function or variable):
            return depths.get(name, 0)
        depths[name] = 0  # a table of pointers can name its own user
        if function and not function.defined:
            own = LIBRARY_CALL
        elif function:
            own = FRAME_OVERHEAD + sum(round_up(v.type.size, 16) for v in function.variables)
        else:
            own = 0
        named = function.references if function else variable.references if variable else []
        depths[name] = own + max(map(depth, named), default=0)
        return depths[name]

    return depth


def host_stack(inputs: Inputs, name: str) -> int:
    """The bytes to wipe after an entry. In the host, only a `local` one can meet a secret."""
    entry = inputs.entry(name)
    return round_up(GLUE_STACK + _depth_of_calls(inputs)(entry.function), KIB) if entry.local else 0


def stack(inputs: Inputs) -> int:
    """The TA's. It is an estimate, so the build measures again."""
    interface, depth = inputs.interface, _depth_of_calls(inputs)
    in_ta = (plan for plan in inputs.halves.plans if any(p.side == "ta" for p in plan.parts))
    entries = max((depth(inputs.entry(plan.name).function) for plan in in_ta), default=0)
    # A restore function can run below an entry that looks a stored object up.
    hooks = (hook for kind in interface.kinds for hook in (kind.destructor, kind.restore) if hook)
    return round_up(GLUE_STACK + entries + max(map(depth, hooks), default=0), KIB)


def heap(inputs: Inputs, service: wire.Service) -> int:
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
    slack = SESSIONS_HEAP + (EXTERNALS_HEAP if service.ta.externals else 0)
    return round_up(slack + ALLOCATION_OVERHEAD * needed, 4 * KIB)
