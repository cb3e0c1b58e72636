"""Debian's `openssl` with the provider."""

from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import serialization

from apps.server import keys
from tests.identity.rig import CONFIGURATION, KEMS, OURS, SIGNERS, facts, private_pem, public_pem
from tests.support.client import board_libcrypto

OURS_FIRST = "-provider identity -provider default"


def openssl(device, command, words, stdin=b"", providers=OURS):
    done = device.board.run(f"openssl {command} {providers} {words}", stdin=stdin)
    assert not done.status and b"error" not in done.stderr, done.stderr
    return done.stdout


def refusal(device, command, words, user=0):
    done = device.board.run(f"openssl {command} {OURS} {words}", user=user)
    assert done.status == 1, done.stderr
    return done.stderr.decode()


def test_requests_by_uri_and_by_reference(device):
    for kind in SIGNERS:
        key = device.keygen(f"{kind} ü?", kind)
        reference = device(f"reference '{kind} ü?'")
        device.board.put("/tmp/key.pem", b"\xef\xbb\xbf" + reference.replace(b"\n", b"\r\n"))
        for source in (f"'identity:{kind}%20ü%3f'", "key.pem"):
            made = openssl(device, "req", f"-new -config /dev/null -subj /CN=d -key {source}")
            request = x509.load_pem_x509_csr(made)
            assert request.is_signature_valid
            assert request.public_key().public_bytes_raw() == key.typed[1:]


def test_contexts_mu_and_decapsulation(device):
    public = serialization.load_der_public_key(device.keygen("k").der)
    device.board.put("/tmp/message", b"hello")
    device.board.put("/tmp/mu", bytes(range(64)))
    signing = "-inkey identity:k -in message -pkeyopt context-string:door"
    signature = openssl(device, "pkeyutl", f"-sign {signing}")
    public.verify(signature, b"hello", b"door")
    device.board.put("/tmp/signature", signature)
    openssl(device, "pkeyutl", f"-verify -sigfile signature {signing}")
    assert "bad signature" in refusal(device, "pkeyutl", f"-verify -sigfile signature {signing}s")
    signature = openssl(device, "pkeyutl", "-sign -inkey identity:k -in mu -pkeyopt mu:1")
    public.verify_mu(signature, bytes(range(64)))
    said = refusal(device, "pkeyutl", f"-sign {signing} -pkeyopt deterministic:1")
    assert "fresh randomness" in said

    for kind in KEMS:
        secret, c = serialization.load_der_public_key(device.keygen(kind, kind).der).encapsulate()
        device.board.put("/tmp/c", c)
        assert openssl(device, "pkeyutl", f"-decap -inkey identity:{kind} -in c") == secret
        openssl(device, "pkeyutl", f"-encap -inkey identity:{kind} -out c -secret s")
        opened = openssl(device, "pkeyutl", f"-decap -inkey identity:{kind} -in c")
        assert opened == device.board.get("/tmp/s") != secret


def test_genpkey_makes_a_key_in_the_ta(device):
    make = "-propquery ?provider=identity -algorithm ML-DSA-65"
    reference = openssl(device, "genpkey", f"{make} -pkeyopt name:made -pkeyopt use:may-leave")
    assert reference == device("reference made")
    told = facts(device("show made"))
    assert (told["type"], told["origin"], told["use"]) == ("ML-DSA-65", "made-inside", "may-leave")
    assert openssl(device, "pkey", "-pubout", stdin=reference) == device("pubkey made")
    assert b"in the TA" in openssl(device, "pkey", "-text -noout", stdin=reference)
    device.board.put("/tmp/der", openssl(device, "pkey", "-outform DER", stdin=reference))
    assert b"is valid" in openssl(device, "pkey", "-in der -check -noout")
    assert "already has that name" in refusal(device, "genpkey", f"{make} -pkeyopt name:made")
    assert "needs a name" in refusal(device, "genpkey", make)


def test_failures_come_in_words(device):
    device.keygen("k")
    device.keygen("hybrid", "x-wing")
    device.board.put("/tmp/k.pem", device("reference k"))
    for key, user, cause in [
        ("identity:absent", 0, "`absent` of user 0: No stored object"),
        ("k.pem", 1000, "`k` of user 1000: No stored object"),
        ("identity:k?group=7", 1000, "`k` of group 7"),
        ("identity:k?colour=red", 0, "has a query other than"),
        ("identity:hybrid", 0, "OpenSSL has no keys of the type"),
    ]:
        said = refusal(device, "pkeyutl", f"-sign -inkey '{key}' -in k.pem", user)
        assert cause.lower() in said.lower()
    device("delete k")
    device.keygen("k")
    assert "another key now" in refusal(device, "pkeyutl", "-sign -inkey k.pem -in k.pem")
    assert "another key now" in refusal(device, "pkey", "-in k.pem -check -noout")


def test_other_keys_are_as_before_in_either_order(device):
    theirs = SIGNERS["ml-dsa-65"].generate()
    device.board.put("/tmp/file.key", private_pem(theirs))
    groups = "-tls-groups -tls-signature-algorithms"
    for providers in (OURS, OURS_FIRST):
        assert openssl(device, "pkey", "-in file.key -pubout", b"", providers) == public_pem(theirs)
        signature = openssl(device, "pkeyutl", "-sign -inkey file.key -in file.key", b"", providers)
        theirs.public_key().verify(signature, private_pem(theirs))
        seed_only = "-algorithm ML-DSA-44 -provparam ml-dsa.output_formats=seed-only"
        keys.load_signer(openssl(device, "genpkey", seed_only, b"", providers))
        listed = openssl(device, "list", groups, b"", providers)
        assert listed == openssl(device, "list", groups, b"", "")
    assert device("list") == b""


def test_threads_forks_and_a_change_of_user(device, built, tmp_path):
    source = Path(__file__).with_name("threads.c")
    device.board.put("/bin/threads", built.link([source], tmp_path / "t", flags=board_libcrypto()))
    device.board.put("/tmp/openssl.cnf", CONFIGURATION)
    device.keygen("k")
    device.board.run("OPENSSL_CONF=openssl.cnf threads identity:k", timeout=60).check()
