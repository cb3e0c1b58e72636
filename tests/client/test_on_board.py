"""The command-line client on the board, against other implementations."""

import functools
import random
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hpke, serialization
from cryptography.hazmat.primitives.asymmetric import mlkem

from partitioner.board import Board
from tests.support.client import link_client, put_openssl

PRIVATE_KEYS = {768: mlkem.MLKEM768PrivateKey, 1024: mlkem.MLKEM1024PrivateKey}
KEMS = {768: hpke.KEM.MLKEM768, 1024: hpke.KEM.MLKEM1024}
AEADS = {"aes-128-gcm": hpke.AEAD.AES_128_GCM, "aes-256-gcm": hpke.AEAD.AES_256_GCM}
PEM = serialization.Encoding.PEM
PEER = mlkem.MLKEM768PrivateKey.from_seed_bytes(bytes(64))


def public_pem(key):
    return key.public_key().public_bytes(PEM, serialization.PublicFormat.SubjectPublicKeyInfo)


def private_pem(key):
    return key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())


def suite(parameter_set=768, aead="aes-256-gcm"):
    return hpke.Suite(KEMS[parameter_set], hpke.KDF.HKDF_SHA256, AEADS[aead])


@pytest.fixture(scope="module")
def install(services, tmp_path_factory):
    @functools.cache
    def build(parameter_set):
        built = services.build(f"mlkem{parameter_set}")
        return built.ta, link_client(built, parameter_set, tmp_path_factory.mktemp("c") / "client")

    def install(board, parameter_set=768):
        ta, program = build(parameter_set)
        board.install(ta)
        board.put("/bin/client", program)
        put_openssl(board)
        return board

    return install


def refused(result, status, cause):
    assert (result.status, result.stdout) == (status, b""), result.stderr
    assert cause in result.stderr.decode()


@pytest.mark.parametrize("parameter_set", [768, 1024])
def test_the_client_and_cryptography_read_each_other(board, install, parameter_set):
    install(board, parameter_set)
    ours = serialization.load_pem_public_key(board.run("client keygen k").check())
    theirs = PRIVATE_KEYS[parameter_set].generate()
    board.put("/tmp/peer.pem", public_pem(theirs))
    for aead, size in (("aes-128-gcm", 0), ("aes-256-gcm", 16384)):
        message = random.Random(size).randbytes(size)
        both, options = suite(parameter_set, aead), f"--aead {aead} --info 'für uns'"
        sealed = both.encrypt(message, ours, info="für uns".encode())
        assert board.run(f"client decrypt k {options}", stdin=sealed).check() == message
        sealed = board.run(f"client encrypt --to-key peer.pem {options}", stdin=message).check()
        assert both.decrypt(sealed, theirs, info="für uns".encode()) == message


def test_openssl_reads_our_keys_and_we_read_its(board, install, services, tmp_path):
    install(board)
    custody = services.build("mlkem768-custody")
    board.install(custody.ta)
    board.put("/bin/custody", custody.link([Path(__file__).with_name("custody.c")], tmp_path / "c"))
    script = """
        set -e
        openssl version | grep -q 'OpenSSL 3\\.5'
        openssl genpkey -algorithm ML-KEM-768 -out theirs.pem
        openssl pkey -in theirs.pem -pubout -out expected.pem
        client import theirs -i theirs.pem
        client pubkey theirs | cmp - expected.pem
        client keygen ours --der -o ours.der
        client pubkey ours -o ours.pem
        openssl pkey -pubin -inform DER -in ours.der -pubcheck -noout
        openssl pkey -pubin -inform DER -in ours.der -pubout | cmp - ours.pem

        { head -c 22 ours.der; custody keygen; } > custody.der
        openssl pkeyutl -encap -pubin -keyform DER -inkey custody.der -out c -secret sent
        custody decaps < c | cmp - sent
        openssl pkey -in theirs.pem -pubout -outform DER | tail -c 1184 | custody encaps > both
        head -c 1088 both > c
        openssl pkeyutl -decap -inkey theirs.pem -in c -secret received
        tail -c 32 both | cmp - received
        cat sent received
    """
    assert len(board.run(script).check()[-64:]) == 64


@pytest.mark.stress
@pytest.mark.parametrize("size", [512, 768, 1024])
def test_published_keys_load_or_are_refused_by_cause(board, install, shared, stress, size):
    if size != 768 and not stress:
        pytest.skip("`make stress` runs this set")
    install(board, size)
    examples = shared / "vectors/lamps-mlkem"

    def run(command, name):
        return board.run(
            f"client {command}", stdin=(examples / f"ML-KEM-{size}{name}").read_bytes()
        )

    expected = (examples / f"ML-KEM-{size}.pub").read_bytes().split()
    for form in ("seed", "both"):
        run(f"import {form}", f"-{form}.priv").check()
        assert board.run(f"client pubkey {form}").check().split() == expected
    run("pin peer", ".pub").check()
    assert board.run("client pubkey --pinned peer").check().split() == expected
    refused(run("import x", "-expanded.priv"), 2, "only the expanded key")
    refused(run("pin x", ".crt"), 2, "certificate")


@pytest.mark.stress
def test_the_published_bad_keys_are_refused_by_cause(board, install, shared, stress):
    if not stress:
        pytest.skip("`make stress` builds ML-KEM-512 for the board; the simulator has these keys")
    install(board, 512)
    causes = {
        "1": "does not match",
        "2": "expanded key",
        "3": "expanded key",
        "4": "does not match",
    }
    for number, cause in causes.items():
        key = (shared / f"vectors/lamps-mlkem/bad-ML-KEM-512-{number}.priv").read_bytes()
        refused(board.run("client import bad", stdin=key), 2, cause)


def test_identities_keep_their_keys_apart(board, install):
    install(board)
    first = board.run("client keygen k", user=1000).check()
    assert board.run("client list", user=1001).check() == board.run("client list").check() == b""
    sealed = suite().encrypt(b"for 1000", serialization.load_pem_public_key(first))
    for command in ("pubkey k", "delete k", "decrypt k"):
        refused(board.run(f"client {command}", stdin=sealed, user=1001), 1, "no key named")
    assert board.run("client keygen k", user=1001).check() != first
    assert board.run("client decrypt k", stdin=sealed, user=1000).check() == b"for 1000"
    board.run("client keygen team --group 1000", user=1000).check()
    assert board.run("client list --group 1000", user=1000).check() == b"team\n"
    assert board.run("client list --group 1000", user=1001).status == 1
    assert board.run("client lock --no-peers", user=1000).status == 1


def test_keys_pins_and_the_lock_outlive_a_reboot(install, tmp_path):
    def check_locked(board):
        assert board.run("client status").check() == b"locked\n"
        board.put("/tmp/peer.pem", public_pem(PEER))
        for command in ("pin other -i peer.pem", "unpin peer", "encrypt --to-key peer.pem"):
            refused(board.run(f"client {command}"), 1, "locked")
        refused(board.run("client import other", stdin=private_pem(PEER)), 1, "locked")
        sealed = board.run("client encrypt peer", stdin=b"report", user=1000).check()
        assert suite().decrypt(sealed, PEER) == b"report"

    with install(Board(disk=tmp_path / "disk")) as board:
        public = serialization.load_pem_public_key(board.run("client keygen device").check())
        board.run("client pin peer && client lock", stdin=public_pem(PEER)).check()
        check_locked(board)
    with install(Board(disk=tmp_path / "disk")) as board:
        check_locked(board)
        order = suite().encrypt(b"order", public)
        assert board.run("client decrypt device", stdin=order).check() == b"order"


def test_outputs_that_only_root_can_set_up(install, tmp_path):
    with install(Board(disk=tmp_path / "disk")) as board:
        board.put("/tmp/peer.pem", public_pem(PEER))
        encrypt = "client encrypt --to-key peer.pem"
        setup = """set -e; echo 1 > /proc/sys/fs/protected_symlinks; umount /data
            echo old > mine; ln -s mine trap; ln -s absent bait; chown -h 1000 trap bait
            mkdir open; chmod 777 open; echo old > open/theirs; chown 1000:1001 open/theirs
            mknod twin b $(tr : ' ' < /sys/block/vda/dev)"""
        board.run(setup).check()

        # Linux forbids following another user's link in a folder such as /tmp.
        for link in ("trap", "bait"):
            refused(board.run(f"{encrypt} -o {link}"), 2, "Permission denied")
        refused(board.run(f"{encrypt} -o open/theirs", user=1002), 2, "read-only")
        assert board.run("cat mine open/theirs; test ! -e absent").check() == b"old\nold\n"
        board.run(f"{encrypt} -o open/theirs", stdin=b"new").check()
        assert board.run("stat -c %u:%g open/theirs").check() == b"1000:1001\n"
        assert suite().decrypt(board.get("open/theirs"), PEER) == b"new"

        for name in ("/dev/vda", "twin"):
            refused(board.run(f"{encrypt} -i /dev/vda -o {name}", timeout=20), 2, "also an input")
        board.run(f"{encrypt} -o twin && test -b twin", stdin=b"new").check()
        size = len(board.get("open/theirs"))
        assert suite().decrypt(board.run(f"head -c {size} /dev/vda").check(), PEER) == b"new"


def test_pem_as_people_save_it_loads(board, install):
    install(board)
    clean = board.run("client keygen k").check()
    saved = {
        "crlf": clean.replace(b"\n", b"\r\n"),
        "bom": b"\xef\xbb\xbf" + clean,
        "utf-16": f"\U0001f511\n{clean.decode()}".encode("utf-16"),
        "utf-16-be": f"\ufeff{clean.decode()}".encode("utf-16-be"),
        "titled": b"The server's key\n" + clean,
    }
    for name, text in saved.items():
        board.run(f"client pin {name}", stdin=text).check()
        assert board.run(f"client pubkey --pinned {name}").check() == clean
