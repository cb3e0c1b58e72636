"""Power cuts and failing storage at every write of each command, in the simulator."""

import itertools
import os
import shlex
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from apps.server import keys
from apps.server.commands import Action
from partitioner.board import Result
from tests.identity.rig import Authority, Device, facts, public_pem
from tests.identity.test_commands import new_peer
from tests.support.services import ROOT

POWER_CUT, SANITIZER = 99, 98
NO_SPACE, NOT_AVAILABLE = 0xFFFF3041, 0xF0100003
# Each has the result of a write, and whether the TA outlives the fault.
FAULTS = {
    "power cut": (0, False),
    "full disk, then a reboot": (NO_SPACE, False),
    "full disk, then room": (NO_SPACE, True),
    "I/O error that passes": (NOT_AVAILABLE, True),
}
SOURCES = """apps/identity/client/*.c apps/identity/common/*.c apps/common/*.c apps/common/cli/*.c
    apps/client/keys.c apps/client/manage.c apps/client/messages.c apps/client/options.c
    services/identity/schemes.c services/identity/ml*.c src/keccak/*.c src/mldsa/mu.c
    src/x25519/*.c tests/identity/faults.c"""
USERS = (0, 1000)


class Simulator:
    """Runs the client as a board does. Each run is a new boot."""

    def __init__(self, client: Path, folder: Path):
        self._client, self.folder, self.disk = client, folder, folder / "storage"

    def run(self, command: str, stdin=b"", user=0, **settings: str) -> Result:
        environment = os.environ | settings
        environment |= {
            "PARTITIONER_STORAGE": str(self.disk),
            "TEST_USER": str(user),
            "ASAN_OPTIONS": f"detect_leaks=0:exitcode={SANITIZER}",
            "UBSAN_OPTIONS": f"exitcode={SANITIZER}",
        }
        words = [self._client, *shlex.split(command)[1:]]
        done = subprocess.run(
            words, input=stdin, env=environment, cwd=self.folder, capture_output=True
        )
        assert done.returncode in (0, 1, POWER_CUT), done.stderr
        return Result(done.returncode, done.stdout, done.stderr)


@dataclass(frozen=True)
class State:
    device: str
    authority: str
    number: int
    locked: bool
    peer: keys.PublicKey | None
    signers: tuple[int, ...]  # the users whose key still signs
    copy: keys.PublicKey | None


def observe(device: Device) -> State:
    def public(words: str) -> keys.PublicKey | None:
        done = device.board.run(f"identity-client pubkey {words}")
        return None if done.status else keys.load_public(done.stdout)

    told = facts(device("device"))
    return State(
        told["device"],
        told["authority"],
        int(told["next command"]),
        device("status") == b"locked\n",
        public("hq --pinned"),
        tuple(u for u in USERS if not device.board.run("identity-client sign k", user=u).status),
        public("copy"),
    )


@dataclass(frozen=True)
class Case:
    words: str
    command: bytes
    done: State
    # What else an interruption may leave, beside the states before and after.
    halfway: tuple[State, ...] = ()


@pytest.fixture(scope="module")
def device(services, tmp_path_factory):
    folder = tmp_path_factory.mktemp("interrupted")
    sources = [file for pattern in SOURCES.split() for file in sorted(ROOT.glob(pattern))]
    flags = [f"-D{scheme}_PORTABLE" for scheme in ("KECCAK", "MLKEM", "MLDSA")]
    flags += ["-DKEM_IDENTITY", f"-I{ROOT}/annotations", "-O0", "-Wl,--wrap=main"]
    flags += ["-ffunction-sections", "-Wl,--gc-sections"]
    client = services.simulate("identity").link(sources, folder / "client", flags=flags)
    return Device(Simulator(client, folder))


@pytest.fixture(scope="module")
def start(device):
    """A locked device's disk and state, and each command that could be its next."""
    authority, heir, (_, peer) = Authority(), keys.public_half(Authority().signer), new_peer()
    opener = device.keygen("opener", "ml-kem-768", "--use opens-backups")
    key = device.keygen("k", options="--use may-leave")
    device.keygen("k", user=USERS[1])
    authority.adopt(device)
    device("pin other", stdin=public_pem(new_peer()[0]))
    device("lock")
    authority.order(device, Action.PIN, peer="hq", key=opener)
    to_opener = {"peer": "hq", "recipient": opener, "key": key}
    backup = authority.order(device, Action.BACK_UP, "k", **to_opener)
    (device.board.folder / "backup").write_bytes(backup)

    def signed(action, **about):
        return authority.command(device, action, **about).to_pem()

    before = observe(device)
    assert (before.locked, before.peer, before.signers, before.copy) == (True, opener, USERS, None)
    after = replace(before, number=before.number + 1)
    unpinned, keyless = replace(before, peer=None), replace(before, signers=())
    cases = {
        Action.PIN: Case(
            "",
            signed(Action.PIN, peer="hq", key=peer),
            replace(after, peer=peer),
            (unpinned, replace(before, peer=peer)),
        ),
        Action.UNPIN: Case(
            "", signed(Action.UNPIN, peer="hq"), replace(after, peer=None), (unpinned,)
        ),
        Action.REPLACE_AUTHORITY: Case(
            "",
            signed(Action.REPLACE_AUTHORITY, key=heir),
            replace(after, authority=heir.fingerprint.hex()),
        ),
        Action.BACK_UP: Case("k", signed(Action.BACK_UP, **to_opener), after),
        Action.RESTORE: Case(
            "copy --backup backup --opener opener",
            signed(Action.RESTORE, key=key),
            replace(after, copy=key),
            (after,),
        ),
        Action.RESET: Case(
            "",
            signed(Action.RESET),
            State("none", "none", after.number, False, None, (), None),
            (keyless, replace(keyless, peer=None)),
        ),
    }
    return device.board.disk.read_bytes(), before, cases


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("action", Action, ids=lambda action: action.name.lower())
def test_an_interrupted_command_is_safe_and_is_done_at_most_once(device, start, action, fault):
    (disk, before, cases), (result, recovers) = start, FAULTS[fault]
    case, seen = cases[action], []
    words = f"obey {case.words}"
    for writes in itertools.count():
        device.board.disk.write_bytes(disk)
        settings = {"TEST_FAULT": f"{writes} {result}"} | (
            {"TEST_RECOVERS": ""} if recovers else {}
        )
        tried = device.board.run(f"identity-client {words}", case.command, **settings)
        state = observe(device)
        seen.append(state)
        if tried.status:
            assert (tried.status, tried.stdout) == (1 if result else POWER_CUT, b"")
            assert state in (before, *case.halfway, case.done), writes
        else:
            assert state == case.done, writes
        if state.number == before.number:
            device(words, case.command)
            state = observe(device)
            assert state == case.done, writes
        device.refuses(words.replace("copy", "again"), "the command ", case.command)
        assert facts(device("device"))["next command"] == str(case.done.number)
        if not state.locked:
            stored = [device("list", user=user) for user in USERS]
            assert (stored, device("list --pinned")) == ([b"", b""], b""), writes
        if not tried.status:
            break
    assert writes >= 2
    if not result:
        assert all(state in seen for state in (before, *case.halfway))
