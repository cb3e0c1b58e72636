"""The cipher suites, keys and credentials of the model."""

import hashlib
import hmac
import os
from dataclasses import dataclass

import cbor2
from Crypto.Hash import cSHAKE256
from Crypto.Hash.KMAC128 import KMAC_Hash
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESCCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand
from kyber_py.ml_kem import ML_KEM_512

from tests.edhoc.model_wire import Refused, sequence

KEY_SIZE, NONCE_SIZE = 16, 13
POINT_SIZE, EK_SIZE, CT_SIZE = 32, 800, 768
ML_KEM_512_ALGORITHM = -65537


def kmac256(key: bytes, data: bytes, size: int) -> bytes:
    # KMAC256.new refuses outputs under 8 bytes, and KEYSTREAM_2 may have 2.
    return KMAC_Hash(data, key, size, b"", "20", cSHAKE256, 136).digest()


@dataclass(frozen=True)
class Suite:
    shake: bool
    mac_size: int  # of EDHOC's MACs and of AES-CCM's tag

    @property
    def hash_size(self) -> int:
        return 64 if self.shake else 32

    def hash(self, *parts: bytes) -> bytes:
        data = b"".join(parts)
        return hashlib.shake_256(data).digest(64) if self.shake else hashlib.sha256(data).digest()

    def extract(self, salt: bytes, secret: bytes) -> bytes:
        return kmac256(salt, secret, 64) if self.shake else hmac.digest(salt, secret, "sha256")

    def kdf(self, prk: bytes, label: int, context: bytes, size: int | None = None) -> bytes:
        size = self.hash_size if size is None else size
        if not size:
            return b""
        info = sequence(label, context, size)
        if self.shake:
            return kmac256(prk, info, size)
        return HKDFExpand(hashes.SHA256(), size, info).derive(prk)

    def mix(self, prk: bytes, label: int, th: bytes, secret: bytes) -> bytes:
        """The next PRK: a new secret, salted from the last PRK."""
        return self.extract(self.kdf(prk, label, th), secret)

    def mask(self, prk: bytes, th: bytes, text: bytes) -> bytes:
        return bytes(a ^ b for a, b in zip(text, self.kdf(prk, 0, th, len(text)), strict=True))

    def seal(self, prk: bytes, label: int, th: bytes, plaintext: bytes) -> bytes:
        """The key has `label`, and the nonce the label after it."""
        cipher, nonce, associated = self._aead(prk, label, th)
        return cipher.encrypt(nonce, plaintext, associated)

    def unseal(self, prk: bytes, label: int, th: bytes, ciphertext: bytes) -> bytes:
        cipher, nonce, associated = self._aead(prk, label, th)
        try:
            return cipher.decrypt(nonce, ciphertext, associated)
        except InvalidTag:
            raise Refused("wrong tag") from None

    def _aead(self, prk, label, th):
        cipher = AESCCM(self.kdf(prk, label, th, KEY_SIZE), self.mac_size)
        return cipher, self.kdf(prk, label + 1, th, NONCE_SIZE), sequence(["Encrypt0", b"", th])


SUITES = {2: Suite(False, 8), 7: Suite(False, 16), -22: Suite(True, 16)}


class P256Key:
    """`secret` is the scalar, in 32 bytes."""

    def __init__(self, secret: bytes | None = None):
        if secret is None:
            self._key = ec.generate_private_key(ec.SECP256R1())
        else:
            self._key = ec.derive_private_key(int.from_bytes(secret), ec.SECP256R1())
        self.secret = self._key.private_numbers().private_value.to_bytes(32)
        point = self._key.public_key().public_numbers()
        self.public, self.y = point.x.to_bytes(32), point.y.to_bytes(32)

    def agree(self, x: bytes) -> bytes:
        try:
            point = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), b"\2" + x)
        except ValueError:
            raise Refused("not a point of P-256") from None
        return self._key.exchange(ec.ECDH(), point)

    def cose_key(self, kid: bytes) -> dict:
        return {1: 2, 2: kid, -1: 1, -2: self.public, -3: self.y}


class KemKey:
    """`secret` is the seed d || z of FIPS 203."""

    def __init__(self, secret: bytes | None = None):
        self.secret = os.urandom(64) if secret is None else secret
        self.public, self._dk = ML_KEM_512.key_derive(self.secret)

    def decapsulate(self, ciphertext: bytes) -> bytes:
        if len(ciphertext) != CT_SIZE:
            raise Refused("the KEM ciphertext is cut short")
        return ML_KEM_512.decaps(self._dk, ciphertext)

    def cose_key(self, kid: bytes) -> dict:
        return {1: 7, 2: kid, 3: ML_KEM_512_ALGORITHM, -1: self.public}


def encapsulate(ek: bytes, coins: bytes) -> tuple[bytes, bytes]:
    """The shared secret and the ciphertext."""
    try:
        return ML_KEM_512._encaps_internal(ek, coins)
    except ValueError:
        raise Refused("not a key of ML-KEM-512") from None


@dataclass(frozen=True)
class Credential:
    encoded: bytes
    kid: bytes
    public: bytes

    @classmethod
    def parse(cls, encoded: bytes) -> "Credential":
        key = cbor2.loads(encoded)[8][1]
        return cls(bytes(encoded), key[2], key[-2] if key[1] == 2 else key[-1])


class Identity:
    """A static key, and as `credential` the CWT claims set that holds its public half."""

    def __init__(self, key: P256Key | KemKey, kid: bytes, subject: str | None = None):
        self.key, self.kid = key, kid
        claims = {} if subject is None else {2: subject}
        self.credential = sequence({**claims, 8: {1: key.cose_key(kid)}})
