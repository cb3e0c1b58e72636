"""The client loses no file, and leaves no plaintext behind."""

import os

import pytest

from tests.support.simulated_disk import SimulatedDisk

TEXT = b"x" * 100_000


def listing(folder):
    files = (path for path in folder.iterdir() if path.is_file() and path.name != ".storage")
    return {path.name: path.read_bytes() for path in files}


@pytest.mark.parametrize("output", ["in", "./in", "link", "twin", "peer.pem", "psk"])
def test_an_input_or_a_key_is_never_replaced(paired, tmp_path, output):
    (tmp_path / "in").write_bytes(TEXT)
    (tmp_path / "psk").write_bytes(bytes(32))
    (tmp_path / "link").symlink_to("in")
    (tmp_path / "twin").hardlink_to(tmp_path / "in")
    paired("pubkey", "me", "-o", "peer.pem")
    before = listing(tmp_path)
    keys = ["--to-key", "peer.pem", "--psk", "psk", "--psk-id", "a"]
    paired("encrypt", *keys, "-i", "in", "-o", output, expect=2, cause="also an input or a key")
    assert listing(tmp_path) == before


def test_redirected_streams_count_too(paired, tmp_path):
    (tmp_path / "in").write_bytes(TEXT)
    with (tmp_path / "in").open("ab") as appended, (tmp_path / "in").open("rb") as read:
        paired("encrypt", "me", "-i", "in", stdout=appended, expect=2, cause="also an input")
        process = paired.start("encrypt", "me", "-o", "in", stdin=read)
        assert b"also an input" in process.communicate()[1]
    assert listing(tmp_path) == {"in": TEXT}


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"])
def test_an_open_file_is_written_where_it_stands(paired, tmp_path, name):
    with (tmp_path / "log").open("wb", buffering=0) as log:
        log.write(b"before\n")
        paired("pubkey", "me", "-o", name, stdout=log)
        log.write(b"after\n")
    key = paired("pubkey", "me", "-o", name)
    assert (tmp_path / "log").read_bytes() == b"before\n" + key + b"after\n"


def test_links_stay_and_modes_are_kept(paired, tmp_path):
    (tmp_path / "keys").mkdir()
    (tmp_path / "link").symlink_to("keys/inner")
    (tmp_path / "keys/inner").symlink_to("é" * 127)
    target = tmp_path / "keys" / ("é" * 127)
    paired("pubkey", "me", "-o", "link")
    target.chmod(0o640)
    paired("pubkey", "me", "--der", "-o", "link")
    assert (tmp_path / "link").is_symlink()
    assert target.read_bytes() == paired("pubkey", "me", "--der")
    assert (target.stat().st_mode & 0o777, len(list(target.parent.iterdir()))) == (0o640, 2)
    paired("decrypt", "me", "-o", "link", stdin=paired("encrypt", "me", stdin=TEXT))
    assert (target.stat().st_mode & 0o777, target.read_bytes()) == (0o600, TEXT)


def test_a_read_only_file_stays(paired, tmp_path):
    (tmp_path / "kept").write_bytes(b"old")
    (tmp_path / "kept").chmod(0o444)
    paired("keygen", "new", "-o", "kept", expect=2, cause="read-only")
    assert (listing(tmp_path), paired("list")) == ({"kept": b"old"}, b"me\n")


def test_a_killed_client_leaves_no_plaintext(paired, tmp_path):
    sealed = paired("encrypt", "me", stdin=TEXT * 3)
    process = paired.start("decrypt", "me", "-o", "plain")
    # A pipe holds 64 KiB, so most of this has been decrypted when the write returns.
    assert os.write(process.stdin.fileno(), sealed[:-100]) > 4 * 65536
    process.kill()
    process.communicate()
    assert listing(tmp_path) == {}


def test_a_lock_with_nothing_pinned_needs_confirming(client):
    client("lock", expect=1, cause="--no-peers")
    assert client("status") == b"unlocked\n"
    client("lock", "--no-peers")
    assert client("status") == b"locked\n"
    client("lock")


def test_a_reset_needs_a_lost_state_and_confirming(paired, tmp_path):
    paired("lock")
    paired("reset", "--delete-all", expect=1, cause="not lost")
    disk = SimulatedDisk(tmp_path / ".storage")
    disk.lose_state()
    paired("list", expect=1, cause="client reset")
    before = disk.read()
    paired("reset", expect=1, cause="--delete-all")
    assert disk.read() == before
    paired("reset", "--delete-all")
    assert paired("status") + paired("list") + paired("list", "--pinned") == b"unlocked\n"
