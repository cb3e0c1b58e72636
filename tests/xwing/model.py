"""X-Wing from kyber-py and `cryptography`."""

import hashlib

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from kyber_py.ml_kem import ML_KEM_768

BASE = (9).to_bytes(32, "little")


def x25519(scalar: bytes, point: bytes) -> bytes:
    key = X25519PrivateKey.from_private_bytes(scalar)
    return key.exchange(X25519PublicKey.from_public_bytes(point))


def expand(seed: bytes) -> tuple[bytes, bytes]:
    """ML-KEM's seed, and the scalar."""
    expanded = hashlib.shake_256(seed).digest(96)
    return expanded[:64], expanded[64:]


def public_key(seed: bytes) -> bytes:
    lattice, scalar = expand(seed)
    return ML_KEM_768.key_derive(lattice)[0] + x25519(scalar, BASE)


def encaps(ek: bytes, coins: bytes) -> tuple[bytes, bytes]:
    secret, c = ML_KEM_768._encaps_internal(ek[:-32], coins[:32])
    sender, agreed = x25519(coins[32:], BASE), x25519(coins[32:], ek[-32:])
    label = bytes.fromhex("5c2e2f2f5e5c")
    return hashlib.sha3_256(secret + agreed + sender + ek[-32:] + label).digest(), c + sender
