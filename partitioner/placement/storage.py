"""The structs that hold caches and the state of a cut entry.

Members are plain bytes, since the types of the locals that live in them may be private to
different files. Each local becomes a pointer to its member.
"""

import re
from dataclasses import dataclass, field, replace

from partitioner.model.halves import Storage
from partitioner.model.program import Variable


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
        name = unused_name(member.name, {each.name for each in self.members})
        self.members.append(replace(member, name=name))
        return name

    @property
    def storage(self) -> Storage:
        align = max((member.align for member in self.members), default=1)
        return Storage(f"struct {self.tag}", size_of(self.members), align)

    def definition(self) -> str:
        lines = [f"/* {self.purpose} */", f"struct {self.tag} {{"]
        for member in _packed(self.members):
            align = f"_Alignas({member.align}) " if member.align > 1 else ""
            count = "" if member.is_flag else f"[{member.size}]"
            lines.append(f"\t{align}unsigned char {member.name}{count};")
        return "\n".join([*lines, "};"])


def size_of(members: list[Member]) -> int:
    size = 0
    for member in _packed(members):
        size = _round_up(size, member.align) + member.size
    return _round_up(size, max((member.align for member in members), default=1))


def identifier(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", "_", name)


def unused_name(wanted: str, taken: set[str]) -> str:
    name, count = wanted, 1
    while name in taken:
        count += 1
        name = f"{wanted}_{count}"
    return name


def _packed(members: list[Member]) -> list[Member]:
    return sorted(members, key=lambda member: -member.align)


def _round_up(size: int, align: int) -> int:
    return -(-size // align) * align
