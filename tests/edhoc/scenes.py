"""Sets up handshakes in which each side is the TA or the model."""

import functools

import pytest

from tests.edhoc.model import CLASSICAL, IKR, KEM, Initiator, Responder, new_identity
from tests.edhoc.service import Party, Service

# The method, its options and the sizes of its messages.
HANDSHAKES = {
    "classical": (CLASSICAL, {}, [37, 45, 19]),
    "classical-4": (CLASSICAL, {"message_4": True}, [37, 45, 19, 9]),
    "kem-00": (KEM, {"framing_00": True}, [806, 773, 790, 806, 35]),
    "kem-01": (KEM, {}, [806, 773, 789, 804, 35]),
    "kem-shake": (KEM, {"suites": [-22]}, [806, 773, 789, 804, 35]),
    "ikr": (IKR, {}, [1595, 1579, 35]),
    "ikr-shake-4": (IKR, {"suites": [-22], "message_4": True}, [1595, 1579, 35, 17]),
}
each_handshake = pytest.mark.parametrize("name", HANDSHAKES)
KIDS = b"\x01", b"\x02"
CONNECTIONS = b"\x37", b"\x27"
INITIATOR, RESPONDER = 0, 1


def receiver(number: int) -> int:
    return RESPONDER if number % 2 else INITIATOR


@functools.cache
def _identity(method: int, kid: bytes):
    return new_identity(method, kid)


class Scene:
    """Two identities that the TA both holds and has pinned, and that the model can play too."""

    def __init__(self, service: Service, name: str, kids=KIDS):
        self.service, self.kids = service, kids
        self.method, self.options, self.sizes = HANDSHAKES[name]
        self.identities = [_identity(self.method, kid) for kid in kids]
        self.held = [service.adopt(identity) for identity in self.identities]
        for identity in self.identities:
            service.call("pin", identity.credential)

    def close(self) -> None:
        for identity in self.held:
            self.service.call("close_identity", identity.handle)

    def ta(self, role: int, **options) -> Party:
        usual = {"connection_id": CONNECTIONS[role], **self.options}
        if self.method == IKR and role == INITIATOR:
            usual["peer_kid"] = self.kids[RESPONDER]
        return Party(self.service, self.method, self.held[role], **usual | options)

    def model(self, role: int, identity=None, **options):
        kind = Responder if role == RESPONDER else Initiator
        own, peer = identity or self.identities[role], self.identities[1 - role]
        return kind(self.method, own, [peer.credential], **self.options | options)

    def against_model(self, role: int, **options) -> list:
        """The Initiator and the Responder, with the TA in this role."""
        parties = [self.ta(role), self.model(1 - role, **options)]
        return parties if role == INITIATOR else parties[::-1]

    def in_the_ta(self) -> list[Party]:
        return [self.ta(INITIATOR), self.ta(RESPONDER)]


def run_until(parties, number: int) -> list[bytes]:
    """Messages 1 to `number`, of which the last is not delivered."""
    messages = [parties[INITIATOR].start()]
    while len(messages) < number:
        messages.append(parties[receiver(len(messages))].receive(messages[-1]))
    return messages


def trace_pair(trace, **options):
    """The model's parties, with the keys of RFC 9529's trace 2."""
    i = new_identity(CLASSICAL, b"\x2b", "42-50-31-FF-EF-37-32-39", trace("SK_I"))
    r = new_identity(CLASSICAL, b"\x32", "example.edu", trace("SK_R"))
    assert i.credential == trace("CRED_I (CBOR") and r.credential == trace("CRED_R (CBOR")
    return (
        Initiator(CLASSICAL, i, [r.credential], suites=[6, 2], ephemeral=trace("key X"), **options),
        Responder(CLASSICAL, r, [i.credential], ephemeral=trace("key Y"), **options),
    )
