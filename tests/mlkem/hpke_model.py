"""RFC 9180's key schedule and contexts, for the modes that `cryptography` does not offer."""

import hmac

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand

ML_KEM_768 = 0x0041


class Context:
    def __init__(self, shared_secret: bytes, aead: int, info: bytes, psk: bytes, psk_id: bytes):
        self._suite = b"HPKE-v1HPKE" + b"".join(n.to_bytes(2) for n in (ML_KEM_768, 1, aead))
        mode = b"\x01" if psk else b"\x00"
        binding = mode + self._extract(b"", b"psk_id_hash", psk_id)
        binding += self._extract(b"", b"info_hash", info)
        secret = self._extract(shared_secret, b"secret", psk)
        self._cipher = AESGCM(self._expand(secret, b"key", binding, 16 * aead))
        self._nonce = int.from_bytes(self._expand(secret, b"base_nonce", binding, 12))
        self._exporter = self._expand(secret, b"exp", binding, 32)

    def _extract(self, salt: bytes, label: bytes, ikm: bytes) -> bytes:
        return hmac.digest(salt, self._suite + label + ikm, "sha256")

    def _expand(self, prk: bytes, label: bytes, info: bytes, size: int) -> bytes:
        labelled = size.to_bytes(2) + self._suite + label + info
        return HKDFExpand(hashes.SHA256(), size, labelled).derive(prk)

    def seal(self, sequence: int, aad: bytes, message: bytes) -> bytes:
        return self._cipher.encrypt((self._nonce ^ sequence).to_bytes(12), message, aad)

    def export(self, size: int, purpose: bytes) -> bytes:
        return self._expand(self._exporter, b"sec", purpose, size)
