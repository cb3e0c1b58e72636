"""What Eva runs: each command, destructor and migration function, and how its inputs are parted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from partitioner.emulator.blocks import Block
from partitioner.model import lengths, stored, wire
from partitioner.model.interface import Evolution, Interface
from partitioner.model.ranges import ByteRange
from partitioner.prove import interface, labels, scalars
from partitioner.prove.contracts import Thunk
from partitioner.prove.scalars import Scalar

EACH_LENGTH = 64  # up to this maximum, every length is tried by itself


@dataclass(frozen=True)
class Length:
    """An integer of the request from which lengths are computed."""

    offset: int
    size: int
    longest: int

    @property
    def pieces(self) -> list[tuple[int, int]]:
        """Closed intervals that cover all its values.

        Eva loses the link between a length and what is computed from it, and so overshoots by up
        to an interval's width. Hence none is wider than its distance from either end.
        """
        starts = set(range(self.longest + 1)) if self.longest <= EACH_LENGTH else set()
        for power in range(self.longest.bit_length() - 1):
            starts |= {2**power, self.longest + 1 - 2**power}
        cuts = sorted(starts | {0, self.longest + 1, 256**self.size})
        return [(start, end - 1) for start, end in pairwise(cuts)]


@dataclass
class Case:
    name: str
    call: str
    size: int = wire.HEADER_SIZE  # of `block`
    objects: list[tuple[wire.Pool, bool]] = field(default_factory=list)  # and whether it is new
    # For each way in which handles may coincide, the object that each of them finds.
    aliases: list[tuple[int, ...]] = field(default_factory=lambda: [()])
    lengths: list[Length] = field(default_factory=list)
    secret_inputs: list[ByteRange] = field(default_factory=list)
    shown: list[ByteRange] = field(default_factory=list)
    thunk: Thunk | None = None
    checked_bools: list[Scalar] = field(default_factory=list)  # of the frame, when `thunk` starts
    stored_bools: list[Scalar] = field(default_factory=list)  # of `block`
    keeps_objects: bool = True
    loads: bool = False
    migrates: bool = False


def aliases(handles: Sequence[wire.Value]) -> list[tuple[int, ...]]:
    """I3 shows that the glue refuses one handle twice if either use writes or consumes it."""

    def is_shared(value: wire.Value) -> bool:
        return value.flow == "handle" and not (value.written or value.consumed)

    ways: list[tuple[int, ...]] = [()]
    for index, value in enumerate(handles):
        alike = [i for i in range(index) if handles[i].kind == value.kind and is_shared(handles[i])]
        ways = [
            (*way, target)
            for way in ways
            for target in (index, *(i for i in alike if way[i] == i and is_shared(value)))
        ]
    return ways


def _lengths(op: wire.Operation) -> list[Length]:
    found: dict[str, Length] = {}
    for value in op.values:
        for read in lengths.reads(value.length):
            block = Block(op)
            block.fit({value.name: value.size})
            source = op.value(read.value)
            found.setdefault(source.name, Length(source.offset, read.size, block.number(source)))
    return list(found.values())


def _command(service: wire.Wire, op: wire.Operation) -> Case:
    (command,) = op.commands
    handles = [v for flow in ("handle", "new") for v in op.values if v.flow == flow and v.kind]
    inputs = [value for value in op.values if value.flow in ("in", "inout")]
    secret = [(v.offset + start, v.offset + end) for v in inputs for start, end in v.secret]
    released = [(v.offset, v.offset + v.size) for v in op.values if v.release]
    unchanged = [
        (v.offset, v.offset + v.size) for v in inputs if v.secret and v.flow == "in"
    ]  # I3 shows that inputs are not written
    return Case(
        name=command.name,
        call=f"res = run_{command.name}(&session, block)",
        size=op.size,
        objects=[(service.kind(v.kind), v.flow == "new") for v in handles],
        aliases=aliases(handles),
        lengths=_lengths(op),
        secret_inputs=secret,
        shown=labels.without([(0, op.size)], released + unchanged),
        thunk=Thunk(op, op.parts[command.part]) if op.parts else None,
        checked_bools=[each for value in inputs for each in scalars.bools_of(value)],
        loads=op.role == "load",
    )


def _migrations(
    form: stored.Format | None, evolution: Evolution, kind: wire.Pool | None
) -> Iterator[Case]:
    """The old data lies in `block`. The host learns whether the function refuses it."""
    for emitted, declared in zip(
        form.migrations if form else [], evolution.migrations, strict=True
    ):
        yield Case(
            name=emitted.thunk,
            call=f"res = {emitted.thunk}({'object_0, ' if kind else ''}block)",
            size=emitted.old.size,
            objects=[(kind, False)] if kind else [],
            aliases=[(0,)] if kind else [()],
            secret_inputs=declared.secret,
            stored_bools=[each for each in scalars.within(declared.old, "old") if each.is_bool],
            migrates=True,
        )


def collect(service: wire.Wire, declared: Interface) -> list[Case]:
    found = [_command(service, op) for op in service.operations if interface.is_covered(op)]
    for kind in declared.kinds:
        pool = service.kind(kind.name)
        if pool.destructor:
            found.append(
                Case(
                    name=pool.destructor,
                    call=f"{pool.destructor}(object_0)",
                    objects=[(pool, False)],
                    aliases=[(0,)],
                    keeps_objects=False,
                )
            )
        found += _migrations(pool.format, kind.evolution, pool)
    return [*found, *_migrations(service.state, declared.evolution, None)]
