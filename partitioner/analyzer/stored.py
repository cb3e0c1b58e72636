"""The stored integers whose ranges the engine may rely on, if a load then checks them."""

import math

from msgspec.structs import replace

from partitioner.model import ranges, shapes
from partitioner.model.analysis import StoredRange
from partitioner.model.interface import Interface
from partitioner.model.program import Program
from partitioner.model.request import StoredField

_MOST_ELEMENTS = 1024


def fields(program: Program, interface: Interface) -> list[StoredField]:
    persistent = (each for each in program.globals if each.id in interface.persistent)
    owners = [(kind.name, False, kind.type, kind.stored) for kind in interface.kinds if kind.stored]
    owners += [(each.id, True, each.type, [(0, each.type.size)]) for each in persistent]
    found = []
    for owner, is_global, ctype, kept in owners:
        for name, integer, spot in shapes.integers(ctype):
            if math.prod(count for count, _ in spot.repeats) > _MOST_ELEMENTS:
                continue
            offsets = shapes.offsets(spot)
            own = ranges.union((at, at + spot.size) for at in offsets)
            if ranges.common(own, ranges.union(kept)) == own:
                found.append(
                    StoredField(
                        owner=owner,
                        is_global=is_global,
                        name=name,
                        size=spot.size,
                        signed=integer.signed,
                        offsets=offsets,
                        range=None,
                    )
                )
    return found


def limited(offered: list[StoredField], checked: list[StoredRange]) -> list[StoredField]:
    limits = {(each.owner, each.is_global, each.name): (each.least, each.most) for each in checked}
    return [
        replace(field, range=limits[key])
        for field in offered
        if (key := (field.owner, field.is_global, field.name)) in limits
    ]
