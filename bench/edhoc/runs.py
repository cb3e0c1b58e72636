"""Runs the real client against the real server, over links that work side by side."""

import json
import os
import random
import shutil
import subprocess
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from bench.edhoc import wire
from bench.edhoc.link import SERVER_ADDRESS, Link
from partitioner.base.process import call

SCHEMES = {"udp": "coap", "tcp": "coap+tcp"}
_SERVER_KIDS = {"p256": "01", "ml-kem-512": "02"}
_CLIENT_KIDS = {"p256": "03", "ml-kem-512": "04"}
_CLIENT_OPTIONS = {
    "classical": ["p256", "--method", "classical"],
    "kem-00": ["ml-kem-512", "--method", "kem", "--framing", "00"],
    "kem-01": ["ml-kem-512", "--method", "kem"],
    "ikr": ["ml-kem-512", "--method", "ikr", "--peer", _SERVER_KIDS["ml-kem-512"]],
}
HANDSHAKES = tuple(_CLIENT_OPTIONS)
# A run takes about half of this in processor time. Any faster, and runs would delay each other.
_SECONDS_BETWEEN_STARTS = 0.1


@dataclass(frozen=True)
class Case:
    handshake: str
    transport: str
    mtu: int
    loss: float


@dataclass(frozen=True)
class Run:
    case: Case
    cost: wire.Cost | None  # None if CoAP gave up
    sizes: list[int] | None  # over UDP without loss


class HandshakeError(Exception):
    pass


def _environment(storage: Path) -> dict[str, str]:
    # Looking for leaks at exit would take longer than most handshakes.
    return {**os.environ, "PARTITIONER_STORAGE": str(storage), "ASAN_OPTIONS": "detect_leaks=0"}


def provision(program: Path, folder: Path) -> None:
    """Leave the secure storage of both parties in `folder`, each pinned by the other."""
    for own, other, kids in (
        ("server", "client", _SERVER_KIDS),
        ("client", "server", _CLIENT_KIDS),
    ):
        for kind, kid in kids.items():
            file = folder / f"{kid}.cbor"
            keygen: list[str | Path] = [program, "keygen", kind, "--kind", kind, "--kid", kid]
            call([*keygen, "-o", file], "make an identity", env=_environment(folder / own))
            call([program, "pin", "-i", file], "pin a peer", env=_environment(folder / other))


class _Pair:
    """One link, with a server that stays up from run to run."""

    def __init__(self, program: Path, storage: Path, link: Link, framing: str) -> None:
        self._program, self._storage, self._link = program, storage, link
        options = ["--listen", SERVER_ADDRESS, "--framing", framing]
        self._server = link.server.start(
            [program, "serve", *_SERVER_KIDS, *options], _environment(storage / "server")
        )
        link.enter_context(self._server)
        link.callback(self._server.kill)
        assert self._server.stderr
        for _ in SCHEMES:
            if not (line := self._server.stderr.readline()).startswith(b"listening"):
                raise HandshakeError(f"the server did not start: {line.decode()}")

    def run(self, case: Case, number: int) -> Run:
        self._link.set_mtu(case.mtu)
        name, *options = _CLIENT_OPTIONS[case.handshake]
        uri = f"{SCHEMES[case.transport]}://{SERVER_ADDRESS}"
        command: list[str | Path] = [self._program, "connect", name, uri, *options]
        chance = random.Random(f"{case} {number}")
        with self._link.client.start(command, _environment(self._storage / "client")) as client:
            assert client.stdout
            packets = self._link.relay(client.stdout.fileno(), lambda: chance.random() < case.loss)
            output, errors = client.communicate()
        if case.loss and (b"does not answer" in errors or b"or closed" in errors):
            return Run(case, None, None)
        if client.returncode:
            raise HandshakeError(f"{case}: {errors.decode()}")
        self._check_agreement(json.loads(output)["master_secret"], case)
        packets = wire.latest_flow(packets)
        plain = case.transport == "udp" and not case.loss
        return Run(case, wire.cost(packets), wire.message_sizes(packets) if plain else None)

    def _check_agreement(self, secret: str, case: Case) -> None:
        """The server has written its keys by now, perhaps after those of a run that gave up."""
        assert self._server.stdout
        os.set_blocking(self._server.stdout.fileno(), False)
        lines = (self._server.stdout.read() or b"{}").splitlines()
        if json.loads(lines[-1]).get("master_secret") != secret:
            raise HandshakeError(f"{case}: the server does not have the client's keys")


@contextmanager
def _pair(program: Path, provisioned: Path, framing: str) -> Iterator[_Pair]:
    with tempfile.TemporaryDirectory() as own, Link() as link:
        shutil.copytree(provisioned, own, dirs_exist_ok=True)
        yield _Pair(program, Path(own), link, framing)


def measure(
    program: Path,
    provisioned: Path,
    cases: list[Case],
    *,
    repeats: int,
    links: int,
    progress: Callable[[], object] = lambda: None,
) -> list[Run]:
    """The cases share servers, so kem-00 cannot be among them with kem-01."""
    framing = "00" if any(case.handshake == "kem-00" for case in cases) else "01"
    longest_first = sorted(cases, key=lambda case: (case.transport != "udp", case.mtu))
    waiting = deque((case, number) for case in longest_first for number in range(repeats))
    runs: list[Run] = []
    gate = threading.Lock()

    def take() -> tuple[Case, int] | None:
        with gate, suppress(IndexError):
            job = waiting.popleft()
            time.sleep(_SECONDS_BETWEEN_STARTS)
            return job
        return None

    def work() -> None:
        try:
            with ExitStack() as stack:
                with gate:
                    pair = stack.enter_context(_pair(program, provisioned, framing))
                while job := take():
                    runs.append(pair.run(*job))
                    progress()
        except (OSError, ValueError, subprocess.SubprocessError) as error:
            raise HandshakeError(str(error)) from error
        finally:
            waiting.clear()

    with ThreadPoolExecutor(links) as pool:
        try:
            for worker in [pool.submit(work) for _ in range(min(links, len(waiting)))]:
                worker.result()
        finally:
            waiting.clear()
    return runs
