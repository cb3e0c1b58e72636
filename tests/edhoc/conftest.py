"""The EDHOC service, in the simulator and on the board, and RFC 9529's traces."""

import contextlib
import json
import subprocess
from pathlib import Path

import pytest

from partitioner.base import cache
from tests.edhoc.service import SPEC, Service

HERE = Path(__file__).parent


class _Pipes:
    def __init__(self, process: subprocess.Popen):
        self._input, self.read = process.stdin, process.stdout.read

    def write(self, data: bytes) -> None:
        self._input.write(data)
        self._input.flush()


@pytest.fixture
def start(request, services, run_folder):
    """Opens a session. The board's sessions share one storage; the simulator's do not."""

    installed = set()

    def program(spec: Path, built, place: str) -> Path:
        flags = ["-DSCRIPTED"] if spec.stem == "scripted" else []
        folder = run_folder / f"edhoc-{place}-{spec.stem}"
        cache.once(folder, lambda new: built.link([HERE / "host.c"], new / "host", flags=flags))
        return folder / "host"

    def in_the_simulator(spec: Path, stack) -> Service:
        host = program(spec, services.simulate(spec), "simulator")
        process = subprocess.Popen([host], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

        def end() -> None:
            process.communicate()
            assert process.returncode == 0

        stack.callback(end)
        return Service(_Pipes(process))

    def on_the_board(spec: Path, user: int, stack) -> Service:
        board, built = request.getfixturevalue("board"), services.build(spec)
        if spec not in installed:  # or a session that is starting would lose its program
            installed.add(spec)
            board.install(built.ta)
            board.put(f"/bin/edhoc-{spec.stem}", program(spec, built, "board"))
        process = board.start(f"edhoc-{spec.stem}", user=user)
        stack.callback(process.wait)
        stack.callback(process.close_stdin)
        return Service(process)

    with contextlib.ExitStack() as stack:
        yield (
            lambda place, spec=SPEC, user=0: (
                on_the_board(spec, user, stack)
                if place == "board"
                else in_the_simulator(spec, stack)
            )
        )


@pytest.fixture
def service(start) -> Service:
    return start("simulator")


@pytest.fixture(params=["simulator", "board"])
def place(request) -> str:
    return request.param


@pytest.fixture(scope="session")
def traces(shared):
    return json.loads((shared / "vectors/rfc9529/traces.json").read_text())


@pytest.fixture(scope="session")
def trace(traces):
    """Finds the last value of trace 2 whose name has these words."""
    values = traces["trace_2"][::-1]
    return lambda words: next(bytes.fromhex(v["hex"]) for v in values if words in v["name"])
