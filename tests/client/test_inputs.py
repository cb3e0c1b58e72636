"""The client's parsing and files, under the simulator's sanitizers."""

import random

import pytest

from tests.client.key_files import (
    BAD_PRIVATE_KEYS,
    BAD_PUBLIC_KEYS,
    DK,
    EK,
    GOOD_PRIVATE_KEYS,
    both,
    flipped,
    pem,
    private,
    public,
)

CHUNK, TAG, ENC = 16384, 16, 768


@pytest.mark.parametrize("form", GOOD_PRIVATE_KEYS)
def test_private_keys_load(client, form):
    client("import", "k", stdin=GOOD_PRIVATE_KEYS[form])
    assert client("pubkey", "k", "--der") == public()


@pytest.mark.parametrize(
    ("command", "key", "cause"),
    [("import", *bad) for bad in BAD_PRIVATE_KEYS.values()]
    + [("pin", *bad) for bad in BAD_PUBLIC_KEYS.values()],
    ids=[*BAD_PRIVATE_KEYS, *BAD_PUBLIC_KEYS],
)
def test_bad_keys_are_refused_by_cause(client, tmp_path, command, key, cause):
    client(command, "k", stdin=key, expect=2, cause=cause)
    assert not (tmp_path / ".storage").exists()


@pytest.mark.parametrize("ending", [b"\0\0", b"\x01\x80", b"\xff\xff"])
def test_public_keys_are_written_in_one_form(client, ending):
    der = public(EK[:-2] + ending)
    client("pin", "k", stdin=der)
    assert client("pubkey", "--pinned", "k", "--der") == der
    assert client("pubkey", "--pinned", "k") == pem(der, "PUBLIC KEY")


def test_damaged_keys_never_upset_the_parser(client):
    dice = random.Random(7)
    original = private(both(DK))
    for number in range(60):
        damaged = bytearray(original[: dice.choice([len(original), dice.randrange(1, 110)])])
        damaged[dice.randrange(min(len(damaged), 100))] ^= 1 << dice.randrange(8)
        client("import", f"k{number}", stdin=bytes(damaged), expect=(0, 2))
    for name in client("list").split():
        assert client("pubkey", name, "--der") == public()


def test_published_keys(client, shared):
    causes = {
        "seed.priv": "", "both.priv": "", ".pub": "", ".crt": "certificate",
        "expanded.priv": "expanded key", "-1.priv": "does not match", "-2.priv": "expanded key",
        "-3.priv": "expanded key", "-4.priv": "does not match",
    }  # fmt: skip
    files = sorted((shared / "vectors/lamps-mlkem").glob("*512*"))
    assert len(files) == len(causes)
    for file in files:
        [cause] = [cause for ending, cause in causes.items() if file.name.endswith(ending)]
        command = "import" if file.suffix == ".priv" else "pin"
        client(command, file.name, "-i", file, expect=2 if cause else 0, cause=cause)


@pytest.mark.parametrize("size", [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK, 100_000])
def test_messages_of_any_size_come_back(paired, size):
    message = random.Random(size).randbytes(size)
    sealed = paired("encrypt", "me", stdin=message)
    assert len(sealed) == ENC + size + TAG * max(1, -(-size // CHUNK))
    assert paired("decrypt", "me", stdin=sealed) == message


def test_a_changed_message_fails_and_leaves_the_output_as_it_was(paired, tmp_path):
    sealed = paired("encrypt", "me", stdin=bytes(3 * CHUNK))
    enc, *chunks = (
        sealed[:ENC],
        *(sealed[ENC + i * (CHUNK + TAG) :][: CHUNK + TAG] for i in range(3)),
    )
    changes = [
        *(b"".join([enc, *(chunks[i] for i in order)]) for order in ([], [0], [0, 1], [1, 0, 2])),
        *(flipped(sealed, at) for at in (0, ENC, -1)),
        sealed[:100], sealed[:-1], sealed + b"\0",
    ]  # fmt: skip
    output = tmp_path / "plain text"
    output.write_text("before")
    for changed in changes:
        paired("decrypt", "me", "-o", output, stdin=changed, expect=1, cause="cannot decrypt")
    assert output.read_text() == "before"
    assert {file.name for file in tmp_path.iterdir()} == {".storage", "plain text"}
    paired("decrypt", "me", "-o", output, stdin=sealed)
    assert (output.read_bytes(), output.stat().st_mode & 0o777) == (bytes(3 * CHUNK), 0o600)


def test_both_sides_need_the_same_options(paired, tmp_path):
    (tmp_path / "psk").write_bytes(bytes(32))
    options = [["--psk", "psk", "--psk-id", "id"], ["--info", "x"], ["--aead", "aes-128-gcm"]]
    everything = [word for option in options for word in option]
    sealed = paired("encrypt", "me", *everything, stdin=b"hello")
    assert paired("decrypt", "me", *everything, stdin=sealed) == b"hello"
    for left_out in options:
        rest = [word for word in everything if word not in left_out]
        paired("decrypt", "me", *rest, stdin=sealed, expect=1, cause="cannot decrypt")


def test_names_are_never_overwritten(paired):
    before = paired("pubkey", "me")
    paired("keygen", "me", expect=1, cause="already exists")
    paired("import", "me", stdin=private(), expect=1, cause="already exists")
    paired("pin", "me", stdin=public(), expect=1, cause="already pinned")
    assert paired("pubkey", "me") == paired("pubkey", "--pinned", "me") == before
    assert paired("list") == paired("list", "--pinned") == b"me\n"
    paired("delete", "me")
    paired("unpin", "me")
    assert paired("list") == paired("list", "--pinned") == b""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "usage:"),
        (["sign"], "no command `sign`"),
        (["keygen"], "needs a name"),
        (["keygen", "k" * 41], "1 to 40 bytes"),
        (["keygen", "a\nb"], "control characters"),
        (["keygen", "k", "-o", "no/such/folder"], "No such file"),
        (["import", "k", "key.pem"], "files go after -i"),
        (["import", "k", "-i", "."], "Is a directory"),
        (["list", "--der"], "takes no --der"),
        (["list", "--group", "-1"], "group's number"),
        (["encrypt"], "pinned peer's name"),
        (["encrypt", "--to-key", "-"], "only one input"),
        (["encrypt", "k", "--psk", "/dev/null", "--psk-id", "x"], "32 to 256 bytes"),
        (["encrypt", "k", "--psk-id", "x"], "go together"),
        (["decrypt", "k", "--aead", "rot13"], "--aead is"),
    ],
)
def test_bad_usage_changes_nothing(client, tmp_path, arguments, cause):
    assert client(*arguments, expect=2, cause=cause) == b""
    assert not any(tmp_path.iterdir())
