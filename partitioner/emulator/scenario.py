"""Chooses the calls that exercise a service, knowing only its interface.

Handles come from the service's own entries. Valid inputs come from feeding what one call
gave or took to another that takes bytes of that size; invalid ones, from spoiling those.
"""

import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from partitioner.emulator.blocks import Block
from partitioner.emulator.inputs import Inputs, takes
from partitioner.emulator.machine import Stuck
from partitioner.model import wire
from partitioner.model.wire import Operation
from partitioner.optee.codes import TARGET_DEAD

_MOST_ATTEMPTS = 60  # for one entry, in search of inputs that it accepts
_MOST_RETRIES = 8
_MOST_CONSTANTS = 8


@dataclass(frozen=True)
class Reply:
    result: int  # the TEE_Result
    block: Block
    progress: int = 0  # how far the call got, if the runner can tell

    @property
    def succeeded(self) -> bool:
        return not self.result and not self.block.status

    @property
    def refused(self) -> bool:
        """By the glue, so that the entry did not run."""
        return self.result not in (0, TARGET_DEAD)

    @property
    def standing(self) -> tuple[bool, bool, int]:
        return self.succeeded, not self.refused, self.progress


class Runner(Protocol):
    def start(self, caller: wire.Caller | None) -> None:
        """Opens a session."""

    def finish(self) -> None:
        """Closes it."""

    def attempt(self, block: Block) -> Reply:
        """Makes a call to see if it succeeds, and takes it back."""

    def probe(self, block: Block) -> None:
        """Examines a call, and takes it back."""

    def commit(self, block: Block) -> Reply:
        """Examines a call, and keeps its effects."""


# Gives a call that fails the declassified verdicts with which it succeeds, if there are any.
Force = Callable[[Block], Block | None]


@dataclass
class Outcome:
    succeeded: set[str] = field(default_factory=set)
    only_failed: set[str] = field(default_factory=set)  # it ran, but refused every input
    unreached: dict[str, str] = field(default_factory=dict)  # with the reason
    stuck: dict[str, str] = field(default_factory=dict)


class Scenario:
    """Unless `thorough`, each entry gets one accepted input and one with a bit changed.

    With `in_host`, the runner also takes entries that never call the TA.
    """

    def __init__(
        self,
        model: wire.Wire,
        runner: Runner,
        thorough: bool = True,
        in_host: bool = False,
        seed: int = 0,
    ) -> None:
        self._model, self._runner, self._thorough = model, runner, thorough
        self._inputs = Inputs(random.Random(seed))
        self._operations = [
            op
            for op in model.operations
            if (op.commands or in_host) and op.role in ("entry", "store", "load")
        ]
        self._handles: dict[str | None, list[int]] = defaultdict(list)
        self._makers: dict[str | None, Operation] = {}
        self._made: list[tuple[str | None, Operation]] = []  # in any session
        self._accepted: list[Block] = []
        self._outcome = Outcome()
        self._force: Force | None = None
        self._settled: set[str] = set()
        self._constants: Mapping[str, Sequence[int]] = {}

    def play(
        self,
        force: Force | None = None,
        shown: Collection[str] = (),
        constants: Mapping[str, Sequence[int]] = {},
    ) -> Outcome:
        """An entry that accepts no input, and is not `shown` to elsewhere, gets a second round.

        There it is given its `constants`, and then the call that got furthest goes to `force`.
        """
        self._play_sessions()
        outcome = self._outcome
        if force and outcome.only_failed - outcome.succeeded - set(shown):
            self._force, self._settled, self._constants = force, set(shown), constants
            self._play_sessions()
        outcome.only_failed -= outcome.succeeded
        ran = outcome.succeeded | outcome.only_failed | set(outcome.stuck)
        outcome.unreached = {
            op.name: outcome.unreached.get(op.name, "no call made the handles that it needs")
            for op in self._operations
            if op.name not in ran
        }
        return outcome

    def _play_sessions(self) -> None:
        # One caller's entries may wait for another's, as for provisioning.
        for caller in [None, *self._model.callers, *self._model.callers[:-1]]:
            allowed = [op for op in self._operations if op.admits(caller)]
            if any(self._is_pending(op) for op in allowed):
                self._play_session(caller, allowed)

    def _is_pending(self, op: Operation) -> bool:
        return not any(
            op.name in each
            for each in (self._outcome.succeeded, self._outcome.stuck, self._settled)
        )

    def _play_session(self, caller: wire.Caller | None, allowed: list[Operation]) -> None:
        self._runner.start(caller)
        self._handles.clear()
        self._accepted.clear()
        self._makers = {kind: op for kind, op in reversed(self._made) if op in allowed}
        failed: list[Operation] = []
        while ready := [
            op for op in allowed if self._is_pending(op) and op not in failed and self._can_run(op)
        ]:
            op = min(ready, key=lambda op: self._rank(op, allowed))
            try:
                # A success may give the others what they lacked.
                failed = [] if self._visit(op) else [*failed, op]
            except Stuck as error:
                self._outcome.stuck[op.name] = str(error)
        # Caches are warm by now, and state has moved on.
        for block in self._accepted if self._thorough else []:
            try:
                self._runner.probe(block)
            except Stuck as error:
                self._outcome.stuck[block.operation.name] = str(error)
        self._runner.finish()

    def _rank(self, op: Operation, allowed: list[Operation]) -> tuple[bool, ...]:
        """First come retries, before another entry undoes what the last one did. Last come
        those that use a handle up, and those whose input another may yet make.
        """
        promised = [
            value
            for other in allowed
            if other is not op and self._is_pending(other)
            for value in other.values
            if value.form == "bytes" and value.flow in ("out", "inout")
        ]
        waits = any(
            not self._inputs.fed(value) and any(self._inputs.suits(p, value) for p in promised)
            for value in op.values
            if takes(value) and value.form == "bytes" and not value.secret
        )
        is_new = op.name not in self._outcome.only_failed
        return is_new, is_new and waits, any(value.consumed for value in op.values)

    def _can_run(self, op: Operation) -> bool:
        needed = (value.kind for value in op.values if value.flow == "handle")
        return all(self._handles[kind] or kind in self._makers for kind in needed)

    def _visit(self, op: Operation, hopeful: bool = True) -> bool:
        # An entry without a status seldom fails, so its first call is not rehearsed.
        hopeful = hopeful and op.role == "entry" and not op.has_status
        block, reply = self._search(op, hopeful=hopeful)
        if reply.refused:
            self._outcome.unreached[op.name] = f"the TA refused every call with {reply.result:#x}"
            return False
        spoilt = list(self._inputs.spoil(block, self._thorough))
        if not reply.succeeded:
            if op.name not in self._outcome.only_failed:
                self._outcome.only_failed.add(op.name)
                self._probe([block, *spoilt])
            return False
        # Probes are cheaper once a cache is warm, but the call may leave them no room.
        first = any(value.consumed or self._is_last_slot(value) for value in op.values)
        self._probe(spoilt if first else [])
        if not self._commit(block).succeeded:
            return hopeful and self._visit(op, hopeful=False)
        self._probe([] if first else spoilt)
        self._accepted.append(block)
        self._outcome.succeeded.add(op.name)
        return True

    def _probe(self, blocks: list[Block]) -> None:
        for block in blocks:
            self._runner.probe(block)

    def _is_last_slot(self, value: wire.Value) -> bool:
        if value.flow != "new":
            return False
        return len(self._handles[value.kind]) + 1 >= self._model.kind(value.kind).quota

    def _search(self, op: Operation, depth: int = 0, hopeful: bool = False) -> tuple[Block, Reply]:
        """A call that succeeds if one is found, or else the one that got furthest."""
        self._prepare(op, depth)
        best = None
        most = (
            _MOST_RETRIES
            if op.name in self._outcome.only_failed and not self._force
            else _MOST_ATTEMPTS
        )
        for block in itertools.islice(self._candidates(op), most):
            if hopeful and block.lengths_are_valid:
                return block, Reply(0, block)
            reply = self._runner.attempt(block)
            if best is None or reply.standing > best[1].standing:
                best = block, reply
            if reply.succeeded:
                break
        assert best is not None
        if self._force and not best[1].succeeded and (forced := self._force(best[0])):
            return forced, self._runner.attempt(forced)
        return best

    def _prepare(self, op: Operation, depth: int) -> None:
        """Makes the handles that `op` lacks, and frees room for those that it makes."""
        needed = [value.kind for value in op.values if value.flow == "handle"]
        for kind in needed:
            lacking = len(self._handles[kind]) < needed.count(kind)
            if lacking and depth < len(self._operations) and (maker := self._makers.get(kind)):
                self._commit(self._search(maker, depth + 1)[0])
        for value in op.values:
            held = self._handles[value.kind]
            if value.flow == "new" and len(held) >= max(
                self._model.kind(value.kind).quota, needed.count(value.kind) + 1
            ):
                close = Block(next(o for o in self._model.operations if o.role == "close"))
                close.put_number(close.operation.values[0], held.pop())
                self._runner.commit(close)

    def _candidates(self, op: Operation) -> Iterator[Block]:
        wanted = [value for value in op.values if value.flow == "handle"]
        choices = list(itertools.product(*(self._handles[v.kind][:3] or [0] for v in wanted)))
        choices.sort(key=lambda handles: len(set(handles)) < len(handles))
        constants = self._constants.get(op.name, [])[:_MOST_CONSTANTS]
        suggested = (each for number in constants for each in self._inputs.made_of(op, number))
        for filled in itertools.chain(suggested, self._inputs.fill(op)):
            for handles in choices[:4]:
                block = filled.copy()
                for value, handle in zip(wanted, handles, strict=True):
                    block.put_number(value, handle)
                yield block

    def _commit(self, block: Block) -> Reply:
        reply, op = self._runner.commit(block), block.operation
        if not reply.succeeded:
            return reply
        self._inputs.remember(block, reply.block)
        for value in op.values:
            if value.flow == "new":
                self._handles[value.kind].append(reply.block.number(value))
                self._makers.setdefault(value.kind, op)
                self._made.append((value.kind, op))
            elif value.consumed and block.number(value) in self._handles[value.kind]:
                self._handles[value.kind].remove(block.number(value))
        return reply
