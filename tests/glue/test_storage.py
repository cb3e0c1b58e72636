"""Stored objects, persistent globals and callers, on the board."""

import subprocess
from pathlib import Path

import pytest

from partitioner.board import Board


@pytest.fixture
def vault(board, example):
    example("vault").install(board)
    board.run("vault notice_the_wipe")
    return lambda *cases, user=0: board.run(["vault", *cases], user=user).check()


@pytest.mark.parametrize(
    "case", ["round_trip", "names", "refused_by_restore", "identities", "notes"]
)
def test_case(vault, case):
    assert vault(case) == b""


@pytest.mark.stress
def test_a_list_of_several_pages(example, services, request, stress, tmp_path):
    """It is slow on the board, where OP-TEE opens each object to list it."""
    if stress:
        assert request.getfixturevalue("vault")("long_list") == b""
        return
    source = Path(__file__).parent / "clients/vault.c"
    client = services.simulate(example("vault").source).link([source], tmp_path / "vault")
    subprocess.run([client, "long_list"], check=True, cwd=tmp_path)


def test_a_group_can_be_a_caller(vault):
    assert vault("operators", user=50) == b""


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
    client = board.start(["vault", "storage_lost", "serial"])
    for change in (
        "mv /data/tee /data/away; touch /data/tee",
        "rm /data/tee; mv /data/away /data/tee",
    ):
        assert client.read_line() == b"waiting\n", client.stderr
        board.run(change).check()
        client.write(b"\n")
    # The call that failed had counted too.
    assert (client.wait(), client.stdout) == (0, b"3\n"), client.stderr
