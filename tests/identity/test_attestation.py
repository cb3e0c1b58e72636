"""What an attestation shows, and what the verifier refuses."""

import subprocess
import sys

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization

from apps.server import attestation, certificates, keys
from apps.server.attestation import RefusedError
from tests.client.key_files import flipped
from tests.identity.rig import SIGNERS, TYPES, Authority, facts, private_pem
from tests.support.services import ROOT

NONCE = bytes(range(32))
DER = serialization.Encoding.DER


def attest(device, name, user=0):
    return x509.load_pem_x509_certificate(device(f"attest {name} --nonce {NONCE.hex()}", user=user))


def test_claims_follow_the_key_and_the_lock(device, authority):
    device.keygen("early")
    device.refuses(f"attest early --nonce {NONCE.hex()}", "no attestation key")
    device.refuses("provision", "may not", user=1000)
    certificate = authority.adopt(device)

    def claims(name, user=0):
        return attestation.verify(attest(device, name, user), NONCE, certificate, authority.root)

    for kind in TYPES:
        key, found = device.keygen(kind, kind, user=1000), claims(kind, user=1000)
        assert (found.key, found.is_confined, found.locked) == (key, True, False)
    assert found.device == device.state()[0]
    assert found.authority == keys.public_half(authority.signer).fingerprint
    device("import imported", stdin=private_pem(SIGNERS["ml-dsa-65"].generate()))
    device.keygen("leaves", options="--use may-leave")
    device("lock")
    seen = [(c.origin, c.use, c.locked, c.is_confined) for c in map(claims, ("imported", "leaves"))]
    assert seen == [("imported", "stays", True, False), ("made-inside", "may-leave", True, False)]
    # The service's own key has this name.
    device.refuses("sign attest", "no key named")
    assert b"attest" not in device("list")


def test_the_verifier_refuses_all_but_the_true_chain(device, authority):
    certificate, root = authority.adopt(device), authority.root
    device.keygen("k")
    true = attest(device, "k")
    attestation.verify(true, NONCE, certificate, root)

    # Its holder has a TLS certificate of the same root, and writes an attestation itself.
    forger = SIGNERS["ml-dsa-65"].generate()
    issued = x509.load_pem_x509_certificate(authority.certify(keys.public_half(forger)))
    draft = x509.CertificateBuilder(
        issued.subject, true.subject, true.public_key(), 1, root.not_valid_before_utc,
        root.not_valid_after_utc, list(true.extensions),
    )  # fmt: skip
    another = certificates.for_device(keys.public_half(forger), authority.signer, root, 1)
    der = true.public_bytes(DER)
    changed = x509.load_der_x509_certificate(flipped(der, der.index(NONCE) + 32 + 2))
    for cause, arguments in {
        "another nonce": (true, bytes(32), certificate, root),
        "not from this root": (true, NONCE, certificate, Authority().root),
        "not from this device": (true, NONCE, another, root),
        "attestation is not from": (changed, NONCE, certificate, root),
        "not for an attestation key": (draft.sign(forger, None), NONCE, issued, root),
    }.items():
        with pytest.raises(RefusedError, match=cause):
            attestation.verify(*arguments)

    request = x509.load_pem_x509_csr(device(f"request k --nonce {NONCE.hex()}"))
    [attribute] = request.attributes
    stolen = x509.CertificateSigningRequestBuilder(request.subject).add_attribute(
        attribute.oid, attribute.value, _tag=x509.name._ASN1Type.OctetString
    )
    with pytest.raises(RefusedError, match="another key"):
        attestation.verify_request(stolen.sign(forger, None), NONCE, root, certificate)
    with pytest.raises(RefusedError, match="no attestation"):
        attestation.verify_request(x509.load_pem_x509_csr(device("request k")), NONCE, root)


def test_enrolment_with_the_servers_tool(device, tmp_path):
    def server(words, output=None, status=0):
        command = [sys.executable, "-m", "apps.server", *words.split()]
        environment = {"PYTHONPATH": ROOT, "IDENTITY_PASSWORD": "open sesame"}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == status, done.stderr
        if output:
            (tmp_path / output).write_bytes(done.stdout)
        return done.stderr if status else done.stdout

    public = server("keygen ca.key")
    assert b"File exists" in server("keygen ca.key", status=2)
    server("root Fleet --key ca.key", "root.crt")
    (tmp_path / "device.pub").write_bytes(device("provision"))
    device.board.put("/tmp/device.crt", server("certify device.pub --key ca.key --root root.crt"))
    device("authority", stdin=public)
    device("lock")

    nonce, key = server("nonce").decode().strip(), device.keygen("tls")
    subject = r"'/O=A\/B/CN=Pümpe 7/'"
    request = device(f"request tls --nonce {nonce} --certificate device.crt --subject {subject}")
    assert x509.load_pem_x509_csr(request).subject.rfc4514_string() == "CN=Pümpe 7,O=A/B"
    device.refuses("request tls --subject ''", "has the form", status=2)
    (tmp_path / "tls.csr").write_bytes(request.decode().replace("\n", "\r\n").encode("utf-16"))
    told = facts(server(f"verify tls.csr --nonce {nonce} --root root.crt"))
    assert (told["fingerprint"], told["locked"]) == (key.fingerprint.hex(), "yes")
    issued = server(f"issue tls.csr --nonce {nonce} --root root.crt --key ca.key --name pump")
    assert x509.load_pem_x509_certificate(issued).public_key().public_bytes_raw() == key.typed[1:]

    device.keygen("leaves", options="--use may-leave")
    (tmp_path / "l.csr").write_bytes(
        device(f"request leaves --nonce {nonce} --certificate device.crt")
    )
    assert b"may be elsewhere" in server(f"verify l.csr --nonce {nonce} --root root.crt", status=1)

    (tmp_path / "ca.pub").write_bytes(public)
    (tmp_path / "other.pub").write_bytes(device("pubkey tls"))
    (tmp_path / "device.crt").write_bytes(device.board.get("/tmp/device.crt"))
    for use in ("stays", "opens-backups"):
        device.keygen(use, "x-wing", f"--use {use}")
        (tmp_path / use).write_bytes(device(f"attest {use} --nonce {nonce}"))
    check = f"recipient --nonce {nonce} --root root.crt --device device.crt --authority"
    for words, cause in (
        ("ca.pub stays --accept-rollback", b"host could decrypt"),
        ("other.pub opens-backups --accept-rollback", b"another authority"),
        ("ca.pub opens-backups", b"old storage"),
    ):
        assert cause in server(f"{check} {words}", status=1)
    peer = server(f"{check} ca.pub opens-backups --accept-rollback", "peer.pub")
    assert peer == device("pubkey opens-backups")
    bound = f"--key ca.key --device {told['device']} --number {device.state()[1]}"
    device("obey", stdin=server(f"command pin --peer hq --about peer.pub {bound}"))
    assert device("list --pinned") == b"hq\n"
