"""The service against implementations that share no code with it."""

import lakers
import pytest

from tests.edhoc import model
from tests.edhoc.model import CLASSICAL, IKR, KEM, run
from tests.edhoc.model_wire import PeerError, Refused, ead_item
from tests.edhoc.scenes import HANDSHAKES, INITIATOR, RESPONDER, Scene, each_handshake, receiver
from tests.edhoc.service import Failed, Party, Status

ROLES = INITIATOR, RESPONDER


def agree(initiator, responder) -> None:
    ours, theirs = initiator.oscore(), responder.oscore()
    theirs["sender_id"], theirs["recipient_id"] = theirs["recipient_id"], theirs["sender_id"]
    assert ours == theirs
    for size in (1, 33, 256):
        assert initiator.export(40000, b"x" * size, size) == responder.export(
            40000, b"x" * size, size
        )
    initiator.update(b"again")
    assert initiator.oscore()["secret"] != theirs["secret"]
    responder.update(b"again")
    assert initiator.oscore()["secret"] == responder.oscore()["secret"]


def test_every_handshake_completes_with_the_model_in_both_roles(start, place):
    service = start(place)
    for index, name in enumerate(HANDSHAKES):
        kids = bytes([2 * index]), bytes([2 * index + 1])
        scene = Scene(service, name, kids)
        for role in ROLES:
            parties = scene.against_model(role)
            assert [len(message) for message in run(*parties)] == scene.sizes, name
            assert parties[role].authenticated() == kids[1 - role]
            agree(*parties)
            service.call("close_keys", parties[role].keys)
        scene.close()


@pytest.mark.parametrize("method", [CLASSICAL, KEM, IKR])
def test_a_key_made_in_the_ta_serves_after_a_restart(start, method):
    first = start("board")
    own, peer = (
        first.generate(method, b"device", "Gerät".encode()),
        model.new_identity(method, b"\1"),
    )
    first.call("store", own.handle, b"own")
    first.call("pin", peer.credential)

    second = start("board")
    own.handle = second.call("load", b"own").made
    parties = (
        model.Initiator(method, peer, [own.credential]),
        Party(second, method, own, connection_id=b""),
    )
    run(*parties)
    agree(*parties)


@each_handshake
@pytest.mark.parametrize("size", [1, 2, 23, 24, 32])
def test_identifiers_of_any_size_travel(service, name, size):
    # One byte above 0x37 is no CBOR integer, so it travels as a string.
    scene = Scene(service, name, (b"\x38" * size, b"\x18" * size))
    for own, theirs in [(b"\xff" * size, b""), (b"", b"\x40" * size)]:
        for role in ROLES:
            parties = [
                scene.ta(role, connection_id=own),
                scene.model(1 - role, connection_id=theirs),
            ]
            parties = parties[::-1] if role else parties
            run(*parties)
            agree(*parties)


@each_handshake
def test_ead_is_authenticated_and_a_critical_item_is_refused(service, name):
    scene = Scene(service, name)
    for number in range(1, len(scene.sizes) + 1):
        role = receiver(number)
        parties = scene.against_model(role, ead={number: ead_item(0) + ead_item(7, bytes(100))})
        run(*parties)
        agree(*parties)
        parties = scene.against_model(role, ead={number: ead_item(-9)})
        with pytest.raises(Failed, match="CRITICAL_EAD"):
            run(*parties)
        assert not parties[role].has_keys()


@pytest.mark.parametrize(
    ("name", "offer", "supported"),
    [("classical", [6], 2), ("kem-01", [-22, 7], [7, -22]), ("ikr", [7, 7], [7, -22])],
)
def test_an_unknown_suite_or_a_downgrade_gets_error_2(service, name, offer, supported):
    scene = Scene(service, name)
    initiator, responder = scene.against_model(RESPONDER, suites=offer)
    with pytest.raises(Failed, match="WRONG_SUITE"):
        run(initiator, responder)
    with pytest.raises(PeerError) as error:
        initiator.receive(service.refusal(Status.WRONG_SUITE, scene.method))
    assert (error.value.code, error.value.info) == (2, supported)


def test_a_peer_s_error_ends_the_handshake_and_is_not_answered(service):
    scene = Scene(service, "kem-01")
    initiator, responder = scene.against_model(INITIATOR, suites=[-22])
    with pytest.raises(Refused) as refusal:
        run(initiator, responder)
    with pytest.raises(Failed, match="PEER_REFUSED"):
        initiator.receive(refusal.value.message)
    assert service.refusal(Status.PEER_REFUSED, KEM) == b""
    assert not initiator.has_keys()


@pytest.mark.parametrize("message_4", [False, True])
def test_lakers_is_a_peer_in_both_roles(start, place, message_4):
    service, by_kid = start(place), lakers.CredentialTransfer.ByReference
    own, peer = (
        service.generate(CLASSICAL, b"\1", b"ta"),
        model.new_identity(CLASSICAL, b"\2", "it"),
    )
    service.call("pin", peer.credential)

    ours = Party(service, CLASSICAL, own, connection_id=b"\x27", message_4=message_4)
    theirs = lakers.EdhocInitiator()
    theirs.parse_message_2(ours.receive(theirs.prepare_message_1(c_i=b"\x37")))
    theirs.verify_message_2(peer.key.secret, peer.credential, own.credential)
    last = ours.receive(theirs.prepare_message_3(by_kid)[0])
    theirs.process_message_4(last) if message_4 else theirs.completed_without_message_4()
    assert ours.export(0, b"", 16) == theirs.edhoc_exporter(0, b"", 16)

    ours = Party(service, CLASSICAL, own, connection_id=b"\x37", message_4=message_4)
    theirs = lakers.EdhocResponder(peer.key.secret, peer.credential)
    theirs.process_message_1(ours.start())
    theirs.parse_message_3(ours.receive(theirs.prepare_message_2(by_kid, c_r=b"\x27")))
    theirs.verify_message_3(own.credential)
    ours.receive(theirs.prepare_message_4()) if message_4 else theirs.completed_without_message_4()
    assert ours.export(0, b"", 16) == theirs.edhoc_exporter(0, b"", 16)
