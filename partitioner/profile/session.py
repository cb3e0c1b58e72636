"""Calls each entry of a service with inputs that it accepts, and counts the call."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from partitioner.base.errors import UsageError
from partitioner.emulator.blocks import Block
from partitioner.emulator.image import Image
from partitioner.emulator.inputs import takes
from partitioner.emulator.instance import World
from partitioner.emulator.listing import Listing
from partitioner.emulator.machine import Stuck
from partitioner.emulator.scenario import Reply, Scenario
from partitioner.model import wire
from partitioner.model.interface import Interface, Side
from partitioner.optee.codes import TARGET_DEAD
from partitioner.profile import memory
from partitioner.profile.calls import Cost, Halves
from partitioner.profile.counter import Counter


@dataclass(frozen=True)
class Settings:
    entries: Sequence[str]
    cold: bool = False
    period: int = 0
    inlined: bool = True
    runs: int = 1


@dataclass
class Measured:
    """One entry, summed over the runs."""

    # For each buffer that it takes, the `entry.parameter` whose bytes it got, or None.
    inputs: dict[str, str | None]
    cost: Cost = field(default_factory=Cost)
    by_run: list[int] = field(default_factory=list)  # instructions


@dataclass
class Profile:
    settings: Settings
    entries: dict[str, Measured] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)  # with the reason
    ram: memory.Ram = field(default_factory=memory.Ram)


def profile(
    interface: Interface, generated: Path, images: Mapping[Side, Image], settings: Settings
) -> Profile:
    model, found = wire.load(generated), Profile(settings)
    listings = {side: Listing(image) for side, image in images.items()}
    counter = functools.partial(Counter, period=settings.period, inlined=settings.inlined)
    for run in range(settings.runs):
        try:
            halves = Halves(interface.externals, model, listings, counter, run)
            session = _Session(halves, settings, run)
            found.missing |= session.play(model)
        except Stuck as error:
            raise UsageError(f"the TA could not be run: {error}") from None
        for name, (cost, inputs) in session.counted.items():
            measured = found.entries.setdefault(name, Measured(inputs))
            measured.cost.add(cost)
            measured.by_run.append(cost.count.instructions)
    # An entry that some run lacks would have too small a share.
    found.entries = {n: found.entries[n] for n in settings.entries if n not in found.missing}
    pools = model.kinds[-1].pool_end if model.kinds else 0
    found.ram = memory.Ram(pools, sum(map(memory.static_bytes, images.values())) - pools)
    for measured in found.entries.values():
        found.ram.cover(measured.cost.ram)
    return found


class _AllCounted(Exception):
    """No other entry need run."""


class _Session:
    """One run, as the `Runner` of a scenario."""

    def __init__(self, halves: Halves, settings: Settings, run: int) -> None:
        self._halves, self._settings, self._run = halves, settings, run
        # Runs start evenly spread over a period, so that they sample different instructions.
        self._clock = run * settings.period // settings.runs
        self._origins: dict[bytes, str] = {}
        self._rehearsed: tuple[Block, Reply, Cost, list[World]] | None = None
        self.counted: dict[str, tuple[Cost, dict[str, str | None]]] = {}

    def play(self, model: wire.Wire) -> dict[str, str]:
        """The reason for each entry that was not counted."""
        in_host = self._halves.host is not None
        try:
            outcome = Scenario(model, self, False, in_host, seed=self._run).play()
        except _AllCounted:
            return {}
        reasons = {op.name: "it runs in the host; try --host or --whole" for op in model.entries}
        refused = "it accepted none of the inputs that were tried"
        reasons |= dict.fromkeys(outcome.only_failed, refused) | outcome.unreached | outcome.stuck
        return {name: reasons[name] for name in self._settings.entries if name not in self.counted}

    def start(self, caller: wire.Caller | None) -> None:
        self._halves.ta.open_session(caller)

    def finish(self) -> None:
        self._halves.ta.close_session()

    def attempt(self, block: Block) -> Reply:
        before = self._halves.save()
        try:
            reply, cost = self._halves.call(block, self._clock)
            self._rehearsed = block, reply, cost, self._halves.save()
        finally:
            self._halves.enter(before)
        return reply

    def probe(self, block: Block) -> None:
        """Only accepted inputs are profiled."""

    def commit(self, block: Block) -> Reply:
        op, before = block.operation, self._halves.save()
        rehearsed, self._rehearsed = self._rehearsed, None
        if rehearsed and rehearsed[0] is block:
            _, reply, cost, after = rehearsed
            self._halves.enter(after)
        else:
            reply, cost = self._halves.call(block, self._clock)
        if reply.result == TARGET_DEAD:
            self._halves.enter(before)
        if not reply.succeeded:
            return reply
        inputs = self._trace(block, reply.block)
        if op.name in self._settings.entries and op.name not in self.counted:
            self.counted[op.name] = self._warm(block) or cost, inputs
            if set(self.counted) == set(self._settings.entries):
                raise _AllCounted
        return reply

    def _warm(self, block: Block) -> Cost | None:
        """The cost of the same call again, now that its caches are filled."""
        if self._settings.cold or not any(part.caches for part in block.operation.parts):
            return None
        before = self._halves.save()
        again, cost = self._halves.call(block, self._clock)
        self._halves.enter(before)
        return cost if again.succeeded else None

    def _trace(self, request: Block, reply: Block) -> dict[str, str | None]:
        """Says where each buffer came from, and remembers this call's for later ones."""
        op = request.operation
        buffers = [value for value in op.values if value.form == "bytes"]
        inputs = {v.name: self._origins.get(request.get(v)) for v in buffers if takes(v)}
        for value in buffers:
            if data := reply.get(value):
                self._origins.setdefault(data, f"{op.name}.{value.name}")
        return inputs
