"""The commands that provision a device, and the files and arguments that they take."""

import codecs
import random
import socket

import cbor2
import pytest

from tests.edhoc.coap_rig import Rig, identity, refused
from tests.support.simulated_disk import SimulatedDisk

PEER = identity("server", "p256")
HEX = PEER.credential.hex()


@pytest.fixture
def rig(services, run_folder, tmp_path):
    with Rig(services, run_folder, tmp_path) as rig:
        yield rig


def test_a_reset_needs_a_lost_state_and_confirming(rig):
    device = rig.server
    device.check("lock")
    refused(device.run("reset", "--delete-all"), 1, "not lost")
    SimulatedDisk(device.storage).lose_state()
    refused(device.run("reset"), 1, "--delete-all")
    refused(device.run("status"), 1, "state is lost")
    device.check("reset", "--delete-all")
    assert device.check("status") + device.check("list") == b"unlocked\n"


def test_a_new_device_from_keygen_to_the_lock(rig, tmp_path):
    device, file = rig.blank, tmp_path / "a ü.cbor"
    device.check("keygen", "Tür 1", "--kid", "0A:0b", "--subject", "Tür", "-o", file)
    claims = cbor2.loads(file.read_bytes())
    assert (claims[2], claims[8][1][1], claims[8][1][2]) == ("Tür", 7, b"\x0a\x0b")
    assert device.check("credential", "Tür 1", "--hex").decode() == file.read_bytes().hex() + "\n"
    refused(device.run("keygen", "Tür 1", "--kid", "01", "-o", file), 1, "already exists")
    assert device.check("credential", "Tür 1") == file.read_bytes()
    assert device.check("list").decode() == "Tür 1\n"

    rig.server.check("pin", "-i", file)
    refused(rig.server.run("pin", "-i", file), 1, "already pinned")
    refused(device.run("lock"), 1, "--no-peers")
    device.check("pin", stdin=rig.server.check("credential", "lattice"))
    assert device.check("list", "--pinned") == b"02 ml-kem-512\n"
    assert device.check("status") == b"unlocked\n"
    device.check("lock")
    assert device.check("status") == b"locked\n"
    refused(device.run("unpin", "02"), 1, "locked")
    refused(device.run("pin", stdin=PEER.credential), 1, "locked")

    server = rig.serve()
    assert b'"method": "kem"' in device.check("connect", "Tür 1", server.uris["udp"])
    assert server.contexts()[0]["peer"] == "0a0b"
    device.check("delete", "Tür 1")
    for command in ("delete", "credential", "serve"):
        refused(device.run(command, "Tür 1"), 1, "no identity named `Tür 1`")


def test_unpin_does_not_guess_the_kind(rig):
    refused(rig.client.run("unpin", "02"), 2, "give --kind")
    rig.client.check("unpin", "02", "--kind", "p256")
    assert rig.client.check("list", "--pinned") == b"02 ml-kem-512\n"
    rig.client.check("unpin", "0x02")
    refused(rig.client.run("unpin", "02"), 1, "no such credential")


FORMS = {
    "windows": lambda data: codecs.BOM_UTF8 + data.hex("\n", -15).replace("\n", "\r\n").encode(),
    "utf-16": lambda data: (data.hex().upper() + "\r\n").encode("utf-16"),
    "utf-16 comment": lambda data: f"\ufeff# Tür \U0001f511\n{data.hex()}".encode("utf-16-be"),
    "latin-1 comment": lambda data: f"# Tür\n{data.hex()}".encode("latin-1"),
    "no-break spaces": lambda data: data.hex(" ").replace(" ", "\xa0").encode(),
    "cr": lambda data: f"# the door\r{data.hex()}\r".encode(),
    "colons": lambda data: b"# the door\n\n" + data.hex(":").encode() + b"  # a0\n",
    "c": lambda data: ", ".join(f"0x{byte:02X}" for byte in data).encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_hexadecimal_as_people_save_it(rig, tmp_path, form):
    (key := tmp_path / "key").write_bytes(FORMS[form](PEER.key.secret))
    rig.blank.check("import", "own", "--key", key, stdin=FORMS[form](PEER.credential))
    assert rig.blank.check("credential", "own") == PEER.credential


def test_every_byte_survives_hexadecimal(rig):
    values = random.Random(1).sample(range(256), 256)
    for start in range(0, 256, 32):
        kid = bytes(values[start : start + 32])
        text = rig.blank.check("keygen", start, "--kind", "p256", "--kid", kid.hex(), "--hex")
        assert cbor2.loads(bytes.fromhex(text.decode()))[8][1][2] == kid


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "is empty"),
        (HEX[:-1].encode(), "odd number"),
        (HEX[:-2].encode(), "not a whole CWT claims set"),
        (PEER.credential + b"\n", "not a whole CWT claims set"),
        (b"a1\n\na:1", "line 3: a byte has two digits"),
        (b"-----BEGIN PUBLIC KEY-----", "line 1: `-` is not a hexadecimal digit"),
        (b"0\x82\x01", "byte 0x82"),
        (HEX.encode("utf-16-le"), "UTF-16 with a byte order mark"),
        (HEX.encode("utf-16")[:-1], "odd number of bytes"),
        (b"a1" * 1025, "more than 1024 bytes"),
        (b"\xa1" * 1025, "more than 1024 bytes"),
        (b" " * 20000, "more than 16384 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_credential(rig, contents, cause):
    refused(rig.blank.run("pin", stdin=contents), 2, cause)
    assert not rig.blank.storage.exists()


@pytest.mark.parametrize("key", ["01" * 32, "02" * 31, "02" * 64])
def test_a_key_that_is_not_the_credential_s(rig, tmp_path, key):
    (file := tmp_path / "credential").write_text(HEX)
    done = rig.blank.run("import", "own", "-i", file, "--key", "-", stdin=key.encode())
    refused(done, 2, "not the credential's")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("start", "no command `start`"),
        ("keygen a", "needs --kid"),
        ("keygen a --kid 1", "odd number"),
        ("keygen a --kid " + "ab" * 33, "more than 32 bytes"),
        ("keygen a --kid 01 --kind rsa", "ml-kem-512 or p256, not `rsa`"),
        ("keygen a --kid 01 --subject \udcff", "not UTF-8"),
        ("keygen a --kid 01 --subject " + "x" * 129, "more than 128 bytes"),
        ("keygen a --kid 01 -o missing/file", "No such file"),
        ("keygen a --kid 01 --port 1", "keygen takes no --port"),
        ("delete " + "x" * 41, "1 to 40 bytes"),
        ("pin file", "after -i"),
        ("import a", "needs --key"),
        ("import a --key -", "only one input"),
        ("connect p256", "a name and a URI"),
        ("connect p256 coaps://localhost:OURS", "is not coap://"),
        ("connect p256 coap://localhost:OURS/other", "the path is always"),
        ("connect p256 coap://localhost:OURS --method kem", "cannot use --method kem"),
        ("connect p256 coap://localhost:OURS --suite 7", "cannot use --suite 7"),
        ("connect lattice coap://localhost:OURS --method ikr", "needs --peer"),
        ("connect lattice coap://localhost:OURS --mtu 1,500", "from 80 to 65535, not `1,500`"),
        ("connect p256 coap://localhost:OURS --id " + "00" * 8, "OSCORE's 7 bytes"),
        ("serve p256 p256 --port 0", "one identity of each kind"),
        ("serve p256 --port 65536", "from 0 to 65535"),
    ],
    ids=lambda value: ascii(value[:50]),
)
def test_bad_usage(rig, line, cause):
    before = rig.client.storage.read_bytes()
    with socket.socket(type=socket.SOCK_DGRAM) as ours:
        ours.bind(("127.0.0.1", 0))
        refused(rig.client.run(*line.replace("OURS", str(ours.getsockname()[1])).split()), 2, cause)
    assert rig.client.storage.read_bytes() == before
