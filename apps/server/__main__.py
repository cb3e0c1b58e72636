"""Certifies devices, checks their attestations, and makes the authority's commands."""

import argparse
import os
import secrets
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA65PrivateKey

from . import attestation, certificates, commands, keys, pem

T = TypeVar("T")
PEM = serialization.Encoding.PEM
FILE_MAX = 256 * 1024
ACTIONS = {each.name.lower().replace("_", "-"): each for each in commands.Action}


def _password() -> bytes | None:
    return os.environb.get(b"IDENTITY_PASSWORD") or None


def _file(load: Callable[[bytes], T]) -> Callable[[str], T]:
    def read(path: str) -> T:
        try:
            with Path(path).open("rb") as file:
                data = file.read(FILE_MAX + 1)
            if len(data) > FILE_MAX:
                raise ValueError(f"it has more than {FILE_MAX} bytes")
            return load(data)
        except (OSError, ValueError) as error:
            raise argparse.ArgumentTypeError(
                f"{path}: {getattr(error, 'strerror', error)}"
            ) from None

    return read


def _certificate(data: bytes) -> x509.Certificate:
    return x509.load_der_x509_certificate(pem.decode(data, "CERTIFICATE"))


def _evidence(data: bytes) -> x509.Certificate | x509.CertificateSigningRequest:
    try:
        return x509.load_der_x509_csr(pem.decode(data, "CERTIFICATE REQUEST"))
    except ValueError:
        return _certificate(data)


def _32_bytes(text: str) -> bytes:
    if len(text) != 64 or text.strip("0123456789abcdefABCDEF"):
        raise argparse.ArgumentTypeError("it needs 64 hexadecimal digits")
    return bytes.fromhex(text)


def _keygen(args: argparse.Namespace) -> bytes:
    signer, password = MLDSA65PrivateKey.generate(), _password()
    cipher = serialization.BestAvailableEncryption(password) if password else None
    text = signer.private_bytes(
        PEM, serialization.PrivateFormat.PKCS8, cipher or serialization.NoEncryption()
    )
    with open(args.file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(text)
    return pem.encode(keys.public_half(signer).der, "PUBLIC KEY")


def _attested(args: argparse.Namespace) -> attestation.Attested:
    if isinstance(args.evidence, x509.CertificateSigningRequest):
        found = attestation.verify_request(args.evidence, args.nonce, args.root, args.device)
    elif args.device:
        found = attestation.verify(args.evidence, args.nonce, args.device, args.root)
    else:
        raise ValueError("an attestation alone needs --device")
    if not found.is_confined and not args.any_key:
        raise attestation.RefusedError(
            f"the key is {found.origin} and {found.use}, so it may be elsewhere; "
            "--any-key accepts that"
        )
    return found


def _verify(args: argparse.Namespace) -> bytes:
    found = _attested(args)
    facts = {
        "device": found.device.hex(),
        "type": found.key.type,
        "fingerprint": found.key.fingerprint.hex(),
        "origin": found.origin,
        "use": found.use,
        "locked": "yes" if found.locked else "no",
        "resists rollback": "yes" if found.resists_rollback else "no",
        "authority": found.authority.hex() if found.authority else "none",
    }
    return "".join(f"{name}: {value}\n" for name, value in facts.items()).encode()


def _recipient(args: argparse.Namespace) -> bytes:
    found = _attested(args)
    attestation.check_recipient(found, args.authority, accept_rollback=args.accept_rollback)
    return pem.encode(found.key.der, "PUBLIC KEY")


def _root(args: argparse.Namespace) -> bytes:
    return certificates.root(args.key, args.name, args.days).public_bytes(PEM)


def _certify(args: argparse.Namespace) -> bytes:
    return certificates.for_device(args.device, args.key, args.root, args.days).public_bytes(PEM)


def _issue(args: argparse.Namespace) -> bytes:
    key, issuer = _attested(args).key, args.issuer or args.root
    return certificates.for_tls(key, args.name, args.key, issuer, args.days).public_bytes(PEM)


def _command(args: argparse.Namespace) -> bytes:
    action = ACTIONS[args.action]
    return commands.make(
        args.key, args.device, args.number, action, args.peer, args.about, args.to
    ).to_pem()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m apps.server",
        description=__doc__,
        epilog="Each writes to standard output. IDENTITY_PASSWORD encrypts private keys.",
    )
    choices = parser.add_subparsers(required=True, metavar="COMMAND")
    certificate, public = _file(_certificate), _file(keys.load_public)
    signer = _file(lambda data: keys.load_signer(data, _password()))

    def add(
        name: str, run: Callable[[argparse.Namespace], bytes], does: str, days: int = 0
    ) -> Callable[..., object]:
        each = choices.add_parser(name, help=does, description=does)
        each.set_defaults(run=run)
        if days or run is _command:
            each.add_argument("--key", type=signer, required=True, help="the key that signs")
        if days:
            each.add_argument("--days", type=int, default=days, help=f"default: {days}")
        return each.add_argument

    add("keygen", _keygen, "make an ML-DSA-65 key, and give its public half")("file")
    add("nonce", lambda _: f"{secrets.token_hex(32)}\n".encode(), "make a nonce")
    add("root", _root, "make a root certificate", 10950)("name")

    takes = add("certify", _certify, "certify a device's attestation key", 10950)
    takes("device", type=public, help="from `identity-client provision`")
    takes("--root", type=certificate, required=True)

    verifying = add("verify", _verify, "check an attestation, or a request with one")
    issuing = add("issue", _issue, "check the same, and certify the key for TLS", 365)
    receiving = add("recipient", _recipient, "check a key for backups, and give its public half")
    for takes in (verifying, issuing, receiving):
        takes("evidence", type=_file(_evidence))
        takes("--nonce", type=_32_bytes, required=True)
        takes("--root", type=certificate, required=True, help="which certified the device")
        takes("--device", type=certificate, help="its certificate, unless a request has it")
        takes("--any-key", action="store_true", help="accept a key that may be elsewhere")
    receiving("--authority", type=public, required=True, help="which the device must obey")
    receiving("--accept-rollback", action="store_true", help="accept a device without RPMB")
    issuing("--name", required=True, help="the DNS name to certify")
    issuing("--issuer", type=certificate, help="the certificate of --key; default: --root")

    takes = add("command", _command, "sign a command for one device")
    takes("action", choices=ACTIONS)
    takes("--device", type=_32_bytes, required=True, help="from `identity-client device`")
    takes("--number", type=int, required=True, help="its next command's, from the same")
    takes("--peer", help="the name of a pinned peer")
    takes("--about", type=public, metavar="FILE", help="the public key that the command is about")
    takes("--to", type=public, metavar="FILE", help="the public key of a backup's recipient")
    return parser


def main() -> int:
    args = _parser().parse_args()
    try:
        sys.stdout.buffer.write(args.run(args))
    except attestation.RefusedError as refusal:
        print(f"refused: {refusal}", file=sys.stderr)
        return 1
    except (OSError, ValueError, OverflowError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
