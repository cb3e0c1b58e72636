"""Shares out each kind's cache among the work that its entries could hoist."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from partitioner.base.names import identifier
from partitioner.model.interface import Kind
from partitioner.model.storage import Member, Record, size_of
from partitioner.placement.groups import Group
from partitioner.placement.sharing import Fingerprints
from partitioner.placement.syntax import Syntax

DEFAULT_LIMIT = 64 * 1024  # bytes
# Copies are aligned so that they can move whole registers.
COPY_ALIGN = 8


@dataclass(frozen=True)
class Slot:
    """The members of a cache that belong to one group, in the order of `members(group)`."""

    record: str  # the struct's tag
    ready: str
    members: tuple[str, ...]


@dataclass
class Cache:
    record: Record
    slots: dict[Group, Slot] = field(default_factory=dict)


def members(group: Group) -> list[Member]:
    """The locals that move, then each range that is copied."""
    return [
        *(Member.holding(each.frame.function.variables[each.index]) for each in group.moved),
        *(
            Member(local.name, end - start, COPY_ALIGN if (end - start) % COPY_ALIGN == 0 else 1)
            for run in group.runs
            for local, saved in run.saved.items()
            for start, end in saved
        ),
    ]


def allot(kind: Kind, groups: list[Group], syntax: Syntax) -> Cache:
    """Takes the most steps for each byte first, while the kind's limit allows."""
    limit = DEFAULT_LIMIT if kind.cache_limit is None else kind.cache_limit
    name = identifier(kind.name)
    cache = Cache(Record(f"split_cache_{name}", f"Work that depends only on one {name}."))
    fingerprints = Fingerprints(syntax)
    waiting: dict[Hashable, list[Group]] = {}
    placed: dict[Hashable, Slot] = {}

    def offer(group: Group) -> None:
        waiting.setdefault(fingerprints.of(group), []).append(group)

    for group in groups:
        offer(group)
    while waiting:
        key = max(waiting, key=lambda key: sum(each.steps / each.size for each in waiting[key]))
        same = waiting.pop(key)
        needed = members(same[0])
        if key not in placed and size_of([*cache.record.members, *needed, Member("", 1)]) <= limit:
            names = tuple(cache.record.add(member) for member in needed)
            ready = cache.record.add(Member(f"{names[0]}_ready", 1, is_flag=True))
            placed[key] = Slot(cache.record.tag, ready, names)
        for group in same:
            if key in placed:
                cache.slots[group] = placed[key]
            else:
                for smaller in group.smaller:
                    offer(smaller)
    return cache
