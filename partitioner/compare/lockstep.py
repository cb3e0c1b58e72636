"""Makes each call in the source and in the built service, and stops where they differ."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from partitioner.compare import halves, unsplit
from partitioner.compare.outcome import Outcome, as_in_host, describe, difference, parameters
from partitioner.compare.surroundings import name_for
from partitioner.emulator.blocks import Block
from partitioner.emulator.machine import Aborted, Stuck
from partitioner.emulator.meter import TooLong
from partitioner.emulator.scenario import Reply
from partitioner.emulator.tee import Secrets
from partitioner.model import wire
from partitioner.optee import codes

# All in instructions. A call that must be made gives up at the first.
_MOST_IN_A_CALL = 20_000_000_000
# Further calls of an entry are left out once it has had the second, and one is cut off at the
# third, or at some times what the entry has needed: a count that was made up may be enormous.
_SHARE, _USUAL_CALL, _TIMES_THE_USUAL = 20_000_000, 2_000_000, 4
# The halves get this many times what the source needed, and then the room to copy and wipe.
_SLACK, _FOR_THE_GLUE = 100, 200_000_000


class Difference(Exception):
    def __init__(self, op: wire.Operation, what: str, calls: list[str]) -> None:
        super().__init__(what)
        self.op, self.what, self.calls = op, what, calls


class Held(NamedTuple):
    kind: str
    address: int  # of the source's object
    name: str


@dataclass(frozen=True)
class _Moment:
    source: unsplit.Memory
    built: halves.Memory
    caller: str = ""
    handles: dict[int, Held] = field(default_factory=dict)
    stored: dict[tuple[str, bytes], bytes] = field(default_factory=dict)  # by kind and name
    calls: tuple[str, ...] = ()


class Lockstep:
    """A `Runner`. Entries in `once` are called only until they succeed.

    Those in `undecided` may differ between any two builds, so a difference is only recorded.
    """

    def __init__(
        self,
        source: unsplit.Unsplit,
        built: halves.Halves,
        once: Collection[str],
        undecided: Collection[str],
    ) -> None:
        self._source, self._built, self._meter = source, built, source.around.meter
        self._once, self._undecided = once, undecided
        self._now = _Moment(source.save(), built.save())
        self._loaded: _Moment | None = self._now  # the one that the machines hold
        self._rehearsed: tuple[_Moment, bytes, Reply, _Moment] | None = None
        self._spent: Counter[str] = Counter()
        self._usual: Counter[str] = Counter()
        self.calls = 0
        self.compared: set[str] = set()
        self.accepted: dict[str, list[Block]] = defaultdict(list)
        self.left_out: set[str] = set()  # entries with a call that was too long
        self.excused: set[str] = set()
        self.guarded: dict[
            str, str
        ] = {}  # for each entry, the first call that a guard ended in both

    def handles(self, kind: str | None) -> list[int]:
        return [handle for handle, held in self._now.handles.items() if held.kind == kind]

    def can_afford(self, op: wire.Operation) -> bool:
        return self._spent[op.name] < _SHARE and op.name not in self._once

    @contextmanager
    def taken_back(self) -> Iterator[None]:
        before = self._now
        try:
            yield
        finally:
            self._now = before

    def start(self, caller: wire.Caller | None) -> None:
        self._load()
        self._built.open_session(caller)
        name = caller.name if caller else ""
        opening = f"a session opens{f' as `{name}`' if name else ''}"
        self._now = self._saved(replace(self._now, caller=name), opening)

    def finish(self) -> None:
        """Handles are closed one by one, since the order of their destructors is not promised."""
        for handle in list(self._now.handles):
            self.close(handle)
        self._load()
        self._built.close_session()
        self._now = self._saved(replace(self._now, handles={}), "the session closes")

    def close(self, handle: int) -> None:
        block = Block(self._built.closing)
        block.put_number(block.operation.values[0], handle)
        self.commit(block)

    def attempt(self, block: Block) -> Reply:
        reply, after = self._step(block, _MOST_IN_A_CALL)
        self._rehearsed = self._now, _identity(block), reply, after
        return reply

    def commit(self, block: Block) -> Reply:
        if (
            self._rehearsed
            and self._rehearsed[0] is self._now
            and self._rehearsed[1] == _identity(block)
        ):
            reply, self._now = self._rehearsed[2:]
        else:
            reply, self._now = self._step(block, _MOST_IN_A_CALL)
        return reply

    def probe(self, block: Block) -> None:
        with self.taken_back():
            self.offer(block)

    def offer(self, block: Block) -> Reply | None:
        """Commits a call, if it can be afforded."""
        name = block.operation.name
        if not self.can_afford(block.operation):
            return None
        try:
            reply, self._now = self._step(
                block, max(_USUAL_CALL, _TIMES_THE_USUAL * self._usual[name])
            )
        except TooLong:
            self.left_out.add(name)
            return None
        finally:
            self._spent[name] += self._meter.instructions
        return reply

    def _load(self) -> None:
        if self._loaded is not self._now:
            self._source.enter(self._now.source)
            self._built.enter(self._now.built)
        self._loaded = None
        for around in (self._source.around, self._built.around):
            around.entropy = Secrets(f"call {self.calls}")

    def _saved(self, moment: _Moment, call: str) -> _Moment:
        source, built = self._source.save(), self._built.save()
        self._loaded = replace(moment, source=source, built=built, calls=(*moment.calls, call))
        return self._loaded

    def _step(self, block: Block, limit: int) -> tuple[Reply, _Moment]:
        op, now, block = block.operation, self._now, block.copy()
        for value in (value for value in op.values if value.host_size):
            block.put_number(value, as_in_host(block, value))
        if not self._is_valid(block):
            return Reply(wire.ERROR_HANDLE, block), now
        self._load()
        failed_guards = self._source.failed_guards
        if op.role == "entry":
            expected, found = self._call(block, limit)
        else:
            with self._meter.limited(_MOST_IN_A_CALL):
                expected, found = self._manage(block)
        if expected is None:
            return Reply(codes.ACCESS_DENIED, block), now
        if self._source.failed_guards > failed_guards:
            expected = Outcome("guarded", block)
        if expected.end == found.end == "guarded":
            names = {handle: held.name for handle, held in now.handles.items()}
            self.guarded.setdefault(op.name, describe(block, names))
            return Reply(codes.TARGET_DEAD, block), now
        self.calls += 1
        self.compared.add(op.name)
        after = self._after(block, expected, found)
        names = {handle: held.name for handle, held in (now.handles | after.handles).items()}
        call = describe(_with_new_handles(block, found), names)
        if what := difference(expected, found):
            if op.name not in self._undecided:
                raise Difference(op, what, [*now.calls, call])
            self.excused.add(op.name)
        if found.end not in ("succeeded", "failed"):
            return Reply(codes.TARGET_DEAD, block), now
        if found.end == "succeeded":
            self.accepted[op.name].append(block.copy())
        reply = found.block.copy()
        reply.status = found.status or int(found.end == "failed")
        return Reply(0, reply), self._saved(
            after, call if found.end == "succeeded" else f"{call} {found}"
        )

    def _is_valid(self, block: Block) -> bool:
        """One call may name a handle twice only if it neither writes nor consumes it."""
        given = [(v, block.number(v)) for v in parameters(block.operation) if v.flow == "handle"]
        counts = Counter(handle for _, handle in given)
        return block.lengths_are_valid and all(
            handle in self._now.handles and not (counts[handle] > 1 and (v.written or v.consumed))
            for v, handle in given
        )

    def _is_rightly_refused(self, block: Block, found: Outcome) -> bool:
        """Whether the glue has a cause for this error, of which the source knows nothing."""
        op, now, pool = block.operation, self._now, self._built.model.kind
        match found.error, op.role:
            case "ERROR_DENIED", _:
                return bool(op.callers) and now.caller not in op.callers
            case "ERROR_QUOTA", "store":
                return sum(kind == op.kind for kind, _ in now.stored) >= pool(op.kind).limit
            case "ERROR_QUOTA", _:
                made = Counter(value.kind for value in op.values if value.flow == "new")
                return any(
                    len(self.handles(kind)) + count > min(pool(kind).quota, pool(kind).share)
                    for kind, count in made.items()
                )
            case "ERROR_EXISTS", "store":
                return self._key(block) in now.stored
            case "ERROR_NOT_FOUND", "load":
                return self._key(block) not in now.stored
        return False

    def _call(self, block: Block, limit: int) -> tuple[Outcome | None, Outcome]:
        """The first is None if the TA would not run the call."""
        name, expected, fault = block.operation.name, None, None
        try:
            with self._meter.limited(limit):
                expected = self._source.call(
                    block, {h: x.address for h, x in self._now.handles.items()}
                )
        except TooLong:
            raise
        except Stuck as error:
            fault = error
        cost = self._meter.instructions
        if limit == _MOST_IN_A_CALL:
            self._usual[name] = max(self._usual[name], cost)
        try:
            with self._meter.limited(_SLACK * cost + _FOR_THE_GLUE):
                found = self._built.call(block)
        except Stuck as error:
            found = Outcome("broke", block, error=f"no answer ({error})")
        if self._is_rightly_refused(block, found):
            return None, found
        if expected is None:
            raise Stuck(f"in the unsplit source, {fault}")
        if (expected.end, found.error) == ("overflowed", "ERROR_PROTOCOL"):
            found = found._replace(end="overflowed")
        return expected, found

    def _manage(self, block: Block) -> tuple[Outcome | None, Outcome]:
        """Closes, stores or loads an object."""
        op, now, expected = block.operation, self._now, Outcome("succeeded", block.copy())
        try:
            if op.role == "close":
                held = now.handles[handle := block.number(op.values[0])]
                found = self._built.close(block, held.kind, handle)
                self._source.close(held.kind, held.address)
            else:
                found = self._built.use_name(block, self._key(block)[1])
            if op.role == "load" and self._key(block) in now.stored:
                address = self._source.load(str(op.kind), now.stored[self._key(block)])
                expected.block.put_number(op.value("handle"), address or 0)
                expected = expected if address else Outcome("failed", block)
                found = found._replace(end="failed") if found.error == "ERROR_CORRUPT" else found
        except Aborted:
            expected = Outcome("aborted", block)
        return (None if self._is_rightly_refused(block, found) else expected), found

    def _key(self, block: Block) -> tuple[str, bytes]:
        op = block.operation
        return str(op.kind), name_for(self._now.caller, block.get(op.value("name")))

    def _after(self, block: Block, expected: Outcome, found: Outcome) -> _Moment:
        """The handles and stored objects once a call has been made."""
        op, now = block.operation, self._now
        handles, stored = dict(now.handles), dict(now.stored)
        for number, value in enumerate(v for v in parameters(op) if v.form == "handle"):
            if value.consumed or op.role == "close":
                del handles[block.number(value)]
            elif value.flow == "new" and found.gives(value):
                name = f"{value.kind}{len(now.calls)}{chr(ord('a') + number) if number else ''}"
                handles[found.block.number(value)] = Held(
                    str(value.kind), expected.block.number(value), name
                )
            elif op.role == "store":
                address = handles[block.number(value)].address
                stored[self._key(block)] = self._source.store(str(op.kind), address)
        return replace(now, handles=handles, stored=stored)


def _identity(block: Block) -> bytes:
    return block.operation.name.encode() + b"\0" + block.data


def _with_new_handles(request: Block, found: Outcome) -> Block:
    block = request.copy()
    for value in parameters(block.operation):
        if value.flow == "new":
            block.put_number(value, found.block.number(value) if found.gives(value) else 0)
    return block
