"""A device with the identity service, and the server that looks after it."""

import re
import shlex
from dataclasses import dataclass, field

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mldsa, mlkem

from apps.server import certificates, commands, keys

PEM = serialization.Encoding.PEM
SIGNERS = {
    "ml-dsa-44": mldsa.MLDSA44PrivateKey,
    "ml-dsa-65": mldsa.MLDSA65PrivateKey,
    "ml-dsa-87": mldsa.MLDSA87PrivateKey,
}
KEMS = {"ml-kem-768": mlkem.MLKEM768PrivateKey, "ml-kem-1024": mlkem.MLKEM1024PrivateKey}
TYPES = (*SIGNERS, *KEMS, "x-wing")
OURS = "-provider default -provider identity"

CONFIGURATION = b"""openssl_conf = init
[init]
providers = providers
[providers]
default = on
identity = on
[on]
activate = 1
"""


def private_pem(key) -> bytes:
    return key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())


def public_pem(key) -> bytes:
    return key.public_key().public_bytes(PEM, serialization.PublicFormat.SubjectPublicKeyInfo)


def facts(printed: bytes) -> dict[str, str]:
    return dict(re.findall(r"(.+): (.+)", printed.decode()))


class Device:
    def __init__(self, board):
        self.board = board

    def __call__(self, words: str, stdin=b"", user=0) -> bytes:
        return self.board.run(f"identity-client {words}", stdin=stdin, user=user).check()

    def refuses(self, words: str, cause: str, stdin=b"", user=0, status=1) -> None:
        done = self.board.run(f"identity-client {words}", stdin=stdin, user=user)
        assert (done.status, done.stdout) == (status, b""), done.stderr
        assert cause in done.stderr.decode()

    def keygen(self, name: str, kind="ml-dsa-65", options="", user=0) -> keys.PublicKey:
        words = f"keygen {shlex.quote(name)} --type {kind} {options}"
        return keys.load_public(self(words, user=user))

    def state(self) -> tuple[bytes, int]:
        told = facts(self("device"))
        return bytes.fromhex(told["device"]), int(told["next command"])


@dataclass
class Authority:
    signer: keys.Signer = field(default_factory=mldsa.MLDSA65PrivateKey.generate)

    def __post_init__(self):
        self.root = certificates.root(self.signer, "Test root", 1)

    def adopt(self, device: Device):
        """Provisions the device, and gives its certificate."""
        attesting = keys.load_public(device("provision"))
        device("authority", stdin=public_pem(self.signer))
        return certificates.for_device(attesting, self.signer, self.root, 1)

    def command(self, device: Device, action: commands.Action, **about) -> commands.Command:
        return commands.make(self.signer, *device.state(), action, **about)

    def order(self, device: Device, action: commands.Action, words="", **about) -> bytes:
        return device(f"obey {words}", stdin=self.command(device, action, **about).to_pem())

    def certify(self, key: keys.PublicKey, name="localhost") -> bytes:
        return certificates.for_tls(key, name, self.signer, self.root, 1).public_bytes(PEM)
