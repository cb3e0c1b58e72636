"""Public keys as the TA names them, and the files that hold keys."""

import hashlib
from dataclasses import dataclass

from cryptography import x509
from cryptography.hazmat import asn1
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mldsa

from . import pem

Signer = mldsa.MLDSA44PrivateKey | mldsa.MLDSA65PrivateKey | mldsa.MLDSA87PrivateKey

# By OID: the TA's number for the type, its name, and the size of a public key.
TYPES = {
    "2.16.840.1.101.3.4.3.17": (1, "ML-DSA-44", 1312),
    "2.16.840.1.101.3.4.3.18": (2, "ML-DSA-65", 1952),
    "2.16.840.1.101.3.4.3.19": (3, "ML-DSA-87", 2592),
    "2.16.840.1.101.3.4.4.2": (4, "ML-KEM-768", 1184),
    "2.16.840.1.101.3.4.4.3": (5, "ML-KEM-1024", 1568),
    "1.3.6.1.4.1.62253.25722": (6, "X-Wing", 1216),
}


@asn1.sequence
class Algorithm:
    oid: x509.ObjectIdentifier


@asn1.sequence
class PublicKeyInfo:
    """`cryptography` has no X-Wing keys, so this reads every type alike."""

    algorithm: Algorithm
    bits: asn1.BitString


@dataclass(frozen=True)
class PublicKey:
    type: str
    typed: bytes  # the type's number, and then the key
    der: bytes

    @property
    def fingerprint(self) -> bytes:
        return hashlib.sha3_256(self.typed).digest()

    @property
    def signs(self) -> bool:
        return self.type.startswith("ML-DSA")


def from_info(info: PublicKeyInfo) -> PublicKey:
    oid, key = info.algorithm.oid.dotted_string, info.bits.as_bytes()
    if oid not in TYPES:
        raise ValueError(f"the service has no keys of the algorithm {oid}")
    number, name, size = TYPES[oid]
    if len(key) != size or info.bits.padding_bits():
        raise ValueError(f"a public key of {name} has {size} bytes")
    return PublicKey(name, bytes([number]) + key, asn1.encode_der(info))


def load_public(file: bytes) -> PublicKey:
    der = pem.decode(file, "PUBLIC KEY")
    try:
        info = asn1.decode_der(PublicKeyInfo, der)
    except ValueError:
        raise ValueError("it is not a public key of ML-DSA, ML-KEM or X-Wing") from None
    return from_info(info)


def load_signer(file: bytes, password: bytes | None = None) -> Signer:
    der = pem.decode(file, "ENCRYPTED PRIVATE KEY" if password else "PRIVATE KEY")
    try:
        key = serialization.load_der_private_key(der, password)
    except (ValueError, TypeError):
        raise ValueError(
            "it is not a private key that holds only its seed, or the password is wrong; "
            "OpenSSL writes one with -provparam ml-dsa.output_formats=seed-only"
        ) from None
    if not isinstance(key, Signer):
        raise ValueError("it is not an ML-DSA key")
    return key


def public_half(signer: Signer) -> PublicKey:
    info = serialization.PublicFormat.SubjectPublicKeyInfo
    return load_public(signer.public_key().public_bytes(serialization.Encoding.DER, info))
