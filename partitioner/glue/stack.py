"""Estimates from the source how much stack the service's code needs."""

from collections.abc import Callable

from partitioner.glue.inputs import Inputs
from partitioner.model.ranges import round_up

KIB = 1024
FRAME_OVERHEAD = 512  # saved registers, spills and alignment
LIBRARY_CALL = 2 * KIB
GLUE_STACK = 3 * KIB


def depth_of_calls(inputs: Inputs) -> Callable[[str], int]:
    """An estimate from the source: no local shares space, and all that is named is called.

    A compiler can exceed it by inlining one function many times.
    """
    depths: dict[str, int] = {}
    open_frames: dict[str, int] = {}

    def depth(name: str) -> int:
        function, variable = inputs.functions.get(name), inputs.globals.get(name)
        if name in open_frames:
            cycle = list(open_frames.values())[list(open_frames).index(name) :]
            return (inputs.analysis.activations - 1) * sum(cycle)
        if name in depths or not (function or variable):
            return depths.get(name, 0)
        if function and not function.defined:
            own = LIBRARY_CALL
        elif function:
            own = FRAME_OVERHEAD + sum(round_up(v.type.size, 16) for v in function.variables)
        else:
            own = 0
        named = function.references if function else variable.references if variable else []
        open_frames[name] = own
        depths[name] = own + max(map(depth, named), default=0)
        del open_frames[name]
        return depths[name]

    return depth


def of_host(inputs: Inputs, name: str) -> int:
    """The bytes to wipe after an entry. In the host, only a `local` one can meet a secret."""
    entry = inputs.entry(name)
    if not entry.local:
        return 0
    frames = depth_of_calls(inputs)(entry.function)
    return round_up(GLUE_STACK + frames + inputs.analysis.array_bytes, KIB)
