"""Writes the program of a seed."""

import random

from tests.analysis.soundness.program import Draft
from tests.analysis.soundness.writers import (
    buffers,
    flows,
    integers,
    keys,
    lifetimes,
    pointers,
    state,
)


def _idioms(*modules):
    """A few pieces of usual C, the first of them from the first module."""

    def write(draft):
        more = [draft.random.choice(modules) for _ in range(draft.pick(0, 0, 1, 1, 2))]
        for module in [modules[0], *more]:
            draft.random.choice(module.PIECES)(draft)

    return write


# Seeds take these in turn.
_WRITERS = [
    *[_idioms(buffers, lifetimes)] * 3,
    *[_idioms(state, buffers)] * 2,
    *[_idioms(lifetimes, buffers)] * 2,
    *[_idioms(keys)] * 4,
    *[integers.write] * 5,
    *[flows.write] * 2,
    *[pointers.write] * 2,
]
_SHARE_WITH_A_SLIP = 0.6


def program(seed):
    """It has at most one slip, since the finding for one could hide that another is missed."""
    write = _WRITERS[seed % len(_WRITERS)]
    write(draft := Draft(seed))
    draw = random.Random(f"slip {seed}")
    if draft.slips and draw.random() < _SHARE_WITH_A_SLIP:
        write(draft := Draft(seed, slipping=draw.randrange(draft.slips)))
    return draft.finish()
