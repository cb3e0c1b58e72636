"""RFC 9529, through a build of the TA whose randomness the test fixes."""

from pathlib import Path

import pytest

from tests.edhoc.model import CLASSICAL, run
from tests.edhoc.scenes import trace_pair
from tests.edhoc.service import Failed, Party, Status

SCRIPTED = Path("tests/edhoc/scripted.split")


@pytest.fixture
def scripted(start, place):
    return start(place, SCRIPTED)


def script(service, *draws: bytes) -> None:
    service.call("script", b"".join(draws).ljust(256, b"\1"))


@pytest.fixture
def parties(scripted, trace):
    """Makes both of the trace's parties in the TA, with their ephemeral keys to come."""
    held = [scripted.adopt(party.identity) for party in trace_pair(trace)]
    for identity in held:
        scripted.call("pin", identity.credential)

    def make():
        script(scripted, trace("key X"), trace("key Y"))
        return (
            Party(
                scripted, CLASSICAL, held[0], connection_id=b"\x37", suites=[6, 2], message_4=True
            ),
            Party(scripted, CLASSICAL, held[1], connection_id=b"\x27", message_4=True),
        )

    return make


def first(traces, words: str) -> bytes:
    return next(bytes.fromhex(v["hex"]) for v in traces["trace_2"] if words in v["name"])


def test_trace_2_reproduces_from_its_refused_offer_to_its_key_update(
    scripted, parties, traces, trace
):
    script(scripted, first(traces, "key X"))
    offer = scripted.call("offer_suite_6").data
    assert offer == first(traces, "message_1 (CBOR Sequence)")
    with pytest.raises(Failed) as failure:
        parties()[1].receive(offer)
    assert scripted.refusal(failure.value.status, CLASSICAL) == trace("error")

    both = parties()
    assert run(*both) == [trace(f"message_{n} (CBOR Sequence)") for n in (1, 2, 3, 4)]
    assert both[0].oscore()["sender_id"] == trace("Client's OSCORE Sender ID")
    assert both[1].oscore()["sender_id"] == trace("Server's OSCORE Sender ID")
    for party in both:
        for when in ("", " after KeyUpdate"):
            assert party.oscore()["secret"] == trace(f"Master Secret{when} (Raw")
            assert party.oscore()["salt"] == trace(f"Master Salt{when} (Raw")
            party.update(trace("context for KeyUpdate (Raw"))


def test_each_invalid_message_is_refused(parties, traces, trace):
    refused = {}
    for case in traces["invalid"]:
        bad = bytes.fromhex(case["hex"])
        initiator, responder = parties()
        if "message_1" not in case["name"]:
            message_1 = initiator.start()
        if "PLAINTEXT_2" in case["name"]:
            _, forger = trace_pair(trace, tamper=lambda _, __, bad=bad: bad)
            bad = forger.receive(message_1)
        receiver = responder if "message_1" in case["name"] else initiator
        with pytest.raises(Failed) as failure:
            receiver.receive(bad)
        assert not receiver.has_keys()
        refused[case["hex"]] = failure.value.status
    assert len(refused) == 15
    # None gets as far as a MAC, which would refuse it whatever the parser had let through.
    assert set(refused.values()) <= {Status.MALFORMED, Status.BAD_KEY, Status.WRONG_SUITE}
