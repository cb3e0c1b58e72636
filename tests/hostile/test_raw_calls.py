"""A client that ignores the host library gets errors, and the TA lives."""

import itertools
import operator

import pytest

from partitioner.model import wire
from partitioner.optee.codes import ACCESS_DENIED, BAD_PARAMETERS, ITEM_NOT_FOUND, NOT_SUPPORTED
from tests.support.raw_teec import (
    LOGIN_PUBLIC,
    MEMREF_INOUT,
    MEMREF_INPUT,
    MEMREF_OUTPUT,
    ORIGIN_TA,
    TEMP_INOUT,
    VALUE_INOUT,
    VALUE_INPUT,
    VALUE_OUTPUT,
    Client,
)

TYPES = (0, VALUE_INPUT, VALUE_OUTPUT, VALUE_INOUT, MEMREF_INPUT, MEMREF_OUTPUT, MEMREF_INOUT)
RIGHT_TYPES = (MEMREF_INOUT, 0, 0, 0)


@pytest.fixture
def session(client, real):
    """A session with a key that must still work, unchanged, when the test ends."""
    session = client.open(real.service)
    made = session.call("keygen")
    yield session
    assert session.call("public_key", key=made["key"])["ek"] == made["ek"]


def commands(service):
    return [(op, command.id) for op in service.operations for command in op.commands]


def assert_all_refused(session, calls, code):
    replies = session.invoke_all(calls)
    assert len(replies) > 10
    for call, reply in zip(calls, replies, strict=True):
        assert (reply.result, reply.origin) == (code, ORIGIN_TA), f"not refused: {call}"


def one_of_each(session):
    made = session.call("keygen")
    peer = session.call("import_peer", ek=made["ek"])["peer"]
    sender = session.call("setup_sender", peer=peer, aead=1)
    recipient = session.call("setup_recipient", enc=sender["enc"], key=made["key"], aead=1)
    return {
        "key": made["key"],
        "peer": peer,
        "secret": session.call("encaps", peer=peer)["secret"],
        "sender": sender["sender"],
        "recipient": recipient["recipient"],
    }


def handle_uses(service):
    return [(op, v) for op in service.operations for v in op.values if v.flow == "handle"]


def wrong_types(service, name, *, all_slots=False):
    """All memrefs of a call name the same bytes, so these are overlapping buffers too."""
    operation = service.operation(name)
    return [
        (command.id, [(kind, 0, operation.size) for kind in types])
        for types in itertools.product(TYPES, repeat=4)
        if 1 <= sum(map(operator.ne, types, RIGHT_TYPES)) <= (4 if all_slots else 1)
        for command in operation.commands
    ]


@pytest.mark.stress
def test_every_wrong_parameter_type(session, stress):
    for name in (operation.name for operation in session.service.operations):
        calls = wrong_types(session.service, name, all_slots=stress or name == "keygen")
        assert_all_refused(session, calls, BAD_PARAMETERS)


def test_the_sweeps_catch_a_careless_ta(client, board, control):
    board.install(control.ta)
    careless = client.open(control.service)
    with pytest.raises(AssertionError, match="another session's"):
        test_bad_handles_in_every_place(careless, client)
    with pytest.raises(AssertionError, match="not refused"):
        assert_all_refused(careless, wrong_types(control.service, "is_locked"), BAD_PARAMETERS)


def test_unknown_commands(session):
    known = {n + step for op, n in commands(session.service) for step in range(1 + bool(op.batch))}
    near = {n ^ 1 << bit for n in known for bit in (0, 1, 15, 31)} | {n + 1 for n in known}
    unknown = sorted((near | {*range(64), 2**31, 2**32 - 1}) - known)
    assert_all_refused(session, [(n, [(MEMREF_INOUT, 0, 32)]) for n in unknown], NOT_SUPPORTED)


def test_each_size_off_by_one(session):
    calls = []
    for operation, number in commands(session.service):
        size, most = operation.size, operation.size * operation.batch
        calls += [(number, wrong) for wrong in (0, size - 1, size + 1, 2 * size)]
        if operation.batch:
            calls += [(number + 1, n) for n in (0, size - 1, size + 1, most + 1, most + size)]
    shaped = [(number, [(MEMREF_INOUT, 0, size)]) for number, size in calls]
    assert_all_refused(session, shaped, BAD_PARAMETERS)


def test_each_length_past_its_maximum(session):
    handles = one_of_each(session)
    tried = 0
    for operation in session.service.entries:
        given = {v.name: handles[v.kind] for v in operation.values if v.flow == "handle"}
        for value in (v for v in operation.values if v.length and v.length.operator == "read"):
            end = 256**value.length.size
            for length in {value.maximum + 1, 2**31, min(2**32 + 1, end - 1), end - 1}:
                reply = session.call(operation.name, **given, **{value.length.value: length})
                assert reply.result == BAD_PARAMETERS, (operation.name, value.name, length)
            reply = session.call(operation.name, **given, **{value.length.value: value.maximum})
            assert reply.result == 0, (operation.name, value.name)
            tried += 1
    assert tried > 20


def test_null_buffers(session):
    calls = [
        (number, [(TEMP_INOUT, -1, size)])
        for operation, number in commands(session.service)
        for size in (0, operation.size)
    ]
    assert {reply.result for reply in session.invoke_all(calls)} == {BAD_PARAMETERS}


def test_a_block_at_an_odd_address_gives_the_same(session):
    made = session.call("keygen")
    operation = session.service.operation("public_key")
    block = bytes(3) + session.block("public_key", key=made["key"])
    slot = (MEMREF_INOUT, 3, operation.size)
    reply = session.invoke(operation.commands[0].id, [slot], block, len(block))
    assert reply.block[3 + operation.value("ek").offset :].startswith(made["ek"])


def test_bad_handles_in_every_place(session, client):
    own, others = one_of_each(session), one_of_each(client.open(session.service))
    stale = one_of_each(session)
    for handle in stale.values():
        session.release(handle)
    one_of_each(session)  # their slots are taken again
    uses = handle_uses(session.service)
    assert {value.kind for _, value in uses} >= set(own)
    for operation, value in uses:
        kind = value.kind or "key"
        bad = {
            "zero": 0,
            "all ones": 2**64 - 1,
            "another slot": own[kind] ^ 0x20,
            "a slot past the end": own[kind] | 0xFFFF,
            "another generation": own[kind] ^ 1 << 63,
            "stale": stale[kind],
            "another session's": others[kind],
            **{f"a {other}": own[other] for other in own if value.kind and other != kind},
        }
        name = {"name": b"k", "name_size": 1} if operation.role == "store" else {}
        for what, handle in bad.items():
            reply = session.call(operation.name, **name, **{value.name: handle})
            assert reply.result == wire.ERROR_HANDLE, (operation.name, what)
            assert reply.block == session.block(operation.name, **name, **{value.name: handle})


def test_quotas_bind_each_session_and_each_identity(session, client):
    ek = session.call("keygen")["ek"]
    kind = session.service.kind("peer")

    def fill(one):
        replies = [one.call("import_peer", ek=ek) for _ in range(kind.quota + 1)]
        assert replies[-1].result == wire.ERROR_QUOTA
        return [reply["peer"] for reply in replies if not reply.result]

    held = fill(session)
    assert len(held) == kind.quota
    crowd = [client.open(session.service) for _ in range(kind.share // kind.quota)]
    assert sum(len(fill(one)) for one in crowd) == kind.share - kind.quota
    session.release(held[0])
    assert len(fill(crowd[-1])) == 1
    crowd[0].close()
    assert len(fill(session)) == 1


def test_failed_calls_use_up_no_quota(session):
    for _ in range(session.service.kind("peer").capacity + 1):
        assert session.call("import_peer", ek=b"\xff" * 1184).status == 1
    assert session.call("import_peer", ek=bytes(1184)).succeeded


def test_other_identities_cannot_reach_a_stored_key_or_provision(session, client, board):
    name = {"name": b"mine", "name_size": 4}
    assert session.call("split_store_key", handle=session.call("keygen")["key"], **name).succeeded
    with Client(board, user=1000) as stranger:
        for other in (stranger.open(session.service), client.open(session.service, LOGIN_PUBLIC)):
            assert other.call("split_list_key")["count"] == 0
            assert other.call("split_load_key", **name).result == ITEM_NOT_FOUND
            assert other.call("split_delete_key", **name).result == ITEM_NOT_FOUND
            for entry in ("pin", "unpin", "lock"):
                assert other.call(entry).result == ACCESS_DENIED
    assert session.call("split_load_key", **name).succeeded


def test_the_lock_binds_sessions_and_handles_from_before_it(session, client):
    other = client.open(session.service)
    ek = session.call("keygen")["ek"]
    kept, dropped = ({"name": name, "name_size": 4} for name in (b"kept", b"gone"))
    assert session.call("pin", ek=ek, **kept).succeeded
    assert session.call("pin", ek=ek, **dropped).succeeded
    unpinned = [
        other.call("import_peer", ek=ek)["peer"],
        other.call("find_pinned", **dropped)["peer"],
    ]
    assert session.call("unpin", **dropped).succeeded
    assert session.call("lock").succeeded
    locked = 2
    for peer in unpinned:
        for entry in ("encaps", "setup_sender", "seal_first"):
            options = {} if entry == "encaps" else {"aead": 1}
            assert other.call(entry, peer=peer, **options).status == locked
    assert other.call("import_key").status == locked
    assert other.call("encaps", peer=other.call("find_pinned", **kept)["peer"]).succeeded
