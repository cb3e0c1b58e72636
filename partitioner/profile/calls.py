"""Makes one call of an entry, through its parts on both sides, and counts it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import TypeVar

from partitioner.emulator import contracts
from partitioner.emulator.blocks import Block
from partitioner.emulator.instance import Instance, World
from partitioner.emulator.listing import Listing
from partitioner.emulator.machine import Aborted, Machine, Stuck
from partitioner.emulator.scenario import Reply
from partitioner.emulator.tee import Secrets
from partitioner.model import wire
from partitioner.model.interface import External, Side
from partitioner.optee.codes import TARGET_DEAD
from partitioner.profile.counter import Count, Counter
from partitioner.profile.host import Host
from partitioner.profile.memory import Ram

_Result = TypeVar("_Result")


@dataclass
class Cost:
    sides: dict[Side, Count] = field(default_factory=dict)
    ram: Ram = field(default_factory=Ram)

    @property
    def count(self) -> Count:
        total = Count()
        for count in self.sides.values():
            total.add(count)
        return total

    def add(self, other: "Cost") -> None:
        for side, count in other.sides.items():
            self.sides.setdefault(side, Count()).add(count)
        self.ram.cover(other.ram)


class Halves:
    """A started TA and, if `listings` has one, the host. `seed` chooses their entropy."""

    def __init__(
        self,
        externals: Collection[External],
        model: wire.Wire,
        listings: dict[Side, Listing],
        counter: Callable[[Machine, Listing], Counter],
        seed: int,
    ) -> None:
        machines = {side: Machine(listing.image) for side, listing in listings.items()}
        ta = machines["ta"]
        self.ta = Instance(ta, model)
        self.host = Host(machines["host"], model) if "host" in machines else None
        self._halves = [half for half in (self.ta, self.host) if half]
        for half in self._halves if seed else []:
            half.tee.state.secrets = Secrets(f"{half.tee.state.secrets.name} {seed}")
        by_contract = contracts.needing_the_tee(externals, listings["ta"], self.ta.tee)
        contracts.install(by_contract, ta, self.ta.tee, lambda _address, _size: None)
        self._counters = {side: counter(machines[side], listings[side]) for side in machines}
        # The wipe goes as deep as any entry may, so the entry's stack is measured before it.
        self._before_wipe = 0
        ta.on_reaching(ta.image.symbol("split_wipe_stack").address, self._measure)
        self._counters["ta"].count(self.ta.create)

    def _measure(self) -> None:
        self._before_wipe = self.ta.machine.stack_depth()

    def save(self) -> list[World]:
        return [half.save() for half in self._halves]

    def enter(self, worlds: list[World]) -> None:
        for half, world in zip(self._halves, worlds, strict=True):
            half.enter(world)

    def call(self, block: Block, clock: int) -> tuple[Reply, Cost]:
        """Runs the parts in order, until one fails. `clock` is the sampler's."""
        op, reply = block.operation, Reply(0, block)
        cost = Cost(ram=Ram(arguments=op.size))
        for half in self._halves:
            half.tee.heap_peak = sum(half.tee.state.sizes.values())
        if self.host:
            self.host.begin(op)
            cost.ram.arguments += self.host.local_size(op)
        commands = {command.part: command for command in op.commands}
        for index in range(max(len(op.parts), len(commands))):
            if index in commands:
                reply = self._in_ta(commands[index], reply.block, cost, clock)
            elif self.host:
                reply = self._in_host(self.host, op.parts[index], reply.block, cost, clock)
            if not reply.succeeded:
                break
        cost.ram.heap = sum(half.tee.heap_peak for half in self._halves)
        return reply, cost

    def _in_ta(self, command: wire.Command, block: Block, cost: Cost, clock: int) -> Reply:
        request = bytes(block.data)
        result, data = self._count("ta", lambda: self.ta.invoke(command, request), cost, clock)
        return Reply(result, Block(block.operation, data))

    def _in_host(self, host: Host, part: wire.Part, block: Block, cost: Cost, clock: int) -> Reply:
        try:
            return Reply(0, self._count("host", lambda: host.run(part, block), cost, clock))
        except Aborted:
            return Reply(TARGET_DEAD, block)
        except Stuck as error:
            advice = "; try without --host" if block.operation.commands else ""
            raise Stuck(f"in the host, {error}{advice}") from None

    def _count(self, side: Side, step: Callable[[], _Result], cost: Cost, clock: int) -> _Result:
        results: list[_Result] = []
        self._before_wipe = 0
        clock += sum(count.instructions for count in cost.sides.values())
        count = self._counters[side].count(lambda: results.append(step()), clock)
        ram = Ram(stack=count.stack_bytes)
        count.stack_bytes = self._before_wipe or count.stack_bytes
        cost.add(Cost({side: count}, ram))
        return results[0]
