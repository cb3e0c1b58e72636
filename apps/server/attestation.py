"""Checks what a device says of a key. See docs/services/identity.md."""

import hmac
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat import asn1
from cryptography.hazmat.primitives import serialization

from . import certificates, keys
from .certificates import SERVICE

ATTRIBUTE = x509.ObjectIdentifier("1.2.840.113549.1.9.16.2.59")
ORIGINS = ("made-inside", "imported", "restored")
USES = ("stays", "may-leave", "opens-backups")
_VERSION = 1
_SEQUENCE = b"\x30"


class RefusedError(Exception):
    """The evidence shows nothing."""


@dataclass(frozen=True)
class Attested:
    key: keys.PublicKey
    device: bytes
    origin: str
    use: str
    locked: bool
    resists_rollback: bool
    authority: bytes | None  # a fingerprint

    @property
    def is_confined(self) -> bool:
        """Whether the key has always been in this TA, and can never leave."""
        return self.origin == "made-inside" and self.use != "may-leave"


def check_recipient(found: Attested, authority: keys.PublicKey, *, accept_rollback: bool) -> None:
    """Refuses a key unless only this authority can have a backup that is sealed to it opened."""
    for holds, refusal in (
        (found.origin == "made-inside", "the key was not made inside"),
        (found.use == "opens-backups", "the host could decrypt with the key"),
        (found.locked, "the device is not locked"),
        (found.authority == authority.fingerprint, "the device obeys another authority"),
        (found.resists_rollback or accept_rollback, "old storage could undo the device's lock"),
    ):
        if not holds:
            raise RefusedError(refusal)


@asn1.sequence
class _Claims:
    version: int
    nonce: bytes
    origin: int
    use: int
    locked: bool
    resists_rollback: bool
    authority: bytes


@asn1.sequence
class _Body:
    version: Annotated[int, asn1.Explicit(0)]
    serial: int
    algorithm: asn1.TLV
    issuer: asn1.TLV
    validity: asn1.TLV
    subject: asn1.TLV
    key: keys.PublicKeyInfo
    extensions: Annotated[list[asn1.TLV], asn1.Explicit(3)]


@asn1.sequence
class _Statement:
    type: x509.ObjectIdentifier
    value: asn1.TLV


@asn1.sequence
class _Bundle:
    statements: list[_Statement]
    certificates: list[asn1.TLV] | None


def _key_of(certificate: x509.Certificate) -> keys.PublicKey:
    return keys.from_info(asn1.decode_der(_Body, certificate.tbs_certificate_bytes).key)


def _check_issued(certificate: x509.Certificate, issuer: x509.Certificate, refusal: str) -> None:
    try:
        certificate.verify_directly_issued_by(issuer)
    except (InvalidSignature, ValueError, TypeError, UnsupportedAlgorithm):
        raise RefusedError(refusal) from None


def _check_device(device: x509.Certificate, root: x509.Certificate) -> None:
    _check_issued(device, root, "the device's certificate is not from this root")
    for each, whose in ((root, "root"), (device, "device")):
        if not each.not_valid_before_utc <= datetime.now(UTC) <= each.not_valid_after_utc:
            raise RefusedError(f"the {whose}'s certificate is not valid today")
    # Any other key of the same root could sign whatever its holder likes.
    uses = [each.value for each in device.extensions if each.oid == x509.ExtendedKeyUsage.oid]
    if not uses or SERVICE not in uses[0]:
        raise RefusedError("the device's certificate is not for an attestation key")


def verify(
    attestation: x509.Certificate, nonce: bytes, device: x509.Certificate, root: x509.Certificate
) -> Attested:
    """`root` must have issued `device`, which certifies the attestation key."""
    try:
        _check_device(device, root)
        _check_issued(attestation, device, "the attestation is not from this device")
        extension = attestation.extensions.get_extension_for_oid(SERVICE)
        claims = asn1.decode_der(_Claims, extension.value.public_bytes())
        key, signer = _key_of(attestation), _key_of(device)
    except (ValueError, x509.ExtensionNotFound, x509.DuplicateExtension) as error:
        raise RefusedError(f"the attestation is malformed: {error}") from None
    if claims.version != _VERSION or not {claims.origin, claims.use} <= {0, 1, 2}:
        raise RefusedError("the attestation is of a later version")
    if not hmac.compare_digest(claims.nonce, nonce):
        raise RefusedError("the attestation has another nonce")
    return Attested(
        key=key,
        device=signer.fingerprint,
        origin=ORIGINS[claims.origin],
        use=USES[claims.use],
        locked=claims.locked,
        resists_rollback=claims.resists_rollback,
        authority=claims.authority if any(claims.authority) else None,
    )


def _as_sequence(contents: bytes) -> bytes:
    return _SEQUENCE + asn1.encode_der(contents)[1:]


def _certificate(value: asn1.TLV) -> x509.Certificate:
    return x509.load_der_x509_certificate(_as_sequence(bytes(value.data)))


def verify_request(
    request: x509.CertificateSigningRequest,
    nonce: bytes,
    root: x509.Certificate,
    device: x509.Certificate | None = None,
) -> Attested:
    """Without `device`, the request must carry that certificate."""
    try:
        if not request.is_signature_valid:
            raise RefusedError("the request's signature is wrong")
        # `cryptography` gives an attribute's value without its header.
        contents = request.attributes.get_attribute_for_oid(ATTRIBUTE).value
        bundle = asn1.decode_der(_Bundle, _as_sequence(contents))
        (attestation,) = (_certificate(s.value) for s in bundle.statements if s.type == SERVICE)
        carried = [_certificate(each) for each in bundle.certificates or ()]
        asked = request.public_key()
    except x509.AttributeNotFound:
        raise RefusedError("the request has no attestation") from None
    except (ValueError, UnsupportedAlgorithm) as error:
        raise RefusedError(f"the request is malformed: {error}") from None
    if not (device := device or next(iter(carried), None)):
        raise RefusedError("the request lacks the device's certificate")
    attested = verify(attestation, nonce, device, root)
    if not isinstance(asked, certificates.Verifier) or attested.key.der != asked.public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    ):
        raise RefusedError("the attestation is for another key than the request")
    return attested
