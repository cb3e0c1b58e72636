"""The structs that hold caches and the state of a cut entry.

Members are plain bytes, since the types of the locals that live in them may be private to
different files. Each local becomes a pointer to its member.
"""

from dataclasses import dataclass, field, replace

from msgspec import Struct

from partitioner.base.names import numbered
from partitioner.model.program import Variable
from partitioner.model.ranges import round_up


class Storage(Struct, frozen=True):
    """A struct that the rewriter defines. All zeros is its empty state."""

    type: str  # as C spells it in the file of the entry
    size: int  # an upper bound
    align: int


@dataclass(frozen=True)
class Member:
    name: str
    size: int
    align: int = 1
    is_flag: bool = False

    @staticmethod
    def holding(variable: Variable) -> "Member":
        return Member(
            variable.name, variable.type.size, max(variable.type.align, variable.alignment)
        )


@dataclass
class Record:
    tag: str
    purpose: str
    members: list[Member] = field(default_factory=list)

    def add(self, member: Member) -> str:
        """Adds a member, under another name if its own is taken."""
        name = numbered(member.name, {each.name for each in self.members})
        self.members.append(replace(member, name=name))
        return name

    @property
    def storage(self) -> Storage:
        align = max((member.align for member in self.members), default=1)
        return Storage(f"struct {self.tag}", size_of(self.members), align)


def size_of(members: list[Member]) -> int:
    size = 0
    for member in packed(members):
        size = round_up(size, member.align) + member.size
    return round_up(size, max((member.align for member in members), default=1))


def packed(members: list[Member]) -> list[Member]:
    return sorted(members, key=lambda member: -member.align)
