"""Compares two builds of any service on the same seeded calls, in a seeded order."""

import io
import random
import struct
import subprocess
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from partitioner.model.interface import Entry, Interface, Parameter
from partitioner.model.lengths import reads
from tests.support.differential.adapters import has_value

_WORD = bytes(8)
_MOST_HANDLES = 3  # of a kind, so that each is used often


class Difference(AssertionError):
    pass


class Player:
    """Talks to a running player.c."""

    def __init__(self, write: Callable[[bytes], object], read_line: Callable[[], bytes]):
        self.write = write
        self.read_line = read_line

    def call(self, command: int, seed: int, buffers: list[bytes]) -> tuple[int, list[bytes]]:
        sized = b"".join(struct.pack("<I", len(each)) + each for each in buffers)
        self.send(struct.pack("<III", command, seed, len(buffers)) + sized)
        reply = io.BytesIO(self.receive())
        (status,) = struct.unpack("<i", reply.read(4))
        return status, [reply.read(len(each)) for each in buffers]

    def send(self, data: bytes) -> None:
        self.write(data.hex().encode() + b"\n")

    def receive(self) -> bytes:
        line = self.read_line()
        if not line.endswith(b"\n"):
            raise Difference("a player ended; see its standard error")
        return bytes.fromhex(line.decode())


@contextmanager
def _started(program: Path) -> Iterator[Player]:
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def write(data: bytes) -> None:
            process.stdin.write(data)
            process.stdin.flush()

        try:
            yield Player(write, process.stdout.readline)
        finally:
            process.kill()


def compare(
    interface: Interface,
    programs: tuple[Path, Path],
    *,
    calls: int,
    seed: int = 1,
    entries: Collection[str] | None = None,
) -> Counter[str]:
    """Raises Difference at the first one. Gives how often each entry succeeded."""
    with _started(programs[0]) as left, _started(programs[1]) as right:
        run = _Run(interface, (left, right), random.Random(seed))
        wanted = [each for each in interface.entries if entries is None or each.name in entries]
        for _ in range(calls):
            run.call(run.rng.choice([each for each in wanted if run.has_handles_for(each)]))
        return run.successes


class _Run:
    def __init__(self, interface: Interface, players: tuple[Player, Player], rng: random.Random):
        self.interface = interface
        self.players = players
        self.rng = rng
        self.successes = Counter()
        self.handles = {kind.name: [] for kind in interface.kinds}  # a word for each player
        self.outputs = {}  # by size: valid keys and ciphertexts come from earlier calls
        self.histories = {}  # by handle: the latest bytes of each parameter's name in its calls

    def has_handles_for(self, entry: Entry) -> bool:
        wanted = Counter(each.kind for each in entry.parameters if each.flow == "handle")
        return all(len(self.handles[kind]) >= count for kind, count in wanted.items())

    def call(self, entry: Entry) -> None:
        scalars = self._lengths(entry)
        handles = {}
        for each in entry.parameters:
            if each.flow == "handle":
                free = [h for h in self.handles[each.kind] if h not in handles.values()]
                handles[each.name] = self.rng.choice(free)
        history = self._history()
        shared = [self._argument(each, scalars, history) for each in entry.parameters]
        shared += [bytes(entry.result.size)] if has_value(entry) else []
        command, seed = self.interface.entries.index(entry), self.rng.getrandbits(32)
        replies = []
        for side, player in enumerate(self.players):
            buffers = list(shared)
            for number, each in enumerate(entry.parameters):
                if each.name in handles:
                    buffers[number] = handles[each.name][side]
            replies.append(player.call(command, seed, buffers))
        visible = [self._visible(entry, *reply) for reply in replies]
        if visible[0] != visible[1]:
            raise Difference(f"{entry.name} after {self.successes.total()} calls: {visible}")
        if replies[0][0] == 0:
            self._remember(entry, replies[0][1])
        self._account(entry, handles, replies)

    def _history(self) -> dict[str, bytes]:
        """Now and then, inputs that belong together, as a signature does with its key."""
        if self.histories and self.rng.random() < 0.25:
            return self.rng.choice(list(self.histories.values())[-_MOST_HANDLES:])
        return {}

    def _remember(self, entry: Entry, reply: list[bytes]) -> None:
        buffers = dict(zip((each.name for each in entry.parameters), reply, strict=False))
        for each in entry.parameters:
            if each.flow in ("new", "handle"):
                handle = buffers[each.name]
                self.histories[handle] = self.histories.pop(handle, {}) | buffers

    def _account(self, entry: Entry, handles: dict, replies: list) -> None:
        succeeded = replies[0][0] == 0
        self.successes[entry.name] += succeeded
        for number, each in enumerate(entry.parameters):
            results = tuple(buffers[number] for _, buffers in replies)
            if each.consumed:
                self.handles[each.kind].remove(handles[each.name])
            elif each.flow == "new" and (succeeded or each.on_failure):
                self.handles[each.kind].append(results)
            elif each.flow == "out" and succeeded:
                self.outputs.setdefault(each.size, []).append(results[0])
        for number, kind in enumerate(self.interface.kinds, len(self.interface.entries)):
            held = self.handles[kind.name]
            while len(held) > min(_MOST_HANDLES, kind.quota - 1):
                closed = held.pop(self.rng.randrange(len(held)))
                for word, player in zip(closed, self.players, strict=True):
                    player.call(number, 0, [word])

    def _visible(self, entry: Entry, status: int, buffers: list[bytes]) -> dict:
        named = dict(zip([*(each.name for each in entry.parameters), ""], buffers, strict=False))
        seen = {"status": status, "result": named.get("", b"").hex()}
        for each in entry.parameters:
            if each.flow in ("out", "inout") and (status == 0 or each.on_failure):
                data = named[each.name]
                if each.length and each.length.set_through:
                    count = int.from_bytes(named[each.length.set_through], "little")
                    data = data[: count * each.size // each.length.maximum]
                seen[each.name] = data.hex()
        return seen

    def _lengths(self, entry: Entry) -> dict[str, int]:
        """Values for the scalars that lengths use, such that every length is in range."""
        limits = [
            each.length for each in entry.parameters if each.length and each.length.expression
        ]
        names = sorted({read.value for each in limits for read in reads(each.expression)})
        while True:
            bound = self.rng.choice([4, 40, *(each.maximum for each in limits)])
            values = {name: self.rng.choice([bound, self.rng.randint(0, bound)]) for name in names}
            if all(0 <= _evaluate(str(each.expression), values) <= each.maximum for each in limits):
                return values

    def _argument(
        self, parameter: Parameter, scalars: dict[str, int], history: dict[str, bytes]
    ) -> bytes:
        size, rng = parameter.size, self.rng
        if parameter.flow in ("new", "handle"):
            return _WORD
        if parameter.flow == "out":
            return bytes(size)
        if parameter.name in scalars:
            return scalars[parameter.name].to_bytes(size, "little")
        if parameter.by_value and parameter.type.category != "struct":
            most = 1 if parameter.type.category == "bool" else rng.choice([2, 2, 100])
            return rng.randint(0, most).to_bytes(size, "little")
        if len(history.get(parameter.name, b"")) == size:
            return history[parameter.name]
        if size in self.outputs and rng.random() < 0.5:
            return rng.choice(self.outputs[size][-4:])
        # Small bytes take the branches that uniform ones would miss.
        mask = rng.choice([0x01, 0x03, 0xFF, 0xFF])
        return bytes(byte & mask for byte in rng.randbytes(size))


def _evaluate(expression: str, values: dict[str, int]) -> int:
    return eval(expression.replace("/", "//"), {"__builtins__": {}}, values)
