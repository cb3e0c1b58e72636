"""The three handshakes in both roles, written apart from services/edhoc to be its peer.

Each role is a generator that yields the message to send and is given the next one received.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence

from tests.edhoc.model_crypto import (
    CT_SIZE,
    EK_SIZE,
    KEY_SIZE,
    POINT_SIZE,
    SUITES,
    Credential,
    Identity,
    KemKey,
    P256Key,
    encapsulate,
)
from tests.edhoc.model_wire import (
    UNKNOWN_CREDENTIAL,
    WRONG_SUITE,
    Reader,
    Refused,
    compact,
    raise_if_error,
    sequence,
)

CLASSICAL, KEM, IKR = 3, 5, 6
SUITES_OF = {CLASSICAL: (2,), KEM: (7, -22), IKR: (7, -22)}


def new_identity(method: int, kid: bytes, subject=None, secret=None) -> Identity:
    return Identity((P256Key if method == CLASSICAL else KemKey)(secret), kid, subject)


class Party:
    """One side of one handshake.

    peers       the credentials that it accepts; an IKR Initiator calls the first
    suites      SUITES_I with the selected suite last, or those that a Responder supports
    ead         encoded EAD items, by the number of the message that carries them
    ephemeral   the secret of its ephemeral key
    coins       32 bytes for each encapsulation, in the order in which it makes them
    tamper      given a message's number and plaintext, returns what is sealed and hashed instead
    """

    default_id: bytes

    def __init__(
        self,
        method: int,
        identity: Identity,
        peers: Iterable[bytes],
        *,
        suites: Sequence[int] | None = None,
        connection_id: bytes | None = None,
        framing_00: bool = False,
        message_4: bool = False,
        ead: Mapping[int, bytes] | None = None,
        ephemeral: bytes | None = None,
        coins: Iterable[bytes] = (),
        tamper: Callable[[int, bytes], bytes] = lambda number, plaintext: plaintext,
    ):
        self.method, self.identity = method, identity
        self.peers = [Credential.parse(peer) for peer in peers]
        self.suites = list(suites or self._default_suites())
        self.connection_id = self.default_id if connection_id is None else connection_id
        self.framing_00, self.message_4 = framing_00, message_4
        self.peer: Credential | None = None
        self.peer_connection_id: bytes | None = None
        self.received_ead: dict[int, bytes] = {}
        self.prk_out: bytes | None = None  # only once the handshake has ended well
        self._own = Credential.parse(identity.credential)
        self._ead, self._ephemeral, self._tamper = ead or {}, ephemeral, tamper
        self._coins = iter(coins)
        self._steps = None

    @property
    def done(self) -> bool:
        return self.prk_out is not None

    def receive(self, message: bytes) -> bytes | None:
        """The answer, if there is one. Raises Refused or PeerError, and either is final."""
        steps, self._steps = self._steps, None
        if steps is None:
            raise Refused("no message is expected")
        if isinstance(self, Initiator) or self.peer_connection_id is not None:
            raise_if_error(message)
        try:
            answer = steps.send(bytes(message))
        except StopIteration as end:
            answer, self.prk_out = end.value
        else:
            self._steps = steps
        return answer

    @property
    def prk_exporter(self) -> bytes:
        assert self.done, "the handshake has not ended well"
        return self.suite.kdf(self.prk_out, 13 if self.method == IKR else 10, b"")

    def export(self, label: int, context: bytes, size: int) -> bytes:
        return self.suite.kdf(self.prk_exporter, label, context, size)

    def update(self, context: bytes) -> None:
        assert self.done, "the handshake has not ended well"
        self.prk_out = self.suite.kdf(self.prk_out, 11, context)

    def oscore(self) -> dict[str, bytes]:
        return {
            "secret": self.export(0, b"", KEY_SIZE),
            "salt": self.export(1, b"", 8),
            "sender_id": self.peer_connection_id,
            "recipient_id": self.connection_id,
        }

    def _default_suites(self) -> Sequence[int]:
        return SUITES_OF[self.method]

    def _encapsulate(self, ek: bytes) -> tuple[bytes, bytes]:
        return encapsulate(ek, next(self._coins, None) or os.urandom(32))

    def _plaintext(self, number: int, *fields: bytes) -> bytes:
        return self._tamper(number, b"".join(fields) + self._ead.get(number, b""))

    def _names(self) -> bytes:
        return compact(self.connection_id) + compact(self.identity.kid)

    def _read_peer(self, reader: Reader) -> None:
        kid = reader.identifier()
        self.peer = next((peer for peer in self.peers if peer.kid == kid), None)
        if self.peer is None:
            raise Refused("unknown credential", UNKNOWN_CREDENTIAL, True)

    def _read_names(self, number: int, plaintext: bytes) -> None:
        reader = Reader(plaintext)
        self.peer_connection_id = reader.identifier()
        self._read_peer(reader)
        self.received_ead[number] = reader.ead()

    def _mac(self, prk, label, th, connection_id, credential, ead) -> bytes:
        context = b"" if connection_id is None else compact(connection_id)
        context += sequence({4: credential.kid}, th) + credential.encoded + ead
        return self.suite.kdf(prk, label, context, self.suite.mac_size)

    def _own_mac(self, number, prk, label, th, with_id=True) -> bytes:
        connection_id = self.connection_id if with_id else None
        ead = self._ead.get(number, b"")
        return sequence(self._mac(prk, label, th, connection_id, self._own, ead))

    def _check_mac(self, number, reader, prk, label, th, with_id=True) -> None:
        mac = reader.string(self.suite.mac_size)
        ead = self.received_ead[number] = reader.ead()
        connection_id = self.peer_connection_id if with_id else None
        if mac != self._mac(prk, label, th, connection_id, self.peer, ead):
            raise Refused("wrong MAC")

    def _frame(self, ciphertext: bytes, sealed: bytes) -> bytes:
        return sequence(ciphertext, sealed) if self.framing_00 else sequence(ciphertext + sealed)

    def _unframe(self, message: bytes) -> tuple[bytes, bytes]:
        if not self.framing_00:
            return _split(message, CT_SIZE)
        reader = Reader(message)
        parts = reader.string(CT_SIZE), reader.string()
        reader.end()
        return parts

    def _sealed(self, prk, label, th, plaintext) -> bytes:
        return sequence(self.suite.seal(prk, label, th, plaintext))

    def _unsealed(self, prk, label, th, message) -> bytes:
        return self.suite.unseal(prk, label, th, _split(message, 0)[1])


def _split(message: bytes, size: int) -> tuple[bytes, bytes]:
    """A message of one byte string, cut after `size` bytes."""
    reader = Reader(message)
    whole = reader.string()
    reader.end()
    if len(whole) <= size:
        raise Refused("the message is cut short")
    return whole[:size], whole[size:]


class Initiator(Party):
    default_id = b"\x37"

    def start(self) -> bytes:
        """message_1"""
        # A suite that the model lacks can be offered, to be refused.
        self.suite = SUITES.get(self.suites[-1], SUITES[SUITES_OF[self.method][0]])
        offer = sequence(self.method, self.suites if len(self.suites) > 1 else self.suites[0])
        role = {CLASSICAL: self._classical, KEM: self._kem, IKR: self._ikr}[self.method]
        self._steps = role(offer, self.suite)
        return next(self._steps)

    def _default_suites(self) -> Sequence[int]:
        return SUITES_OF[self.method][:1]

    def _classical(self, offer, s):
        x = P256Key(self._ephemeral)
        message_1 = offer + sequence(x.public) + self._plaintext(1, compact(self.connection_id))

        g_y, masked = _split((yield message_1), POINT_SIZE)
        th_2 = s.hash(sequence(g_y, s.hash(message_1)))
        prk_2e = s.extract(th_2, x.agree(g_y))
        reader = Reader(pt_2 := s.mask(prk_2e, th_2, masked))
        self.peer_connection_id = reader.identifier()
        self._read_peer(reader)
        prk_3e2m = s.mix(prk_2e, 1, th_2, x.agree(self.peer.public))
        self._check_mac(2, reader, prk_3e2m, 2, th_2)

        th_3 = s.hash(sequence(th_2), pt_2, self.peer.encoded)
        prk_4e3m = s.mix(prk_3e2m, 5, th_3, self.identity.key.agree(g_y))
        mac_3 = self._own_mac(3, prk_4e3m, 6, th_3, with_id=False)
        pt_3 = self._plaintext(3, compact(self.identity.kid), mac_3)
        th_4 = s.hash(sequence(th_3), pt_3, self._own.encoded)
        last = yield from self._end(self._sealed(prk_3e2m, 3, th_3, pt_3), prk_4e3m, 8, th_4)
        return last, s.kdf(prk_4e3m, 7, th_4)

    def _kem(self, offer, s):
        own = KemKey(self._ephemeral)
        message_1 = offer + sequence(own.public) + self._plaintext(1, compact(self.connection_id))

        ct_eph, masked = _split((yield message_1), CT_SIZE)
        th_2 = s.hash(sequence(s.hash(message_1), ct_eph))
        prk_2e = s.extract(th_2, own.decapsulate(ct_eph))
        self._read_names(2, pt_2 := s.mask(prk_2e, th_2, masked))

        ss_r, ct_r = self._encapsulate(self.peer.public)
        th_3 = s.hash(sequence(th_2), pt_2, self.peer.encoded, sequence(ct_r))
        prk_3e2m = s.mix(prk_2e, 1, th_3, ss_r)
        pt_3 = self._plaintext(3, self._names())

        ct_i, sealed = self._unframe((yield self._frame(ct_r, s.seal(prk_3e2m, 3, th_3, pt_3))))
        th_4 = s.hash(sequence(th_3), pt_3, self._own.encoded, sequence(ct_i))
        prk_4e3m = s.mix(prk_3e2m, 5, th_4, self.identity.key.decapsulate(ct_i))
        pt_4 = s.unseal(prk_4e3m, 8, th_4, sealed)
        self._check_mac(4, Reader(pt_4), prk_3e2m, 2, th_4)

        th_5 = s.hash(sequence(th_4), pt_4)
        pt_5 = self._plaintext(5, self._own_mac(5, prk_4e3m, 6, th_5))
        return self._sealed(prk_4e3m, 11, th_5, pt_5), s.kdf(prk_4e3m, 7, th_5)

    def _ikr(self, offer, s):
        own = KemKey(self._ephemeral)
        self.peers = self.peers[:1]
        ss_r, ct_r = self._encapsulate(self.peers[0].public)
        th_1 = s.hash(clear := offer + sequence(own.public, ct_r))
        prk_1e = s.extract(th_1, ss_r)
        message_1 = clear + self._sealed(prk_1e, 0, th_1, self._plaintext(1, self._names()))

        reader = Reader((yield message_1))
        ct_eph, ct_i = reader.string(CT_SIZE), reader.string(CT_SIZE)
        th_2 = s.hash(sequence(s.hash(message_1), ct_eph, ct_i))
        prk_2m = s.mix(prk_1e, 2, th_2, own.decapsulate(ct_eph))
        prk = s.mix(prk_2m, 4, th_2, self.identity.key.decapsulate(ct_i))
        reader = Reader(pt_2 := self._unsealed(prk, 5, th_2, reader.rest))
        self.peer_connection_id = reader.identifier()
        self._read_peer(reader)
        self._check_mac(2, reader, prk_2m, 3, th_2)

        th_3 = s.hash(sequence(th_2), pt_2, self.peer.encoded)
        pt_3 = self._plaintext(3, self._own_mac(3, prk, 7, th_3))
        th_4 = s.hash(sequence(th_3), pt_3, self._own.encoded)
        last = yield from self._end(self._sealed(prk, 8, th_3, pt_3), prk, 11, th_4)
        return last, s.kdf(prk, 10, th_4)

    def _end(self, message_3, prk, label, th_4):
        if not self.message_4:
            return message_3
        self.received_ead[4] = Reader(self._unsealed(prk, label, th_4, (yield message_3))).ead()
        return None


class Responder(Party):
    default_id = b"\x27"

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self._steps = self._respond()
        next(self._steps)

    def _respond(self):
        reader = Reader(message_1 := (yield))
        method, offered = reader.item(int), reader.suites()
        if method != self.method:
            raise Refused("unsupported method")
        if [suite for suite in offered if suite in self.suites] != offered[-1:]:
            supported = self.suites if len(self.suites) > 1 else self.suites[0]
            raise Refused("wrong suite", WRONG_SUITE, supported)
        self.suite = SUITES[offered[-1]]
        role = {CLASSICAL: self._classical, KEM: self._kem, IKR: self._ikr}[method]
        return (yield from role(message_1, reader, self.suite))

    def _classical(self, message_1, reader, s):
        g_x = reader.string(POINT_SIZE)
        self.peer_connection_id, self.received_ead[1] = reader.identifier(), reader.ead()

        y = P256Key(self._ephemeral)
        th_2 = s.hash(sequence(y.public, s.hash(message_1)))
        prk_2e = s.extract(th_2, y.agree(g_x))
        prk_3e2m = s.mix(prk_2e, 1, th_2, self.identity.key.agree(g_x))
        pt_2 = self._plaintext(2, self._names(), self._own_mac(2, prk_3e2m, 2, th_2))
        message_3 = yield sequence(y.public + s.mask(prk_2e, th_2, pt_2))

        th_3 = s.hash(sequence(th_2), pt_2, self._own.encoded)
        reader = Reader(pt_3 := self._unsealed(prk_3e2m, 3, th_3, message_3))
        self._read_peer(reader)
        prk_4e3m = s.mix(prk_3e2m, 5, th_3, y.agree(self.peer.public))
        self._check_mac(3, reader, prk_4e3m, 6, th_3, with_id=False)
        th_4 = s.hash(sequence(th_3), pt_3, self.peer.encoded)
        return self._end(prk_4e3m, 8, th_4), s.kdf(prk_4e3m, 7, th_4)

    def _kem(self, message_1, reader, s):
        pk_eph = reader.string(EK_SIZE)
        c_i = self.peer_connection_id = reader.identifier()
        self.received_ead[1] = reader.ead()

        ss_eph, ct_eph = self._encapsulate(pk_eph)
        th_2 = s.hash(sequence(s.hash(message_1), ct_eph))
        prk_2e = s.extract(th_2, ss_eph)
        pt_2 = self._plaintext(2, self._names())

        ct_r, sealed = self._unframe((yield sequence(ct_eph + s.mask(prk_2e, th_2, pt_2))))
        th_3 = s.hash(sequence(th_2), pt_2, self._own.encoded, sequence(ct_r))
        prk_3e2m = s.mix(prk_2e, 1, th_3, self.identity.key.decapsulate(ct_r))
        self._read_names(3, pt_3 := s.unseal(prk_3e2m, 3, th_3, sealed))
        if self.peer_connection_id != c_i:
            raise Refused("C_I is not that of message_1")

        ss_i, ct_i = self._encapsulate(self.peer.public)
        th_4 = s.hash(sequence(th_3), pt_3, self.peer.encoded, sequence(ct_i))
        prk_4e3m = s.mix(prk_3e2m, 5, th_4, ss_i)
        pt_4 = self._plaintext(4, self._own_mac(4, prk_3e2m, 2, th_4))
        message_5 = yield self._frame(ct_i, s.seal(prk_4e3m, 8, th_4, pt_4))

        th_5 = s.hash(sequence(th_4), pt_4)
        reader = Reader(self._unsealed(prk_4e3m, 11, th_5, message_5))
        self._check_mac(5, reader, prk_4e3m, 6, th_5)
        return None, s.kdf(prk_4e3m, 7, th_5)

    def _ikr(self, message_1, reader, s):
        pk_eph, ct_r = reader.string(EK_SIZE), reader.string(CT_SIZE)
        th_1 = s.hash(message_1[: len(message_1) - len(reader.rest)])
        prk_1e = s.extract(th_1, self.identity.key.decapsulate(ct_r))
        self._read_names(1, self._unsealed(prk_1e, 0, th_1, reader.rest))

        ss_eph, ct_eph = self._encapsulate(pk_eph)
        ss_i, ct_i = self._encapsulate(self.peer.public)
        th_2 = s.hash(sequence(s.hash(message_1), ct_eph, ct_i))
        prk_2m = s.mix(prk_1e, 2, th_2, ss_eph)
        prk = s.mix(prk_2m, 4, th_2, ss_i)
        pt_2 = self._plaintext(2, self._names(), self._own_mac(2, prk_2m, 3, th_2))
        message_3 = yield sequence(ct_eph, ct_i) + self._sealed(prk, 5, th_2, pt_2)

        th_3 = s.hash(sequence(th_2), pt_2, self._own.encoded)
        pt_3 = self._unsealed(prk, 8, th_3, message_3)
        self._check_mac(3, Reader(pt_3), prk, 7, th_3)
        th_4 = s.hash(sequence(th_3), pt_3, self.peer.encoded)
        return self._end(prk, 11, th_4), s.kdf(prk, 10, th_4)

    def _end(self, prk, label, th_4):
        return self._sealed(prk, label, th_4, self._plaintext(4)) if self.message_4 else None


def run(initiator, responder) -> list[bytes]:
    """Pass messages until one side has no answer, and return them all."""
    messages = [initiator.start()]
    while answer := (responder if len(messages) % 2 else initiator).receive(messages[-1]):
        messages.append(answer)
    return messages
