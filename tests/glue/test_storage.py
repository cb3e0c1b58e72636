"""Stored objects, persistent globals and callers, on the board."""

import hashlib
import os
import struct
import subprocess
from pathlib import Path

import pytest

from partitioner.board import Board
from tests.support.simulated_disk import SimulatedDisk, own_file


@pytest.fixture
def vault(board, example):
    example("vault").install(board)
    return lambda *cases, user=0: board.run(["vault", *cases], user=user).check()


def test_objects_and_callers(vault):
    """One test, since a board with anything in its storage is booted again for the next."""
    assert vault("round_trip", "names", "refused_by_restore", "notes", "identities") == b""
    assert b"TEE_IOC_OPEN_SESSION failed" in vault("operators", user=50)  # for the other group


@pytest.fixture(scope="module")
def simulated(example, services, tmp_path_factory) -> Path:
    source, client = Path(__file__).parent / "clients/vault.c", tmp_path_factory.mktemp("vault")
    return services.simulate(example("vault").source).link([source], client / "vault")


@pytest.mark.stress
def test_a_list_of_several_pages(simulated, request, stress):
    """Storing that many is slow on the board."""
    subprocess.run([simulated, "long_list"], check=True)
    if stress:
        assert request.getfixturevalue("vault")("long_list") == b""


def test_persistent_globals_survive_a_power_cut(example, tmp_path):
    for cases, serials in (
        (["serial", "lock", "serial"], b"1\n2\n"),
        (["still_locked", "serial"], b"3\n"),
    ):
        with Board(disk=tmp_path / "disk") as board:
            example("vault").install(board)
            assert board.run(["vault", *cases]).check() == serials
            board.cut_power()


def test_nothing_runs_while_a_global_is_unsaved(board, vault):
    board.run("mkdir -p /data/tee && mount -t tmpfs -o size=512k small /data/tee").check()
    client = board.start(["vault", "storage_lost", "serial"])
    for change in ("! cat /dev/zero > /data/tee/filler", "rm /data/tee/filler"):
        assert client.read_line() == b"waiting\n", client.stderr
        board.run(change).check()
        client.write(b"\n")
    # The call that failed had counted too.
    assert (client.wait(), client.stdout) == (0, b"3\n"), client.stderr


class TestFormat:
    """docs/reference/formats.md, checked in the simulator, whose storage is a file in the clear."""

    @pytest.fixture(autouse=True)
    def _start(self, simulated, tmp_path):
        self.client, self.disk = simulated, SimulatedDisk(tmp_path / "storage")

    def run(self, *cases: str) -> str:
        environment = os.environ | {"PARTITIONER_STORAGE": str(self.disk.path)}
        done = subprocess.run(
            [self.client, *cases], env=environment, capture_output=True, text=True
        )
        return (done.stdout or done.stderr).strip()

    @staticmethod
    def tag(text: str) -> bytes:
        return hashlib.sha256(text.encode()).digest()[:4]

    def field(self, name: str, bits: int, data: bytes, secrecy=0, shape="0 [] ") -> bytes:
        count = struct.pack("<I", len(data) // -(-bits // 8))
        return bytes([len(name), 0, secrecy, bits]) + self.tag(shape) + count + name.encode() + data

    def test_an_object_and_its_index(self):
        self.run("store_one")
        files = self.disk.read()
        [name] = (name for name in files if name[24:] == b"one")
        data, number = files[name], files[own_file(b"globals")][8:16]
        assert name[:8] == self.tag("kind key") + b"\1\0\0\0"
        # The seed and the version, but not the expanded key.
        fields = self.field("seed", 8, data[32:48], 1, "1 [] ") + self.field("version", 8, b"\1")
        assert data == b"SPLT\2\0\0\0" + number + fields
        record = bytes([2, len(name)]) + name.ljust(64, b"\0")
        assert files[own_file(b"index")] == b"SPLT\2\0\6\0" + number + record
        assert self.run("load_one") == "VAULT_OK"
        for other in (data.replace(b"SPLT\2", b"SPLT\3"), data + b"\0", data[:-1], b""):
            self.disk.write(files | {name: other})
            assert self.run("load_one") == "VAULT_ERROR_CORRUPT"
            assert self.disk.read()[name] == other

    def test_the_globals(self):
        assert self.run("serial") == "1"
        files, copies = self.disk.read(), [own_file(b"globals"), own_file(b"globals2")]
        header = b"SPLT\2\0\2\0" + files[copies[0]][8:16] + struct.pack("<Q", 2)
        fields = self.field("locked", 1, b"\0") + self.field("serial", 64, b"\1" + bytes(7))
        assert [files[name] for name in copies] == [header + fields] * 2

        self.disk.write(dict.fromkeys(copies, header + self.field("serial", 16, b"\7\0")))
        assert self.run("serial") == "8"
        for refused in (fields + self.field("gone", 8, b"\0"), fields[:-1], fields + fields):
            self.disk.write(dict.fromkeys(copies, header + refused))
            assert "vault_open_session" in self.run("serial")

    def test_globals_of_format_1_may_widen_but_not_vanish(self):
        def plant(*variables):
            fields = (self.tag(f"global {n}") + struct.pack("<I", len(v)) + v for n, v in variables)
            self.disk.write({own_file(b"globals"): b"SPLT\1\0\0\0" + b"".join(fields)})

        self.run("serial")
        self.disk.read()
        plant(("serial", b"\xf0"))
        assert self.run("serial") == "241"
        plant(("serial", b"\1"), ("gone", bytes(5000)))
        assert "vault_open_session" in self.run("serial")
