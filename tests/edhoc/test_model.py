"""Holds the model to RFC 9529 and to the published sizes, before it judges the service."""

import random

import pytest
from Crypto.Hash import KMAC256

from tests.edhoc.model import Initiator, Responder, new_identity, run
from tests.edhoc.model_crypto import kmac256
from tests.edhoc.model_wire import PeerError, Refused, ead_item
from tests.edhoc.scenes import HANDSHAKES, each_handshake, trace_pair


def pair(name, **options):
    method, own, _ = HANDSHAKES[name]
    i, r = new_identity(method, b"\x01"), new_identity(method, b"\x02")
    return (
        Initiator(method, i, [r.credential], **own, **options),
        Responder(method, r, [i.credential], **own, **options),
    )


def test_trace_2_reproduces(trace):
    parties = trace_pair(trace, message_4=True)
    assert run(*parties) == [trace(f"message_{n} (CBOR Sequence)") for n in (1, 2, 3, 4)]
    assert parties[0].oscore()["sender_id"] == trace("Client's OSCORE Sender ID")
    assert parties[1].oscore()["sender_id"] == trace("Server's OSCORE Sender ID")
    for party in parties:
        for when in ("", " after KeyUpdate"):
            assert party.prk_out == trace(f"PRK_out{when} (Raw")
            assert party.prk_exporter == trace(f"PRK_exporter{when} (Raw")
            assert party.oscore()["secret"] == trace(f"Master Secret{when} (Raw")
            assert party.oscore()["salt"] == trace(f"Master Salt{when} (Raw")
            party.update(trace("context for KeyUpdate (Raw"))


def test_the_first_offer_of_trace_2_gets_its_error(traces, trace):
    first = next(v for v in traces["trace_2"] if v["name"] == "message_1 (CBOR Sequence)")
    initiator, responder = trace_pair(trace)
    with pytest.raises(Refused) as refusal:
        responder.receive(bytes.fromhex(first["hex"]))
    assert refusal.value.message == trace("error")
    initiator.start()
    with pytest.raises(PeerError) as error:
        initiator.receive(refusal.value.message)
    assert (error.value.code, error.value.info) == (2, 2)


def test_the_invalid_messages_are_refused(traces, trace):
    assert len(traces["invalid"]) == 15
    for case in traces["invalid"]:
        bad = bytes.fromhex(case["hex"])
        initiator, responder = trace_pair(trace, tamper=lambda n, t, bad=bad: bad if n == 2 else t)
        message_1 = initiator.start()
        if "PLAINTEXT_2" in case["name"]:
            bad = responder.receive(message_1)
        with pytest.raises(Refused):
            (responder if "message_1" in case["name"] else initiator).receive(bad)


def test_kmac_is_the_library_s_where_both_are_defined():
    key = bytes(range(64))
    assert kmac256(key, b"data", 13) == KMAC256.new(key=key, data=b"data", mac_len=13).digest()


@each_handshake
def test_sizes_and_keys(name):
    initiator, responder = pair(name)
    assert [len(message) for message in run(initiator, responder)] == HANDSHAKES[name][2]
    assert initiator.export(40000, b"x", 100) == responder.export(40000, b"x", 100)
    assert initiator.peer.encoded == responder.identity.credential
    assert responder.peer.encoded == initiator.identity.credential


@each_handshake
def test_ead_arrives_and_a_critical_item_is_refused(name):
    numbers = range(1, len(HANDSHAKES[name][2]) + 1)
    ead = {n: ead_item(0) + ead_item(n, bytes(n)) for n in numbers}
    run(*(parties := pair(name, ead=ead)))
    assert parties[0].received_ead | parties[1].received_ead == ead
    for number in numbers:
        with pytest.raises(Refused, match="critical"):
            run(*pair(name, ead={number: ead_item(-9)}))


@each_handshake
def test_a_changed_bit_leaves_its_receiver_without_a_key(name):
    chance = random.Random(name)
    for target in range(len(HANDSHAKES[name][2])):
        parties = pair(name)
        message = parties[0].start()
        with pytest.raises((Refused, PeerError)):
            for index in range(5):
                if index == target:
                    message = bytearray(message)
                    message[chance.randrange(len(message))] ^= 1 << chance.randrange(8)
                message = parties[1 - index % 2].receive(message)
        assert not parties[1 - target % 2].done


@each_handshake
def test_an_unknown_credential_gets_error_3(name):
    initiator, responder = pair(name)
    responder.peers = []
    with pytest.raises(Refused) as refusal:
        run(initiator, responder)
    assert refusal.value.message == b"\x03\xf5"
