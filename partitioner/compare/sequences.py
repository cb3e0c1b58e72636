"""Sequences of calls in which a wrong cache or cut would show, from the interface alone."""

import itertools
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from partitioner.compare.lockstep import Lockstep
from partitioner.compare.outcome import parameters
from partitioner.emulator import inputs
from partitioner.emulator.blocks import Block
from partitioner.emulator.inputs import Inputs, takes
from partitioner.model import lengths, wire
from partitioner.model.wire import Operation, Value

_CALLS_OF_AN_ENTRY, _FEWEST_CALLS, _CALLS_IN_A_SESSION = 12, 60, 30
_HANDLES = 2  # of a kind: few, so that each is used often
_CONSTANTS_IN_TURN = 8
_TRIES = 3  # to make one


class Sequences:
    """`constants` gives, for each entry, numbers that its code may test for."""

    def __init__(
        self, model: wire.Wire, runner: Lockstep, constants: Mapping[str, Sequence[int]]
    ) -> None:
        self._model, self._runner, self._constants = model, runner, constants
        self._random = random.Random(0)
        self._inputs = Inputs(self._random)
        self._allowed: list[Operation] = []
        self._tried: Counter[str] = Counter()

    def play(self) -> None:
        callers = [None, *self._model.callers]
        waiting = self._model.entries
        for caller in callers:
            with self._session(caller):
                for op in [op for op in waiting if op in self._allowed]:
                    waiting.remove(op)
                    if _pairs(op) or any(part.caches for part in op.parts):
                        self._go_round(op)
                    self._try_constants(op)
        total = max(_FEWEST_CALLS, _CALLS_OF_AN_ENTRY * len(self._model.entries))
        sessions = max(len(callers), total // _CALLS_IN_A_SESSION)
        for caller in itertools.islice(itertools.cycle(reversed(callers)), sessions):
            with self._session(caller):
                self._wander()

    @contextmanager
    def _session(self, caller: wire.Caller | None) -> Iterator[None]:
        self._allowed = [op for op in self._model.operations if op.admits(caller)]
        self._inputs = Inputs(self._random)
        with self._runner.taken_back():
            self._runner.start(caller)
            yield
            self._runner.finish()

    def _go_round(self, op: Operation) -> None:
        """Cold and warm; with one handle twice; and after each entry that changes a handle."""
        with self._runner.taken_back():
            if (handles := self._handles_for(op)) is None:
                return
            self._call(op, handles, usual=True)
            for one, other in _pairs(op):
                self._call(op, handles | {other.name: handles[one.name]}, usual=True)
                self._call(
                    op,
                    handles | {one.name: handles[other.name], other.name: handles[one.name]},
                    usual=True,
                )
            for writer, value in itertools.product(self._allowed, _taken(op)):
                for changed in [
                    v
                    for v in _taken(writer)
                    if v.written and not v.consumed and v.kind == value.kind
                ]:
                    if theirs := self._handles_for(writer, {changed.name: handles[value.name]}):
                        self._call(writer, theirs, usual=True, kept=handles)
                        self._call(op, handles, usual=True)
            self._call(op, handles)

    def _try_constants(self, op: Operation) -> None:
        """Each as every length, and as every integer that is no length."""
        variable, numbers = [value for value in op.values if value.length], inputs.numbers(op)
        if not (variable or numbers):
            return
        with self._runner.taken_back():
            handles = self._handles_for(op)
            for constant in (
                self._constants[op.name][:_CONSTANTS_IN_TURN] if handles is not None else []
            ):
                block = self._known(op, handles)
                block.fit({v.name: min(constant, v.maximum) * v.element for v in variable})
                for value in numbers:
                    block.put_number(value, constant)
                self._runner.probe(block)

    def _known(self, op: Operation, handles: Mapping[str, int] | None = None) -> Block:
        """A call that has succeeded, if one has."""
        accepted = self._runner.accepted.get(op.name)
        block = self._random.choice(accepted).copy() if accepted else next(self._inputs.fill(op))
        for name, handle in (handles or {}).items():
            block.put_number(op.value(name), handle)
        return block

    def _wander(self) -> None:
        usable = [op for op in self._allowed if op.role == "entry"]
        for _ in range(_CALLS_IN_A_SESSION):
            if not (usable := [op for op in usable if self._runner.can_afford(op)]):
                return
            op = min(self._random.choices(usable, k=3), key=lambda each: self._tried[each.name])
            self._tried[op.name] += 1
            if (handles := self._handles_for(op)) is None:
                continue
            if _pairs(op) and self._random.random() < 0.3:
                one, other = self._random.choice(_pairs(op))
                handles[other.name] = handles[one.name]
            self._call(op, handles)
            if handles and self._random.random() < 0.1:
                self._retire(self._random.choice(_taken(op)), handles)

    def _retire(self, value: Value, handles: dict[str, int]) -> None:
        """Closes a handle, so that its slot is used again. One that can be stored comes back."""
        handle = handles[value.name]
        steps = {op.role: op for op in self._allowed if op.kind == value.kind}
        if handle not in self._runner.handles(value.kind):
            return
        blocks = [Block(steps[role]) for role in ("store", "load") if role in steps]
        name = self._random.randbytes(8)
        for block in blocks:
            block.put(block.operation.value("name"), name)
            block.put_number(block.operation.value("name_size"), len(name))
            block.put_number(block.operation.value("handle"), handle)
        for block in blocks[:1]:
            self._runner.offer(block)
        self._runner.close(handle)
        for block in blocks[1:]:
            self._runner.offer(block)

    def _handles_for(
        self, op: Operation, given: Mapping[str, int] = {}, depth: int = 0
    ) -> dict[str, int] | None:
        """Different ones, which are made if need be."""
        chosen = dict(given)
        for value in (value for value in _taken(op) if value.name not in given):
            for _ in range(_TRIES):
                if not set(self._runner.handles(value.kind)) - set(chosen.values()):
                    self._make(value.kind, depth, chosen)
            if not (
                free := [h for h in self._runner.handles(value.kind) if h not in chosen.values()]
            ):
                return None
            chosen[value.name] = self._random.choice(free)
        return chosen

    def _make(self, kind: str | None, depth: int, kept: Mapping[str, int]) -> None:
        makers = [
            op
            for op in self._allowed
            if op.role == "entry" and op.name in self._runner.accepted
            if any(value.flow == "new" and value.kind == kind for value in op.values)
        ]
        if makers and depth < len(self._model.kinds):
            maker = self._random.choice(makers)
            if (handles := self._handles_for(maker, depth=depth + 1)) is not None:
                self._call(maker, handles, usual=True, kept=kept)

    def _call(
        self,
        op: Operation,
        handles: Mapping[str, int],
        usual: bool = False,
        kept: Mapping[str, int] = {},
    ) -> None:
        """A `usual` call is meant to succeed."""
        for kind in (value.kind for value in op.values if value.flow == "new"):
            spare = [
                h
                for h in self._runner.handles(kind)
                if h not in [*handles.values(), *kept.values()]
            ]
            if spare and len(self._runner.handles(kind)) >= min(
                _HANDLES, self._model.kind(kind).quota
            ):
                self._runner.close(self._random.choice(spare))
        for block in self._blocks(op, usual):
            for name, handle in handles.items():
                block.put_number(op.value(name), handle)
            reply = self._runner.offer(block)
            if reply and reply.succeeded:
                self._inputs.remember(block, reply.block)
            if not usual or not reply or reply.succeeded:
                return

    def _blocks(self, op: Operation, usual: bool) -> Iterator[Block]:
        fed, known = next(self._inputs.fill(op)), self._known(op)
        if usual:
            if any(value.flow == "new" for value in op.values):
                yield self._changed(known, 1)  # so that two objects differ
            yield from (fed, known)
        else:
            yield self._changed(
                self._random.choice([fed, known]), self._random.choice([0.2, 0.5, 1])
            )

    def _changed(self, start: Block, chance: float) -> Block:
        op, block, choose = start.operation, start.copy(), self._random.choice
        constants = [0, 1, 2, 3, *self._constants[op.name]]
        counts = {leaf.value for value in op.values for leaf in lengths.reads(value.length)}
        counts |= {value.set_through for value in op.values if value.set_through}
        for value in parameters(op):
            if not takes(value) or value.name in counts or self._random.random() >= chance:
                continue
            if value.form == "integer":
                edge = choose([-1, 2 ** (8 * value.size - 1), self._random.randrange(256)])
                block.put_number(value, choose([choose(constants), choose(constants) + 1, edge]))
                continue
            # Small bytes take the branches that uniform ones would miss.
            table = choose([bytes(range(256)), bytes(range(256)), bytes(range(4)) * 64])
            block.put(value, self._random.randbytes(value.size).translate(table))
            if self._random.random() < 0.3:
                block.put(value, bytes([choose(constants) % 256]), choose([0, value.size - 1]))
        sizes = {}
        for value in op.values:
            if value.length and self._random.random() < chance:
                most = value.maximum
                count = choose([0, 1, most - 1, most, choose(constants), choose(constants) + 1])
                sizes[value.name] = min(max(count, 0), most) * value.element
            elif value.set_through and takes(room := op.value(value.set_through)):
                edges = [0, value.maximum + 1, choose(constants), choose(constants) + 1]
                wanted = choose(edges) if self._random.random() < chance / 2 else value.maximum
                block.put_number(room, wanted)
        if sizes:
            block.fit(sizes)
        return block


def _taken(op: Operation) -> list[Value]:
    return [value for value in op.values if value.flow == "handle"]


def _pairs(op: Operation) -> list[tuple[Value, Value]]:
    """The handles that may be one."""
    steady = [value for value in _taken(op) if not (value.written or value.consumed)]
    return [(a, b) for a, b in itertools.combinations(steady, 2) if a.kind == b.kind]
