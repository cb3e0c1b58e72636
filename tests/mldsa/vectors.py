"""Requests with their right replies, from dilithium-py, `cryptography` and NIST."""

import gzip
import hashlib
import json
import random
from collections.abc import Iterator
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import mldsa
from dilithium_py import ml_dsa

from tests.support.requests import Program, Reply, Request

Case = tuple[Request, Reply]
MODELS = {44: ml_dsa.ML_DSA_44, 65: ml_dsa.ML_DSA_65, 87: ml_dsa.ML_DSA_87}
KEYS = {44: mldsa.MLDSA44PrivateKey, 65: mldsa.MLDSA65PrivateKey, 87: mldsa.MLDSA87PrivateKey}
PUBLIC_KEYS = {44: mldsa.MLDSA44PublicKey, 65: mldsa.MLDSA65PublicKey, 87: mldsa.MLDSA87PublicKey}
GOOD, BAD = (0,), (1,)
# The last byte of each hash's OID, and hashlib's name.
_PRE_HASHES = {
    "SHA2-256": (1, "sha256"), "SHA2-384": (2, "sha384"), "SHA2-512": (3, "sha512"),
    "SHA2-224": (4, "sha224"), "SHA2-512/224": (5, "sha512_224"), "SHA2-512/256": (6, "sha512_256"),
    "SHA3-224": (7, "sha3_224"), "SHA3-256": (8, "sha3_256"), "SHA3-384": (9, "sha3_384"),
    "SHA3-512": (10, "sha3_512"), "SHAKE-128": (11, "shake_128"), "SHAKE-256": (12, "shake_256"),
}  # fmt: skip


def public_key(level: int, seed: bytes) -> bytes:
    return KEYS[level].from_seed_bytes(seed).public_key().public_bytes_raw()


def mu_of(pk: bytes, formatted: bytes) -> bytes:
    return hashlib.shake_256(hashlib.shake_256(pk).digest(64) + formatted).digest(64)


def pure(message: bytes, context: bytes = b"") -> bytes:
    return bytes([0, len(context)]) + context + message


def flipped(data: bytes, index: int, bit: int = 0) -> bytes:
    changed = bytearray(data)
    changed[index] ^= 1 << bit
    return bytes(changed)


def wrong_answers(program: Program, cases: list[Case]) -> list[tuple[int, str]]:
    replies = program.ask(request for request, _ in cases)
    return [(n, cases[n][0][0]) for n, reply in enumerate(replies) if reply != cases[n][1]]


def from_model(level: int, count: int) -> Iterator[Case]:
    model, draw = MODELS[level], random.Random(level)
    for _ in range(count):
        seed, rnd = draw.randbytes(32), draw.randbytes(32)
        message, context = draw.randbytes(draw.randrange(400)), draw.randbytes(draw.randrange(256))
        pk, sk = model.key_derive(seed)
        mu = mu_of(pk, pure(message, context))
        signature = model._sign_internal(sk, pure(message, context), rnd)
        theirs = KEYS[level].from_seed_bytes(seed).sign(message, context)
        yield ("keygen", seed), (0, pk, sk)
        yield ("mu", pk, context, message, draw.randrange(140)), (0, mu)
        yield ("sign", seed, mu, rnd), (0, signature)
        yield ("verify", theirs, pk, mu), GOOD
        yield ("verify", theirs, pk, flipped(mu, 63)), BAD
        # The last hundred bytes have the hint, and its padding and counts.
        for index in (0, draw.randrange(len(theirs)), *draw.sample(range(-100, 0), 6)):
            yield ("verify", flipped(theirs, index, draw.randrange(8)), pk, mu), BAD


def read(file: Path):
    return json.loads(gzip.decompress(file.read_bytes()))


def _tests(shared: Path, kind: str, level: int) -> Iterator[dict]:
    (file,) = shared.glob(f"vectors/acvp-mldsa/ML-DSA-{kind}-*.json.gz")
    for group in read(file)["testGroups"]:
        if group["parameterSet"] == f"ML-DSA-{level}":
            yield from (group | test for test in group["tests"])


def _acvp_mu(test: dict, pk: bytes) -> bytes:
    if "mu" in test and test.get("externalMu"):
        return bytes.fromhex(test["mu"])
    message, context = (bytes.fromhex(test.get(name, "")) for name in ("message", "context"))
    if test["signatureInterface"] == "internal":
        return mu_of(pk, message)
    if test["preHash"] == "pure":
        return mu_of(pk, pure(message, context))
    number, name = _PRE_HASHES[test["hashAlg"]]
    size = {"shake_128": [32], "shake_256": [64]}.get(name, [])
    oid = bytes.fromhex("06096086480165030402") + bytes([number])
    digest = hashlib.new(name, message).digest(*size)
    return mu_of(pk, bytes([1, len(context)]) + context + oid + digest)


def acvp(shared: Path, level: int) -> Iterator[Case]:
    for test in _tests(shared, "keyGen", level):
        seed, pk, sk = (bytes.fromhex(test[name]) for name in ("seed", "pk", "sk"))
        yield ("keygen", seed), (0, pk, sk)
    for test in _tests(shared, "sigGen", level):
        if "seed" in test:
            seed, rnd = bytes.fromhex(test["seed"]), bytes.fromhex(test.get("rnd", "00" * 32))
            mu = _acvp_mu(test, public_key(level, seed))
            yield ("sign", seed, mu, rnd), (0, bytes.fromhex(test["signature"]))
    for test in _tests(shared, "sigVer", level):
        pk, signature = bytes.fromhex(test["pk"]), bytes.fromhex(test["signature"])
        yield ("verify", signature, pk, _acvp_mu(test, pk)), GOOD if test["testPassed"] else BAD


def accumulate(program: Program, iterations: int) -> str:
    """C2SP's digest of public keys and of deterministic signatures of nothing."""
    stream = hashlib.shake_128().digest(32 * iterations)
    seeds = [stream[at : at + 32] for at in range(0, len(stream), 32)]
    keys = [pk for _, pk, _ in program.ask(("keygen", seed) for seed in seeds)]
    pairs = list(zip(seeds, keys, strict=True))
    signed = program.ask(("sign", seed, mu_of(pk, pure(b"")), bytes(32)) for seed, pk in pairs)
    absorbed = b"".join(pk + reply[1] for pk, reply in zip(keys, signed, strict=True))
    return hashlib.shake_128(absorbed).hexdigest(32)
