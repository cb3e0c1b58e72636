"""Makes the authority's commands. See docs/services/identity.md."""

from enum import IntEnum

from cryptography.hazmat import asn1

from . import keys, pem

CONTEXT = b"identity-command-v1"
NAME_MAX = 40


class Action(IntEnum):
    PIN = 1
    UNPIN = 2
    REPLACE_AUTHORITY = 3
    BACK_UP = 4
    RESTORE = 5
    RESET = 6


NAME_A_PEER = (Action.PIN, Action.UNPIN, Action.BACK_UP)
NAME_A_KEY = (Action.PIN, Action.REPLACE_AUTHORITY, Action.BACK_UP, Action.RESTORE)


@asn1.sequence
class Command:
    device: bytes
    number: int
    action: int
    name: bytes
    key: bytes
    recipient: bytes
    authority: bytes
    signature: bytes

    def to_pem(self) -> bytes:
        return pem.encode(asn1.encode_der(self), "IDENTITY COMMAND")


def make(
    authority: keys.Signer,
    device: bytes,
    number: int,
    action: Action,
    peer: str | None = None,
    key: keys.PublicKey | None = None,
    recipient: keys.PublicKey | None = None,
) -> Command:
    """`device` and `number` are what `identity-client device` prints."""
    name = (peer or "").encode()
    _check(action, name, key, recipient)
    if len(device) != 32 or not 0 <= number < 2**64:
        raise ValueError("a device has 32 bytes, and a command's number is not negative")
    about, to = (each.fingerprint if each else bytes(32) for each in (key, recipient))
    message = device + number.to_bytes(8, "big") + bytes([action]) + about + to + name
    return Command(
        device=device,
        number=number,
        action=int(action),
        name=name,
        key=key.typed if key else b"",
        recipient=to if recipient else b"",
        authority=keys.public_half(authority).typed,
        signature=authority.sign(message, CONTEXT),
    )


def _check(
    action: Action, name: bytes, key: keys.PublicKey | None, recipient: keys.PublicKey | None
) -> None:
    for what, given, wanted in (
        ("peer", name, NAME_A_PEER),
        ("key", key, NAME_A_KEY),
        ("recipient", recipient, (Action.BACK_UP,)),
    ):
        if bool(given) != (action in wanted):
            raise ValueError(f"this command takes {'no' if given else 'a'} {what}")
    if len(name) > NAME_MAX or any(byte < 32 or byte == 127 for byte in name):
        raise ValueError(f"a name has 1 to {NAME_MAX} bytes, and no control character")
    if key and action is Action.PIN and key.signs:
        raise ValueError(f"a peer needs a KEM's key, and this is of {key.type}")
    if key and action is Action.REPLACE_AUTHORITY and not key.signs:
        raise ValueError(f"an authority needs an ML-DSA key, and this is of {key.type}")
