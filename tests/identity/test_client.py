"""Each type of key through identity-client, against `cryptography`."""

import random

from cryptography.hazmat.primitives import hpke, serialization
from cryptography.hazmat.primitives.asymmetric import mlkem, x25519
from dilithium_py.ml_dsa import ML_DSA_65

from apps.server import keys
from tests.client.key_files import element, flipped, pem
from tests.identity.rig import KEMS, SIGNERS, facts, private_pem, public_pem
from tests.xwing import model

ML_DSA_65_OID = element(6, bytes.fromhex("608648016503040312"))
X_WING_OID = element(6, bytes.fromhex("2b0601040183e62d81c87a"))


def pkcs8(oid, key):
    return pem(element(0x30, element(2, b"\0"), element(0x30, oid), element(4, key)))


def test_signatures_both_ways(device):
    chance = random.Random(1)
    for kind, size in zip(SIGNERS, (0, 16384, 40000), strict=True):
        message, theirs = chance.randbytes(size), SIGNERS[kind].generate()
        ours = serialization.load_der_public_key(device.keygen(kind, kind).der)
        signature = device(f"sign {kind} --context größe", stdin=message)
        ours.verify(signature, message, "größe".encode())
        assert signature != device(f"sign {kind} --context größe", stdin=message)

        device.board.put("/tmp/key", public_pem(theirs))
        device.board.put("/tmp/signature", theirs.sign(message, b"c"))
        check = "verify --key key --signature signature"
        device(f"{check} --context c", stdin=message)
        device.refuses(check, "signature is wrong", stdin=message)
        device.refuses(f"{check} --context c", "signature is wrong", stdin=message + b"!")
        device.refuses(f"verify {kind} --signature signature --context c", "wrong", stdin=message)
    device.refuses(f"sign ml-dsa-44 --context {'c' * 256}", "at most 255", status=2)
    device.refuses("decrypt ml-dsa-44", "wrong type")
    device.refuses("pin p", "wrong type", stdin=public_pem(theirs))


def test_messages_both_ways(device):
    lattice, curve = mlkem.MLKEM768PrivateKey.generate(), x25519.X25519PrivateKey.generate()
    hybrid = lattice.public_key().public_bytes_raw() + curve.public_key().public_bytes_raw()
    large = KEMS["ml-kem-1024"].generate()
    peers = {
        "ml-kem-768": (hpke.KEM.MLKEM768, lattice, public_pem(lattice), "", "AES_256_GCM"),
        "ml-kem-1024": (hpke.KEM.MLKEM1024, large, public_pem(large), "sha384", "AES_128_GCM"),
        "x-wing": (
            hpke.KEM.MLKEM768_X25519,
            hpke.MLKEM768X25519PrivateKey(lattice, curve),
            element(0x30, element(0x30, X_WING_OID), element(3, b"\0", hybrid)),
            "",
            "CHACHA20_POLY1305",
        ),
    }
    for kind, (kem, theirs, file, kdf, aead) in peers.items():
        function = hpke.KDF.HKDF_SHA384 if kdf else hpke.KDF.HKDF_SHA256
        suite = hpke.Suite(kem, function, getattr(hpke.AEAD, aead))
        options = f"--info i --aead {aead.lower().replace('_', '-')} --kdf hkdf-{kdf or 'sha256'}"
        device(f"pin {kind}", stdin=file)
        assert suite.decrypt(device(f"encrypt {kind} {options}", b"up"), theirs, b"i") == b"up"

        ours = device.keygen(kind, kind)
        if kind == "x-wing":
            public = hpke.MLKEM768X25519PublicKey(
                mlkem.MLKEM768PublicKey.from_public_bytes(ours.typed[1:-32]),
                x25519.X25519PublicKey.from_public_bytes(ours.typed[-32:]),
            )
        else:
            public = serialization.load_der_public_key(ours.der)
        sealed = suite.encrypt(b"down", public, b"i")
        assert device(f"decrypt {kind} {options}", sealed) == b"down"
        device.refuses(f"decrypt {kind} {options}", "cannot decrypt", flipped(sealed, 5))
        device.refuses(f"sign {kind}", "wrong type")
    text = random.Random(2).randbytes(40000)
    device("pin self", stdin=device("pubkey x-wing"))
    assert device("decrypt x-wing", device("encrypt self", text)) == text


def test_private_keys_in_each_layout(device):
    seed = bytes(range(32))
    public, expanded = ML_DSA_65.key_derive(seed)
    layouts = {
        "seed": element(0x80, seed),
        "both": element(0x30, element(4, seed), element(4, expanded)),
        "bare": seed,
        "twice": element(4, seed),
    }
    for name, key in layouts.items():
        device(f"import {name}", stdin=pkcs8(ML_DSA_65_OID, key))
        assert keys.load_public(device(f"pubkey {name}")).typed[1:] == public
    for key, cause in [
        (element(4, expanded), "only the expanded key"),
        (element(4, expanded + public), "only the expanded key"),
        (expanded, "only the expanded key"),
        (element(0x30, element(4, seed), element(4, flipped(expanded, 200))), "does not match"),
        (element(0x80, seed[1:]), "has 31 bytes"),
    ]:
        device.refuses("import bad", cause, pkcs8(ML_DSA_65_OID, key), status=2)
    other = private_pem(x25519.X25519PrivateKey.generate())
    device.refuses("import bad", "is not a key of ML-DSA", other, status=2)

    device("import hybrid --use may-leave", stdin=pkcs8(X_WING_OID, seed))
    hybrid = keys.load_public(device("pubkey hybrid"))
    assert hybrid.typed[1:] == model.public_key(seed)
    assert facts(device("show hybrid")) == {
        "type": "X-Wing",
        "origin": "imported",
        "use": "may-leave",
        "fingerprint": hybrid.fingerprint.hex(),
    }
    for kind, make in (SIGNERS | KEMS).items():
        device(f"import {kind}", stdin=private_pem(key := make.generate()))
        assert device(f"pubkey {kind}") == public_pem(key)
