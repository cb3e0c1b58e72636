"""Stored objects, persistent globals and callers, on the board."""

import hashlib
import os
import struct
import subprocess
from pathlib import Path

import pytest

from partitioner.board import Board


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
    """It is slow on the board, where OP-TEE opens each object to list it."""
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
    """docs/storage.md, checked in the simulator, whose storage is a file in the clear."""

    RECORD = struct.Struct("<16s64sQQ")
    HEADER = b"SPLT\1\0\0\0"

    @pytest.fixture(autouse=True)
    def _start(self, simulated, tmp_path):
        self.client, self.file = simulated, tmp_path / "storage"

    def run(self, *cases: str) -> str:
        environment = os.environ | {"PARTITIONER_STORAGE": str(self.file)}
        done = subprocess.run(
            [self.client, *cases], env=environment, capture_output=True, text=True
        )
        return (done.stdout or done.stderr).strip()

    def only_object(self) -> tuple[bytes, bytes]:
        content = self.file.read_bytes()
        _, name, name_size, size = self.RECORD.unpack_from(content)
        assert len(content) == self.RECORD.size + size
        return name[:name_size], content[self.RECORD.size :]

    def rewrite(self, data: bytes) -> None:
        *named, _ = self.RECORD.unpack_from(self.file.read_bytes())
        self.file.write_bytes(self.RECORD.pack(*named, len(data)) + data)

    @staticmethod
    def field(name: str, data: bytes) -> bytes:
        return hashlib.sha256(name.encode()).digest()[:4] + struct.pack("<I", len(data)) + data

    def test_an_object(self):
        self.run("store_one")
        name, data = self.only_object()
        stored = data[16:32] + b"\1"  # the seed and the version, but not the expanded key
        assert data == self.HEADER + self.field("kind key", stored)
        assert (name[:8], name[24:]) == (data[8:12] + b"\1\0\0\0", b"one")
        assert self.run("load_one") == "VAULT_OK"
        for other in (data.replace(b"SPLT\1", b"SPLT\2"), data + b"\0", data[:-1], b""):
            self.rewrite(other)
            assert self.run("load_one") == "VAULT_ERROR_CORRUPT"
            assert self.only_object() == (name, other)

    def test_the_globals(self):
        assert self.run("serial") == "1"
        fields = self.field("global locked", b"\0") + self.field("global serial", b"\1" + bytes(7))
        assert self.only_object() == (
            bytes(4) + b"\xff" * 4 + bytes(16) + b"globals",
            self.HEADER + fields,
        )

        older = self.field("global gone", bytes(100)) + self.field(
            "global serial", b"\7" + bytes(7)
        )
        self.rewrite(self.HEADER + older)
        assert self.run("serial") == "8"
        for damaged in (self.field("global serial", bytes(4)), fields[:-1], fields + b"\0"):
            self.rewrite(self.HEADER + damaged)
            assert "vault_open_session" in self.run("serial")
