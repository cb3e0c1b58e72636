"""Signs a TA with the development kit's own script, here or on a machine that holds the key."""

import base64
import binascii
import os
import shlex
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa, utils

from partitioner.base.digest import sha256
from partitioner.base.errors import UsageError
from partitioner.base.process import Command, attempt, call
from partitioner.build.compile import Identity

# The fingerprints of every key that OP-TEE's keys/ has held, up to its release 4.9.
_PUBLISHED_KEYS = (
    "3a21983aeeda3a503f4d3de2ff6fedbaa8b4389ab6ef7261cbdb1de85434fcc3",  # 2,048 bits, until 4.6
    "cac7bcfaf8674a57e5eaa8ef1a7c9b67af1fd5562a06440d88d5e3c632e88c48",  # 4,096 bits, since 4.7
)
_SMALLEST_KEY_BITS = 2048


@dataclass(frozen=True)
class Key:
    path: Path
    public: rsa.RSAPublicKey

    @property
    def fingerprint(self) -> str:
        """The SHA-256 of its SubjectPublicKeyInfo."""
        encoded = self.public.public_bytes(
            serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
        )
        return sha256(encoded)

    @property
    def is_test_key(self) -> bool:
        return self.fingerprint in _PUBLISHED_KEYS


def default_key(dev_kit: Path) -> Path:
    return dev_kit / "keys/default_ta.pem"


def load_key(path: Path, *, private: bool = True) -> Key:
    """Check a key before the build, so that a bad one gets a plain message."""
    try:
        pem = path.read_bytes()
        if b"PUBLIC KEY-----" not in pem:
            key: object = serialization.load_pem_private_key(
                pem, None, unsafe_skip_rsa_key_validation=True
            ).public_key()
        elif private:
            raise UsageError(f"{path} is a public key: to sign elsewhere, pass --digest")
        else:
            key = serialization.load_pem_public_key(pem)
    except OSError as error:
        raise UsageError(f"cannot read the signing key {path}: {error.strerror}") from error
    except TypeError as error:
        raise UsageError(f"{path} needs a passphrase: sign offline, with --digest") from error
    except (ValueError, UnsupportedAlgorithm) as error:
        raise UsageError(f"{path} is not a key in PEM") from error
    if not isinstance(key, rsa.RSAPublicKey) or key.key_size < _SMALLEST_KEY_BITS:
        raise UsageError(f"{path}: OP-TEE needs an RSA key of at least {_SMALLEST_KEY_BITS} bits")
    return Key(path.absolute(), key)


@dataclass(frozen=True)
class Signer:
    dev_kit: Path
    identity: Identity
    stripped_elf: Path
    key: Key

    def sign(self, extra: list[str] | None = None) -> bytes:
        return self._script([], "--out", extra or [])

    def digest(self) -> bytes:
        """What the key's holder signs, in base64."""
        return self._script(["digest"], "--dig", [])

    def stitch(self, signature_file: Path) -> bytes:
        """The TA, from a signature of the digest that is raw or in base64."""
        signature = signature_file.read_bytes()
        try:
            if len(signature) * 8 != self.key.public.key_size:
                signature = base64.b64decode(signature)
            self.key.public.verify(
                signature,
                base64.b64decode(self.digest()),
                padding.PSS(padding.MGF1(hashes.SHA256()), hashes.SHA256.digest_size),
                utils.Prehashed(hashes.SHA256()),
            )
        except (binascii.Error, InvalidSignature) as error:
            raise UsageError(
                f"{signature_file} is not an RSA-PSS signature of this TA by {self.key.path}",
                "if the TA has changed since --digest, sign the new digest",
            ) from error
        with tempfile.NamedTemporaryFile() as encoded:
            encoded.write(base64.b64encode(signature))
            encoded.flush()
            return self._script(["stitch"], "--out", ["--sig", encoded.name])

    def _script(self, command: list[str], output_option: str, extra: list[str]) -> bytes:
        with tempfile.TemporaryDirectory() as scratch:
            output = Path(scratch, "output")
            call(
                [
                    sys.executable, "-B", self.dev_kit / "scripts/sign_encrypt.py", *command,
                    "--key", self.key.path, "--uuid", self.identity.uuid,
                    "--ta-version", str(self.identity.version), "--in", self.stripped_elf,
                    output_option, output, *extra,
                ],
                "sign the TA",
            )  # fmt: skip
            return output.read_bytes()


def verifies(ta: Path, uuid: str, key: Key, dev_kit: Path) -> bool:
    script: Command = [sys.executable, "-B", dev_kit / "scripts/sign_encrypt.py", "verify"]
    options: Command = ["--uuid", uuid, "--key", key.path, "--in", ta]
    return attempt([*script, *options], "verify the signature").returncode == 0


def options_from_environment() -> list[str]:
    """Subkeys and encryption, as the development kit's makefiles take them."""
    options = shlex.split(os.environ.get("TA_SUBKEY_ARGS", ""))
    if encryption_key := os.environ.get("TA_ENC_KEY"):
        return [*options, "--enc-key", encryption_key]
    if os.environ.get("CFG_ENCRYPT_TA") == "y":
        raise UsageError("CFG_ENCRYPT_TA is y, but TA_ENC_KEY is not set")
    return options
