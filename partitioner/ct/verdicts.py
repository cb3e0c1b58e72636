"""Gets past the checks that no guessed input passes, such as that of a tag or a PIN.

Code may branch on such a check only once its verdict is declassified, so the verdict can be
replaced there, alike in every world.
"""

from collections.abc import Callable, Iterator

from partitioner.emulator.blocks import Block
from partitioner.emulator.machine import Stuck
from partitioner.emulator.scenario import Reply
from partitioner.model import wire

Rehearse = Callable[[Block], tuple[Reply, list[bytes]]]

_MOST_RUNS = 48  # for one call
_LATEST = 4  # a failure follows its verdict closely


class Verdicts:
    def __init__(self, rehearse: Rehearse) -> None:
        self._rehearse = rehearse
        self._runs = 0
        self.forced: set[str] = set()  # entries
        # Of those, the ones that had only their released status changed at the end.
        self.by_status: set[str] = set()

    def force(self, block: Block) -> Block | None:
        self._runs, op = 0, block.operation
        reply, seen = self._rehearse(block)
        if reply.refused:
            return None
        block, reply, seen = self._furthest(block, reply, seen)
        if not reply.succeeded:
            if (index := _index_of_status(reply, seen)) is None:
                return None
            block = _with(block, index, bytes(wire.WORD))
            if not self._rehearse(block)[0].succeeded:
                return None
            self.by_status.add(op.name)
        self.forced.add(op.name)
        return block

    def _furthest(
        self, block: Block, reply: Reply, seen: list[bytes]
    ) -> tuple[Block, Reply, list[bytes]]:
        best = block, reply, seen
        for changed in _changes(block, seen[: _index_of_status(reply, seen)]):
            if self._runs == _MOST_RUNS or best[1].succeeded:
                break
            self._runs += 1
            try:
                tried = (changed, *self._rehearse(changed))
            except Stuck:
                continue  # the verdict guarded an access
            if not tried[1].succeeded and tried[1].standing > reply.standing:
                tried = self._furthest(*tried)
            best = max(best, tried, key=lambda each: each[1].standing)
        return best


def _changes(block: Block, seen: list[bytes]) -> Iterator[Block]:
    after = max(block.forced, default=-1)
    small = [i for i, data in enumerate(seen) if i > after and 0 < len(data) <= wire.WORD]
    for index in reversed(small[-_LATEST:]):
        size = len(seen[index])
        for data in (bytes(size), (1).to_bytes(size, "little"), b"\xff" * size):
            if data != seen[index]:
                yield _with(block, index, data)


def _index_of_status(reply: Reply, seen: list[bytes]) -> int | None:
    """The glue declassifies a status that the entry releases."""
    if reply.block.operation.status_release is None or not reply.block.status:
        return None
    word = reply.block.status.to_bytes(wire.WORD, "little")
    return max((index for index, data in enumerate(seen) if data == word), default=None)


def _with(block: Block, index: int, data: bytes) -> Block:
    changed = block.copy()
    changed.forced = block.forced | {index: data}
    return changed
