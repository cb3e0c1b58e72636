"""What makes a cut or a hoist worthwhile, in steps: instructions of unoptimised IR."""

from partitioner.placement.tree import Invocation

BYTE_COST = 2  # to send one byte to the other side
CALL_COST = 30_000  # of one more world switch, there and back
CACHED_BYTE_COST = 3
SMALLEST_GAIN = 200
# Below the entry, each change adds copies of functions to the trusted code.
SMALLEST_SHARE = 0.01


def is_worth_a_copy(gain: int, frame: Invocation) -> bool:
    """Whether saving this many steps justifies rewriting a function and its callers."""
    *inner, entry = frame.outwards()
    return gain >= max(SMALLEST_GAIN, SMALLEST_SHARE * entry.steps if inner else 0)
