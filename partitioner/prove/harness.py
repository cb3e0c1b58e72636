"""Writes the C from which Eva starts, and runs Eva on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count

from partitioner.model import wire
from partitioner.model.service import Service
from partitioner.prove import eva, frama, labels, scalars, stubs
from partitioner.prove.cases import Case, Length
from partitioner.prove.scalars import Bounds, Scalar

MOST_HINTS = 4  # each costs every loop another turn
HEAP = ("malloc", "calloc", "free")
PREFIX = "secrecy-"


@dataclass(frozen=True)
class Attempt:
    """One way to run Eva. Each is sound by itself, so what any of them shows holds."""

    options: tuple[str, ...]
    taint: bool
    length: Length | None = None  # whose pieces are run one by one


def _hints(service: Service) -> list[int]:
    """The longest arrays in structures. Eva by itself tries only the numbers that a loop names."""
    members = (member.type for named in service.program.types for member in named.type.fields)
    lengths = {member.count for member in members if member.category == "array" and member.count}
    return sorted(lengths)[-MOST_HINTS:]


def _cached(service: Service, kind: wire.Pool) -> list[Scalar]:
    plan = service.halves.plan if service.halves else None
    if not plan or not kind.cache_size:
        return []
    (record,) = (each for each in plan.records if each.storage.type == plan.caches[kind.name].type)
    return list(scalars.in_cache(kind, record))


class Harness:
    def __init__(self, space: frama.Workspace, service: Service, for_safety: bool) -> None:
        """Raises stubs.NotCovered."""
        self.space, self.service, self.for_safety = space, service, for_safety
        self.hints = _hints(service) if for_safety else []
        self.labels = labels.Labels(service)
        self.stubs = stubs.Stubs(space, service)
        self.stubs.check_memory()
        self.stubs.add_externals()
        self.stubs.add_storage()
        self.stubs.add_globals(self.labels.globals)
        self.of_kinds = {
            kind.name: [
                each
                for each in scalars.within(kind.type, kind.name)
                if each.is_bool or self.labels.is_public(kind.name, each.offset)
            ]
            + _cached(service, space.service.kind(kind.name))
            for kind in service.interface.kinds
        }
        self.of_globals = [each for variable in self.stubs.globals for each in variable.scalars]
        self.scalars = [*chain(*self.of_kinds.values()), *self.of_globals]
        self._jobs = count()
        space.write("prelude.h", space.render("prelude.h", stores=self.stubs.stores))

    def bools_of(self, kind: wire.Pool) -> list[Scalar]:
        """All that has bounds in storage, where an older version may have left any integer."""
        return [each for each in self.of_kinds.get(kind.name, []) if each.is_bool]

    def _builtins(self) -> list[str]:
        heap = [name for name in HEAP if f"split_{name}" in self.stubs.undefined]
        pairs = ["split_proof_launder:Frama_C_memcpy", *(f"split_{n}:Frama_C_{n}" for n in heap)]
        callers = ["-eva-alloc-functions", ",".join(f"split_{n}" for n in heap)] if heap else []
        return ["-eva-builtin", ",".join(pairs), *callers]

    def run(
        self, batch: Sequence[Case], attempt: Attempt, bounds: Mapping[Scalar, Bounds]
    ) -> tuple[bool, str]:
        """From any state within `bounds`. With no case, it only shows the globals' first values."""
        build = self.space.service.ta
        job = f"{PREFIX}{batch[0].name if batch else 'start'}-{next(self._jobs)}"
        has_formats = "split_formats.c" in build.glue
        text = self.space.render(
            "secrecy.c",
            cases=batch,
            attempt=attempt,
            harness=self,
            bounds=bounds,
            has_storage=has_formats,
            most_objects=max((len(case.objects) for case in batch), default=0),
        )
        self.space.write(f"{job}.c", text)
        units = [f"ta/{unit}" for unit in build.service + ["split_formats.c"] * has_formats]
        arguments = [f"{job}.c", *units, *self.stubs.units, *eva.OPTIONS, *eva.AS_BUILT]
        arguments += [*self._builtins(), *attempt.options]
        arguments += eva.TAINT if attempt.taint else ()
        arguments += ["-main", "split_proof_main", *(["-lib-entry"] if batch else [])]
        return self.space.run(job, arguments, "-include prelude.h")
