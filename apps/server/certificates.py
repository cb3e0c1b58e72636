"""Certifies a device's attestation key, and the keys that it attests."""

from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mldsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from . import keys

Verifier = mldsa.MLDSA44PublicKey | mldsa.MLDSA65PublicKey | mldsa.MLDSA87PublicKey

# The service's UUID as an OID. It names the claims, the statement and the attestation key's use.
SERVICE = x509.ObjectIdentifier("2.25.265688302203295990139787588857730753987")
_CLOCK_SKEW = timedelta(days=1)


def named(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name)])


def device_name(key: keys.PublicKey) -> x509.Name:
    """What the TA writes as the issuer of its attestations."""
    return named(f"device {key.fingerprint[:16].hex()}")


def _draft(
    subject: x509.Name, key: keys.PublicKey, days: int, *, issues: bool, depth: int | None = None
) -> x509.CertificateBuilder:
    public, now = serialization.load_der_public_key(key.der), datetime.now(UTC)
    if not isinstance(public, Verifier):
        raise ValueError(f"this needs an ML-DSA key, and that is of {key.type}")
    usage = x509.KeyUsage(
        digital_signature=not issues,
        key_cert_sign=issues,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        crl_sign=False,
        encipher_only=False,
        decipher_only=False,
    )
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(public)
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - _CLOCK_SKEW)
        .not_valid_after(now + timedelta(days=days))
        .add_extension(x509.BasicConstraints(issues, depth), critical=True)
        .add_extension(usage, critical=True)
    )


def root(signer: keys.Signer, name: str, days: int) -> x509.Certificate:
    draft = _draft(named(name), keys.public_half(signer), days, issues=True)
    return draft.issuer_name(named(name)).sign(signer, None)


def _issue(
    draft: x509.CertificateBuilder, signer: keys.Signer, issuer: x509.Certificate
) -> x509.Certificate:
    if issuer.public_key() != signer.public_key():
        raise ValueError("the issuer's certificate is for another key")
    return draft.issuer_name(issuer.subject).sign(signer, None)


def for_device(
    key: keys.PublicKey, signer: keys.Signer, issuer: x509.Certificate, days: int
) -> x509.Certificate:
    """Its one use keeps a TLS peer from taking an attestation for a certificate."""
    draft = _draft(device_name(key), key, days, issues=True, depth=0)
    draft = draft.add_extension(x509.ExtendedKeyUsage([SERVICE]), critical=False)
    return _issue(draft, signer, issuer)


def for_tls(
    key: keys.PublicKey, name: str, signer: keys.Signer, issuer: x509.Certificate, days: int
) -> x509.Certificate:
    uses = [ExtendedKeyUsageOID.CLIENT_AUTH, ExtendedKeyUsageOID.SERVER_AUTH]
    draft = (
        _draft(named(name), key, days, issues=False)
        .add_extension(x509.ExtendedKeyUsage(uses), critical=False)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False)
    )
    return _issue(draft, signer, issuer)
