"""What statements do to memory, in a form that can be merged and compared."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from partitioner.model import ranges
from partitioner.model.analysis import Label, StatementFacts, Touch, join
from partitioner.model.ranges import Ranges


class Place(NamedTuple):
    """An object in memory."""

    storage: str
    name: str
    frame: int = 0
    line: int = 0  # of its declaration

    @staticmethod
    def of(touch: Touch) -> "Place":
        if touch.storage == "parameter":
            return Place("parameter", touch.name)
        line = touch.declared.line if touch.declared else 0
        return Place(touch.storage, touch.name, touch.frame, line)


@dataclass(frozen=True)
class Bytes:
    ranges: Ranges = ()
    label: Label = field(default_factory=Label)


Accesses = dict[Place, Bytes]


def merge(accesses: Iterable[Accesses]) -> Accesses:
    merged: Accesses = {}
    for each in accesses:
        for place, new in each.items():
            if (old := merged.get(place)) and old != new:
                new = Bytes(ranges.union(old.ranges, new.ranges), join([old.label, new.label]))
            merged[place] = new
    return merged


def shared(left: Accesses, right: Accesses) -> dict[Place, Ranges]:
    """The bytes that are in both."""
    return {
        place: both
        for place, mine in left.items()
        if place in right and (both := ranges.common(mine.ranges, right[place].ranges))
    }


@dataclass(frozen=True)
class Facts:
    steps: int = 0
    seen: Label = field(default_factory=Label)
    control: Label = field(default_factory=Label)
    reads: Accesses = field(default_factory=dict)
    writes: Accesses = field(default_factory=dict)
    effects: frozenset[str] = frozenset()
    calls: tuple[str, ...] = ()
    repeats: bool = False

    @staticmethod
    def of(facts: StatementFacts) -> "Facts":
        return Facts(
            facts.steps,
            facts.seen,
            facts.control,
            _accesses(facts.reads),
            _accesses(facts.writes),
            frozenset(facts.effects),
            tuple(facts.calls),
            facts.repeats,
        )

    @staticmethod
    def together(parts: Iterable["Facts"]) -> "Facts":
        each = list(parts)
        return Facts(
            sum(part.steps for part in each),
            join(part.seen for part in each),
            join(part.control for part in each),
            merge(part.reads for part in each),
            merge(part.writes for part in each),
            frozenset(effect for part in each for effect in part.effects),
            tuple(dict.fromkeys(call for part in each for call in part.calls)),
            any(part.repeats for part in each),
        )

    @property
    def places(self) -> list[Place]:
        return [*self.reads, *self.writes]

    @property
    def uses_shared_state(self) -> bool:
        """Whether it touches anything that other calls can see, handles aside."""
        return bool(self.effects & {"stateful", "heap"}) or any(
            place.storage in ("global", "heap") for place in self.places
        )


def _accesses(touches: list[Touch]) -> Accesses:
    return merge(
        {Place.of(touch): Bytes(ranges.union(touch.ranges), touch.label)} for touch in touches
    )
