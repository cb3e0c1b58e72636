"""What the network or the host can do to a handshake ends it with an error and no key."""

import random

import pytest

from tests.edhoc.model import IKR, KEM, new_identity, run
from tests.edhoc.model_wire import Refused
from tests.edhoc.scenes import (
    HANDSHAKES,
    INITIATOR,
    RESPONDER,
    Scene,
    each_handshake,
    receiver,
    run_until,
)
from tests.edhoc.service import Failed, Party, Status


def ends_badly(scene: Scene, number: int, replace) -> None:
    """Delivers `replace(messages so far)` as message `number`, and lets the parties go on."""
    parties = scene.in_the_ta()
    messages = run_until(parties, number)
    message = replace(messages)
    assert message != messages[-1]
    with pytest.raises(Failed):
        for later in range(number, len(scene.sizes) + 1):
            message = parties[receiver(later)].receive(message)
    # Whoever sends the last message cannot know that it was lost, and holds a key alone.
    last = len(scene.sizes)
    holders = {1 - receiver(last)} if number == last else set()
    assert {role for role, party in enumerate(parties) if party.has_keys()} == holders


def flip(message: bytes, at: int, mask: int) -> bytes:
    return message[:at] + bytes([message[at] ^ mask]) + message[at + 1 :]


def positions(size: int, chance: random.Random, everywhere: bool) -> list[int]:
    """All but the inside of a KEM key or ciphertext, which is sampled."""
    if everywhere or size < 100:
        return list(range(size))
    framing = [at for start in (0, 768, 800, 1536, 1571) for at in range(start, start + 10)]
    chosen = {*framing, *range(size - 40, size), *chance.sample(range(size), 10)}
    return sorted(at for at in chosen if at < size)


@each_handshake
@pytest.mark.stress
def test_any_changed_byte(service, name, stress):
    scene, chance = Scene(service, name), random.Random(name)
    for number, size in enumerate(scene.sizes, 1):
        for at in positions(size, chance, stress):
            mask = chance.choice([1 << chance.randrange(8), chance.randrange(1, 256)])
            ends_badly(scene, number, lambda sent, at=at, mask=mask: flip(sent[-1], at, mask))


@each_handshake
@pytest.mark.stress
def test_any_truncation_or_extension(service, name, stress):
    scene, chance = Scene(service, name), random.Random(name)
    for number, size in enumerate(scene.sizes, 1):
        for kept in positions(size, chance, stress)[:: 1 if stress else 3]:
            ends_badly(scene, number, lambda sent, kept=kept: sent[-1][:kept])
        for extra in (b"\0", b"\x40", b"\xff", bytes(2048 - size)):
            ends_badly(scene, number, lambda sent, extra=extra: sent[-1] + extra)


def replay_and_reorder(scene: Scene) -> None:
    """Every message of an earlier handshake, and of this one so far, in every place."""
    earlier_parties = scene.in_the_ta()
    earlier = run(*earlier_parties)
    assert all(party.has_keys() for party in earlier_parties)
    for number in range(1, len(earlier) + 1):
        for message in earlier:
            ends_badly(scene, number, lambda _, message=message: message)
        for index in range(number - 1):
            ends_badly(scene, number, lambda sent, index=index: sent[index])


@each_handshake
def test_any_replay_or_reordering(service, name):
    replay_and_reorder(Scene(service, name))


@pytest.mark.parametrize("name", ["classical", "kem-01", "ikr"])
def test_tampering_on_the_board(start, name):
    scene, chance = Scene(start("board"), name), random.Random(name)
    earlier = run(*scene.in_the_ta())
    for number, size in enumerate(scene.sizes, 1):
        at = chance.randrange(size)
        ends_badly(scene, number, lambda sent, at=at: flip(sent[-1], at, 1))
        ends_badly(scene, number, lambda sent: sent[-1][:-1])
        ends_badly(scene, number, lambda _, number=number: earlier[number - 1])
        ends_badly(scene, number, lambda _, number=number: earlier[number - 2])


@each_handshake
def test_a_failure_is_final_and_nothing_follows_the_last_message(service, name):
    scene = Scene(service, name)
    for number in range(2, len(scene.sizes) + 1):
        parties = scene.in_the_ta()
        genuine, party = run_until(parties, number)[-1], parties[receiver(number)]
        with pytest.raises(Failed, match="MALFORMED"):
            party.receive(genuine[:-1])
        with pytest.raises(Failed, match="OUT_OF_ORDER"):
            party.receive(genuine)
        assert not party.has_keys()
    parties = scene.in_the_ta()
    last = run(*parties)[-1]
    for party in parties:
        with pytest.raises(Failed, match="OUT_OF_ORDER"):
            party.receive(last)


@each_handshake
def test_no_key_comes_before_the_last_message(service, name):
    scene = Scene(service, name)
    for number in range(1, len(scene.sizes)):
        parties = scene.in_the_ta()
        run_until(parties, number)
        assert not any(party.has_keys() for party in parties)


@each_handshake
@pytest.mark.parametrize("role", [INITIATOR, RESPONDER])
def test_an_unknown_credential_and_an_impostor(service, name, role):
    scene = Scene(service, name)
    stranger = new_identity(scene.method, b"\x09")
    impostor = new_identity(scene.method, scene.kids[1 - role])
    impostor.credential = scene.identities[1 - role].credential
    for identity in (stranger, impostor):
        parties = [scene.ta(role), scene.model(1 - role, identity)]
        with pytest.raises((Failed, Refused)) as failure:
            run(*(parties[::-1] if role else parties))
        assert not parties[0].has_keys()
        if identity is stranger and (scene.method, role) != (IKR, INITIATOR):
            assert failure.value.status == Status.UNKNOWN_PEER
            assert service.refusal(Status.UNKNOWN_PEER, scene.method) == b"\x03\xf5"


@each_handshake
def test_a_false_mac_under_a_true_seal(service, name):
    """Only the MAC stands between a peer that knows the keys and a plaintext of its choice."""
    scene = Scene(service, name)
    for number in (4, 5) if scene.method == KEM else (2, 3):
        parties = scene.against_model(
            receiver(number),
            tamper=lambda n, text, number=number: (
                flip(text, len(text) - 1, 1) if n == number else text
            ),
        )
        with pytest.raises(Failed, match="FORGED"):
            run(*parties)
        assert not parties[receiver(number)].has_keys()


@each_handshake
def test_a_party_does_not_take_itself_or_another_pinned_peer_for_the_one_it_named(service, name):
    scene = Scene(service, name)
    mirror = Party(
        service, scene.method, scene.held[INITIATOR], connection_id=b"\5", **scene.options
    )
    with pytest.raises(Failed, match=r"WRONG_PEER|FORGED"):
        run(scene.ta(INITIATOR), mirror)
    service.call("pin", new_identity(scene.method, b"\x09").credential)
    with pytest.raises(Failed, match=r"WRONG_PEER|FORGED"):
        run(scene.ta(INITIATOR, peer_kid=b"\x09"), scene.ta(RESPONDER))


@each_handshake
def test_equal_connection_identifiers_are_refused(service, name):
    scene = Scene(service, name)
    with pytest.raises(Failed, match="SAME_CONNECTION_ID"):
        run(scene.ta(INITIATOR, connection_id=b"\1"), scene.ta(RESPONDER, connection_id=b"\1"))
    with pytest.raises(Failed, match="SAME_CONNECTION_ID"):
        run(scene.ta(INITIATOR, connection_id=b"\1"), scene.model(RESPONDER, connection_id=b"\1"))


@pytest.mark.parametrize("name", ["kem-00", "kem-01"])
def test_the_other_framing_is_refused(service, name):
    scene = Scene(service, name)
    other = not HANDSHAKES[name][1].get("framing_00")
    for role in (INITIATOR, RESPONDER):
        parties = [scene.ta(INITIATOR), scene.ta(RESPONDER)]
        parties[role] = scene.ta(role, framing_00=other)
        with pytest.raises(Failed, match="MALFORMED"):
            run(*parties)
