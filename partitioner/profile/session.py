"""Calls each entry of a TA with inputs that it accepts, and counts the call."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from partitioner.ct import contracts
from partitioner.ct.blocks import Block
from partitioner.ct.image import Image
from partitioner.ct.instance import TARGET_DEAD, Instance
from partitioner.ct.listing import Listing
from partitioner.ct.machine import Machine, Stuck
from partitioner.ct.scenario import Reply, Scenario
from partitioner.ct.worlds import send
from partitioner.errors import UsageError
from partitioner.glue import wire
from partitioner.model.interface import Interface
from partitioner.profile.counter import Count, Counter


@dataclass(frozen=True)
class Settings:
    entries: Sequence[str]
    cold: bool = False
    period: int = 0
    inlined: bool = True


def profile(
    interface: Interface, generated: Path, image: Image, settings: Settings
) -> tuple[dict[str, Count], dict[str, str]]:
    """The counts by entry, and the reason for each entry that has none."""
    model, machine = wire.load(generated), Machine(image)
    instance = Instance(machine, model)
    contracts.install(interface, machine, instance.tee, lambda _address, _size: None)
    counter = Counter(machine, Listing(image), settings.period, settings.inlined)
    session = _Session(instance, counter, settings.cold)
    try:
        counter.count(instance.create)
        outcome = Scenario(model, session, thorough=False).play()
    except Stuck as error:
        raise UsageError(f"the TA could not be run: {error}") from None
    reasons = {op.name: "it runs in the host; try --whole" for op in model.entries}
    reasons |= dict.fromkeys(outcome.only_failed, "it accepted none of the inputs that were tried")
    reasons |= outcome.unreached | outcome.stuck
    counts = {name: session.counts[name] for name in settings.entries if name in session.counts}
    return counts, {name: reasons[name] for name in settings.entries if name not in counts}


class _Session:
    def __init__(self, instance: Instance, counter: Counter, cold: bool) -> None:
        self._instance, self._counter, self._cold = instance, counter, cold
        self.counts: dict[str, Count] = {}
        # The wipe goes as deep as any entry may, so the stack is measured before it.
        self._depth = 0
        machine = instance.machine
        machine.on_reaching(machine.image.symbol("split_wipe_stack").address, self._measure)

    def _measure(self) -> None:
        self._depth = self._instance.machine.stack_depth()

    def start(self, caller: wire.Caller | None) -> None:
        self._instance.open_session(caller)

    def finish(self) -> None:
        self._instance.close_session()

    def attempt(self, block: Block) -> Reply:
        before = self._instance.save()
        try:
            return self._count(block)[0]
        finally:
            self._instance.enter(before)

    def probe(self, block: Block) -> None:
        """Only accepted inputs are profiled."""

    def commit(self, block: Block) -> Reply:
        op, before = block.operation, self._instance.save()
        reply, count = self._count(block)
        if reply.result == TARGET_DEAD:
            self._instance.enter(before)
        if not reply.succeeded or op.name in self.counts:
            return reply
        self.counts[op.name] = count
        if not self._cold and any(part.caches for part in op.parts):
            before = self._instance.save()
            again, warm = self._count(block)
            self._instance.enter(before)
            if again.succeeded:
                self.counts[op.name] = warm
        return reply

    def _count(self, block: Block) -> tuple[Reply, Count]:
        total, depths = Count(), []

        def invoke(command: wire.Command, request: Block) -> tuple[int, bytes]:
            answers: list[tuple[int, bytes]] = []
            data = bytes(request.data)
            total.add(
                self._counter.count(lambda: answers.append(self._instance.invoke(command, data)))
            )
            depths.append(self._depth)
            return answers[0]

        reply = send(block, invoke)
        total.stack_bytes = max(depths)
        return reply, total
