"""Makes each call in several worlds that differ only in their secrets, and compares traces."""

import functools
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from partitioner.ct import crossings
from partitioner.ct.labels import SecretBytes
from partitioner.ct.tracer import Derailed, Leak, Tracer
from partitioner.emulator.blocks import Block
from partitioner.emulator.inputs import takes
from partitioner.emulator.instance import Instance, World
from partitioner.emulator.scenario import Reply
from partitioner.emulator.tee import Secrets
from partitioner.model import wire
from partitioner.optee.codes import TARGET_DEAD

# Against a reference world of random secrets. Constant ones reach what random ones never do.
OTHER_SECRETS = (Secrets("random"), Secrets("zeros", b"\0"), Secrets("ones", b"\xff"))


class Worlds:
    def __init__(
        self,
        instance: Instance,
        tracer: Tracer,
        secret: SecretBytes,
        others: int,
        once: Collection[str] = (),
        partly: Collection[str] = (),
    ) -> None:
        """The entries in `once` are not probed after their first success.

        Those in `partly` may break when their waived code is steered.
        """
        self._instance, self._tracer, self._secret = instance, tracer, secret
        self.leaks: dict[Leak, str] = {}  # each with the first entry that showed it
        # By entry and value, whether a declassification may have been missed by then.
        self.crossings: dict[tuple[str, str], bool] = {}
        self.calls = 0
        self.left_out: Counter[str] = Counter()  # probes, by entry
        self.derailed: dict[str, int] = {}  # by entry, the least percentage of a path followed
        self._once, self._partly = once, partly
        self._crossed: list[str] = []
        self._finished: set[str] = set()
        instance.machine.keep(secret.regions)
        self._reference = instance.save()
        self._others = []
        for secrets in OTHER_SECRETS[:others]:
            instance.enter(self._reference)
            instance.tee.state.secrets = replace(secrets)
            for address, size in secret.regions:
                instance.machine.write(address, instance.tee.state.secrets.draw(size))
            self._others.append(instance.save())

    def create(self) -> None:
        self._compare("", self._instance.create, self._instance.create)

    def start(self, caller: wire.Caller | None) -> None:
        step = functools.partial(self._instance.open_session, caller)
        self._compare("", step, step)

    def finish(self) -> None:
        self._compare("", self._instance.close_session, self._instance.close_session)

    def attempt(self, block: Block) -> Reply:
        return self.rehearse(block)[0]

    def rehearse(self, block: Block) -> tuple[Reply, list[bytes]]:
        """An attempt, with all that it declassifies."""
        lengths = []

        def invoke(command: wire.Command, request: Block) -> tuple[int, bytes]:
            done = self._tracer.record(lambda: self._instance.invoke(command, bytes(request.data)))
            lengths.append(self._tracer.recorded_blocks)
            return done

        self._instance.enter(self._reference)
        with self._tracer.without_coverage(), self._tracer.marks.forcing(block.forced) as seen:
            return replace(send(block, invoke), progress=sum(lengths)), seen

    def probe(self, block: Block) -> None:
        if block.operation.name in self._finished:
            self.left_out[block.operation.name] += 1
            return
        with self.taken_back(), self._tracer.marks.forcing(block.forced):
            send(block, self._invoke)

    @contextmanager
    def taken_back(self) -> Iterator[None]:
        before = self._reference, list(self._others)
        try:
            yield
        finally:
            self._reference, self._others = before

    def commit(self, block: Block) -> Reply:
        before = self._reference, list(self._others)
        try:
            with self._tracer.marks.forcing(block.forced):
                reply = send(block, self._invoke)
        except BaseException:
            self._reference, self._others = before
            raise
        if reply.result == TARGET_DEAD:
            self._reference, self._others = before
        elif reply.succeeded:
            if block.operation.name in self._once:
                self._finished.add(block.operation.name)
            self._others = [self._vary_objects(world, reply.block) for world in self._others]
        return reply

    def _invoke(self, command: wire.Command, request: Block) -> tuple[int, bytes]:
        instance = self._instance
        answers: list[crossings.Answer] = []

        def with_other_secrets() -> None:
            block = request.copy()
            for value in filter(takes, request.operation.values):
                for start, end in value.secret:
                    block.put(value, instance.tee.state.secrets.draw(end - start), start)
            theirs = instance.invoke(command, bytes(block.data))
            self._crossed = crossings.differing(request.operation, answers[0], theirs)

        self.calls += 1
        self._compare(
            request.operation.name,
            lambda: answers.append(instance.invoke(command, bytes(request.data))),
            with_other_secrets,
        )
        return answers[0]

    def _compare(self, entry: str, first: Callable[[], None], other: Callable[[], None]) -> None:
        instance = self._instance
        instance.enter(self._reference)
        self._tracer.record(first)
        self._reference = instance.save()
        for index, world in enumerate(self._others):
            instance.enter(world)
            self._crossed = []
            try:
                leaks = self._tracer.compare(other)
                is_whole = all(each.rule != "secret-branch" for each in leaks)
            except Derailed as error:
                if entry not in self._partly:
                    raise
                self.derailed[entry] = min(error.percent, self.derailed.get(entry, 100))
                leaks, is_whole = [], False
            # A run that was cut short is reported for that.
            for name in self._crossed if is_whole else []:
                self.crossings.setdefault((entry, name), self._tracer.marks.in_doubt)
            for leak in leaks:
                self.leaks.setdefault(leak, entry)
            if not is_whole:
                # This world then goes on from the reference's state.
                secrets = instance.tee.state.secrets
                instance.enter(self._reference)
                instance.tee.state.secrets = secrets
            self._others[index] = instance.save()

    def _vary_objects(self, world: World, reply: Block) -> World:
        """Bytes may be secret by declaration alone, whatever was stored in them."""
        instance = self._instance
        instance.enter(world)
        secrets = instance.tee.state.secrets
        for value in reply.operation.values:
            if value.form != "handle" or not (value.flow == "new" or value.written):
                continue
            ranges = self._secret.of_kind(str(value.kind), inferred=secrets.fill is not None)
            kind = instance.model.kind(value.kind)
            if ranges and (address := instance.find(kind, reply.number(value))):
                for start, end in ranges:
                    instance.machine.write(address + start, secrets.draw(end - start))
        return instance.save()


def send(block: Block, invoke: Callable[[wire.Command, Block], tuple[int, bytes]]) -> Reply:
    """Sends each command of an operation, until one fails. The host's parts are not run."""
    reply = Reply(0, block)
    for command in block.operation.commands:
        result, data = invoke(command, reply.block)
        reply = Reply(result, Block(block.operation, data))
        if not reply.succeeded:
            break
    return reply
