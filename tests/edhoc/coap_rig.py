"""Runs edhoc-coap in the simulator, as two devices that have pinned each other."""

import functools
import json
import os
import shutil
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

from apps.edhoc import build
from partitioner.base import cache
from tests.edhoc import model
from tests.edhoc.model import CLASSICAL, IKR, KEM
from tests.edhoc.service import SPEC

SCHEMES = {"udp": "coap", "tcp": "coap+tcp"}
KIDS = {"client": b"\x01", "server": b"\x02"}
METHODS = {"classical": CLASSICAL, "kem": KEM, "ikr": IKR}


def name_for(method: str) -> str:
    return "p256" if method == "classical" else "lattice"


@functools.cache
def identity(side: str, name: str):
    """The devices import these, so that the model can stand in for either."""
    method, size = (CLASSICAL, 32) if name == "p256" else (KEM, 64)
    return model.new_identity(method, KIDS[side], secret=KIDS[side] * size)


def model_of(side: str, method: str, **options):
    kind, other = (model.Initiator, "server") if side == "client" else (model.Responder, "client")
    own, peer = identity(side, name_for(method)), identity(other, name_for(method))
    return kind(METHODS[method], own, [peer.credential], **options)


def oscore(context: dict) -> dict[str, bytes]:
    """A line of the program's, in the model's terms."""
    names = "master_secret", "master_salt", "sender_id", "recipient_id"
    return {name.removeprefix("master_"): bytes.fromhex(context[name]) for name in names}


def mirrored(context: dict[str, bytes]) -> dict[str, bytes]:
    return context | {"sender_id": context["recipient_id"], "recipient_id": context["sender_id"]}


def refused(done: subprocess.CompletedProcess, status: int, cause: str) -> None:
    assert (done.returncode, done.stdout) == (status, b""), done.stderr
    assert cause in done.stderr.decode(errors="replace") and done.stderr.count(b"\n") == 1


def wait_until(condition) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Device:
    def __init__(self, program: Path, storage: Path):
        self.program, self.storage = program, storage
        self.env = os.environ | {"PARTITIONER_STORAGE": str(storage)}

    def run(self, *arguments, stdin=b"") -> subprocess.CompletedProcess:
        command = [self.program, *map(str, arguments)]
        return subprocess.run(command, input=stdin, env=self.env, capture_output=True, timeout=120)

    def check(self, *arguments, stdin=b"") -> bytes:
        done = self.run(*arguments, stdin=stdin)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout


class Server:
    def __init__(self, device: Device, arguments):
        self._output, self._errors = (device.storage.with_suffix(s) for s in (".out", ".err"))
        command = [device.program, "serve", "--port", "0", *map(str, arguments)]
        with self._output.open("wb") as output, self._errors.open("wb") as errors:
            self.process = subprocess.Popen(command, env=device.env, stdout=output, stderr=errors)
        self._transports = [name for name in SCHEMES if f"--{name}" in arguments] or list(SCHEMES)

    def await_start(self) -> None:
        count = len(self._transports)
        wait_until(lambda: self.log().count("\n") >= count or self.process.poll() is not None)
        uris = [line.removeprefix("listening on ") for line in self.log().splitlines()]
        self.uris = dict(zip(self._transports, uris, strict=True))
        self.ports = {name: int(uri.rpartition(":")[2]) for name, uri in self.uris.items()}

    def log(self) -> str:
        return self._errors.read_text()

    def contexts(self) -> list[dict]:
        return [json.loads(line) for line in self._output.read_text().splitlines()]

    def stop(self) -> None:
        """A sanitizer's report, of a leak too, shows in the status."""
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log()


class Rig(ExitStack):
    def __init__(self, services, run_folder: Path, folder: Path):
        super().__init__()

        def fill(new: Path) -> None:
            program = build.link_simulated(services.simulate(SPEC), new / "edhoc-coap")
            for side, other in (("client", "server"), ("server", "client")):
                device = Device(program, new / side)
                for name in ("p256", "lattice"):
                    (new / "key").write_text(identity(side, name).key.secret.hex())
                    own, peer = identity(side, name).credential, identity(other, name).credential
                    device.check("import", name, "--key", new / "key", stdin=own)
                    device.check("pin", stdin=peer)

        made = cache.once(run_folder / "edhoc-coap", fill)
        self.program = made / "edhoc-coap"
        self.client, self.server = (
            Device(self.program, Path(shutil.copy(made / side, folder))) for side in KIDS
        )
        self.blank = Device(self.program, folder / "blank")

    def serve(self, *options, names=("p256", "lattice")) -> Server:
        server = Server(self.server, [*names, *options])
        self.callback(server.stop)
        server.await_start()
        return server

    def connect(self, uri: str, method: str, *options) -> subprocess.CompletedProcess:
        peer = ["--peer", KIDS["server"].hex()] if method == "ikr" else []
        arguments = name_for(method), uri, "--method", method, *peer, *options
        return self.client.run("connect", *arguments)

    def agree(self, server: Server, uri: str, method: str, *options) -> dict:
        """The client's context, once the server is seen to have the same."""
        done = self.connect(uri, method, *options)
        assert (done.returncode, done.stderr) == (0, b"")
        context = json.loads(done.stdout)
        assert oscore(server.contexts()[-1]) == mirrored(oscore(context))
        return context
