"""A host that ignores the library gets errors, and the TA lives."""

from hashlib import sha3_256

import pytest

from partitioner.model import wire
from partitioner.optee.codes import ACCESS_DENIED, BAD_PARAMETERS, ITEM_NOT_FOUND
from tests.hostile import test_raw_calls as sweeps
from tests.support import raw_teec
from tests.support.raw_teec import LOGIN_PUBLIC

ML_DSA_65, ML_KEM_768 = 2, 4
PIN, UNPIN, RESET = 1, 2, 6
WRONG_TYPE, WRONG_USE, NOT_AUTHORISED = 10, 11, 15


@pytest.fixture
def client(board, built, run_folder):
    board.install(built.ta)
    board.put("/bin/raw", raw_teec.program(run_folder))
    with raw_teec.Client(board) as client:
        yield client


@pytest.fixture
def session(client, built):
    """A session with a key that must still work, unchanged, when the test ends."""
    session = client.open(wire.load(built.compiled.generated))
    key = session.call("keygen", type=ML_DSA_65)["key"]
    public = session.call("public_key", key=key)["public_key"]
    yield session
    assert session.call("public_key", key=key)["public_key"] == public


class Chief:
    """An authority whose key is in the same TA."""

    def __init__(self, session):
        self.session, self.key = session, session.call("keygen", type=ML_DSA_65)["key"]
        self.public = session.call("public_key", key=self.key)["public_key"]
        assert session.call("provision").succeeded
        typed = self.public[: 1 + 1952]
        assert session.call("set_authority", fingerprint=sha3_256(typed).digest()).succeeded

    def warrant(self, action, holder=None):
        order = {"action": action, "authority": self.public, "name": b"p", "name_size": 1}
        mu = self.session.call("command_mu", **order)["mu"]
        signature = self.session.call("sign", key=self.key, mu=mu)["signature"]
        return (holder or self.session).call("authorise", signature=signature, **order)["warrant"]


def one_of_each(session, chief):
    key = session.call("keygen", type=ML_KEM_768)["key"]
    peer = session.call("import_peer", ek=session.call("public_key", key=key)["public_key"])["peer"]
    sender = session.call("setup_sender", peer=peer, aead=1)
    recipient = session.call("setup_recipient", enc=sender["enc"], key=key, aead=1)["recipient"]
    handles = {"key": key, "peer": peer, "sender": sender["sender"], "recipient": recipient}
    return handles | {"warrant": chief.warrant(UNPIN)}


@pytest.mark.stress
def test_calls_of_the_wrong_shape(session, stress):
    for operation in session.service.operations:
        calls = sweeps.wrong_types(session.service, operation.name, all_slots=stress)
        if calls:
            sweeps.assert_all_refused(session, calls, BAD_PARAMETERS)
    sweeps.test_unknown_commands(session)
    sweeps.test_each_size_off_by_one(session)
    sweeps.test_null_buffers(session)


def test_bad_lengths_and_handles_in_every_place(session, client):
    other = client.open(session.service)
    others, own = one_of_each(other, Chief(other)), one_of_each(session, Chief(session))
    for operation in (each for each in session.service.entries if each.commands):
        handles = [value for value in operation.values if value.flow == "handle"]
        good = {value.name: own[value.kind] for value in handles}
        for value in handles:
            kinds = [own[kind] for kind in own if kind != value.kind]
            for bad in (0, 2**64 - 1, own[value.kind] ^ 1 << 63, others[value.kind], *kinds):
                reply = session.call(operation.name, **good | {value.name: bad})
                assert reply.result == wire.ERROR_HANDLE, (operation.name, value.name)
        for value in (v for v in operation.values if v.length and v.length.operator == "read"):
            if value.flow == "out" and operation.name in ("attest", "list_pinned"):
                continue
            reply = session.call(operation.name, **good, **{value.length.value: value.maximum + 1})
            assert reply.result == BAD_PARAMETERS, (operation.name, value.name)


def test_every_type_and_use(session):
    for kind in (*range(9), 255):
        for use in (0, 1, 2, 3, 255):
            reply = session.call("keygen", type=kind, use=use)
            allowed = range(3 if kind >= ML_KEM_768 else 2)
            expected = WRONG_TYPE if not 1 <= kind <= 6 else 0 if use in allowed else WRONG_USE
            assert (reply.result, reply.status) == (0, expected)


def test_a_warrant_serves_once_and_for_its_action(session):
    chief = Chief(session)
    first, saved = chief.warrant(UNPIN), chief.warrant(RESET)
    for entry in ("obey_reset", "obey_pin", "obey_replace_authority"):
        assert session.call(entry, warrant=first).status == NOT_AUTHORISED
    assert session.call("obey_unpin", warrant=first).succeeded
    assert session.call("obey_unpin", warrant=first).status == NOT_AUTHORISED
    assert session.call("obey_reset", warrant=saved).status == NOT_AUTHORISED


def next_command(session):
    return int.from_bytes(session.call("describe_device")["next_command"], "little")


def test_of_two_warrants_for_one_command_only_one_serves(client, board, built):
    session = client.open(wire.load(built.compiled.generated))
    chief = Chief(session)
    number = next_command(session)
    with raw_teec.Client(board, user=1000) as stranger:
        rivals = session, stranger.open(session.service)
        held = [(each, chief.warrant(RESET, each)) for each in rivals]
        waiting = [each.begin("obey_reset", warrant=warrant) for each, warrant in held]
        replies = sorted((reply.result, reply.status) for reply in (wait() for wait in waiting))
    assert replies == [(0, 0), (0, NOT_AUTHORISED)]
    assert next_command(session) == number + 1


def test_no_login_reaches_the_attestation_key(session, client, board):
    assert session.call("provision").succeeded
    name = {"name": b"attest", "name_size": 6}
    with raw_teec.Client(board, user=1000) as stranger:
        visitors = [stranger.open(session.service), client.open(session.service, LOGIN_PUBLIC)]
        for each in (session, *visitors):
            assert each.call("split_load_key", **name).result == ITEM_NOT_FOUND
            assert each.call("split_delete_key", **name).result == ITEM_NOT_FOUND
        for entry in ("provision", "set_authority", "pin", "unpin", "lock"):
            assert [each.call(entry).result for each in visitors] == [ACCESS_DENIED] * 2
    before = session.call("attestation_key")["public_key"]
    planted = session.call("import_key", type=ML_DSA_65)["key"]
    assert session.call("split_store_key", handle=planted, **name).succeeded
    assert session.call("attestation_key")["public_key"] == before
