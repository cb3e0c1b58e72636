"""The suites of draft-ietf-hpke-pq, through the shipped key services on the board."""

import random

import pytest
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey, MLKEM1024PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from tests.mldsa.vectors import flipped, read, wrong_answers
from tests.support.requests import Program
from tests.support.services import ROOT
from tests.xwing import model

# The service, and the bytes of its public keys and ciphertexts.
KEMS = {
    0x0040: ("mlkem512", 800, 768),
    0x0041: ("mlkem768", 1184, 1088),
    0x0042: ("mlkem1024", 1568, 1568),
    0x647A: ("xwing", 1216, 1120),
}
AEADS = {1: "AES_128_GCM", 2: "AES_256_GCM", 3: "CHACHA20_POLY1305"}
SHA384, UNKNOWN, FORGED = 0x200, (3,), (-202,)


@pytest.fixture
def start(services, board, tmp_path):
    def start(kem):
        name, ek_bytes, c_bytes = KEMS[kem]
        source = (ROOT / "tests/mlkem/service_host.c").read_text()
        source = source.replace("mlkem768", name).replace("MLKEM768", name.upper())
        source = source.replace("1184", str(ek_bytes)).replace("1088", str(c_bytes))
        (tmp_path / "host.c").write_text(source)
        built, flags = services.build(name), [f"-I{ROOT}/tests/mlkem"]
        board.install(built.ta)
        board.put("/bin/suite", built.link([tmp_path / "host.c"], tmp_path / "host", flags=flags))
        return Program(lambda data: board.run("suite", stdin=data).check())

    return start


@pytest.mark.parametrize("kem", KEMS, ids=hex)
def test_the_drafts_vectors(start, shared, kem):
    suites = read(shared / "vectors/hpke-pq/test-vectors.json.gz")
    (suite,) = [each for each in suites if each["kem_id"] == kem and each["kdf_id"] in (1, 2)]
    aead = suite["aead_id"] | (SHA384 if suite["kdf_id"] == 2 else 0)
    seed, info, enc = (bytes.fromhex(suite[name]) for name in ("skRm", "info", "enc"))
    cases = [(("import_key", seed), (0,)), (("setup_recipient", aead, info, b"", b"", enc), (0,))]
    for each in suite["encryptions"]:
        aad, sealed, text = (bytes.fromhex(each[name]) for name in ("aad", "ct", "pt"))
        cases += [(("open", aad, flipped(sealed, 3)), FORGED), (("open", aad, sealed), (0, text))]
    for each in suite["exports"]:
        purpose, value = (bytes.fromhex(each[n]) for n in ("exporter_context", "exported_value"))
        cases.append((("recipient_export", each["L"], purpose), (0, value)))
    assert wrong_answers(start(kem), cases) == []


def hybrid(seed):
    lattice, scalar = model.expand(seed)
    parts = MLKEM768PrivateKey.from_seed_bytes(lattice), X25519PrivateKey.from_private_bytes(scalar)
    return hpke.KEM.MLKEM768_X25519, hpke.MLKEM768X25519PrivateKey(*parts), model.public_key(seed)


def lattice(seed):
    key = MLKEM1024PrivateKey.from_seed_bytes(seed)
    return hpke.KEM.MLKEM1024, key, key.public_key().public_bytes_raw()


@pytest.mark.parametrize(
    ("kem", "make", "seed", "aeads"),
    [(0x647A, hybrid, bytes(range(32)), (1, 2, 3)), (0x0042, lattice, bytes(range(64)), (1, 2))],
    ids=["xwing", "mlkem1024"],
)
def test_each_suite_both_ways_with_cryptography(start, kem, make, seed, aeads):
    program, (their_kem, key, ek), split = start(kem), make(seed), KEMS[kem][2]
    keys, text = [("import_key", seed), ("import_peer", ek)], random.Random(1).randbytes(16384)
    for aead in aeads:
        for flag, kdf in ((0, hpke.KDF.HKDF_SHA256), (SHA384, hpke.KDF.HKDF_SHA384)):
            suite = hpke.Suite(their_kem, kdf, getattr(hpke.AEAD, AEADS[aead]))
            theirs = suite.encrypt(text, key.public_key(), info=b"info")
            options = (aead | flag, b"info", b"", b"")
            opening = ("open_first", *options, theirs[:split], b"", theirs[split:])
            *_, opened, ours = program.ask([*keys, opening, ("seal_first", *options, b"", text)])
            assert opened == (0, text)
            assert suite.decrypt(ours[1] + ours[2], key, info=b"info") == text
    unknown = [("setup_sender", n, b"", b"", b"") for n in (0, SHA384, 0x101, aeads[-1] + 1)]
    assert program.ask([*keys, *unknown])[2:] == [UNKNOWN] * 4
