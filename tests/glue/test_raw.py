"""What the TA checks for itself, when no host library has checked before it."""

import struct

import pytest

from partitioner.model import wire
from partitioner.optee.codes import BAD_PARAMETERS
from tests.support.raw_teec import MEMREF_INOUT

BAD_STATE, OVERFLOW = 0xFFFF0007, 0xFFFF300F


def send(session, command: int, block: bytes):
    return session.invoke(command, [(MEMREF_INOUT, 0, len(block))], block, len(block))


def code(reply) -> int:
    return reply.result


@pytest.mark.parametrize(
    ("new", "factor", "result"),
    [
        (6, 7, 0),
        (43, 1, BAD_PARAMETERS),
        (1, 1, BAD_PARAMETERS),  # negative
        (2**32 - 1, 0, BAD_PARAMETERS),  # -1
        (2**30 + 1, 4, BAD_PARAMETERS),  # the product wraps to 4 in an int
        (2**32 + 6, 2**8 + 7, 0),  # the high bytes of a word are not part of it
    ],
)
def test_lengths(raw, new, factor, result):
    assert raw("forms").call("lengths", new=new, session=factor).result == result


def test_bools_at_any_depth(raw):
    session = raw("forms")
    for value, result in ((1, 0), (2, BAD_PARAMETERS)):
        byte = bytes([value])
        replies = [
            session.call("scalars", e=value),
            session.call("records", by_value=bytes(2) + byte),
            session.call("records", **{"in": bytes(26) + byte}),
            session.call("lengths", new=20, session=1, flags=bytes(2) + byte),
        ]
        assert list(map(code, replies)) == [result] * 4


def test_only_outputs_are_written_and_only_to_their_length(raw):
    session = raw("forms")
    sets, paint = session.service.operation("sets"), b"\x5a"

    def changed(**values) -> tuple[int, set[int]]:
        block = session.block("sets", out=paint * 64, size=paint * 8, count=64, **values)
        reply = send(session, sets.commands[0].id, block)
        return reply.result, {i for i, byte in enumerate(reply.block) if byte != block[i]}

    out, size = sets.value("out").offset, sets.value("size").offset
    assert changed(claimed=5) == (0, {*range(out, out + 5), *range(size, size + 8)})
    assert changed(claimed=65) == (OVERFLOW, set())

    key = session.call("generate")["k"]
    block = session.block("tag", k=key, size=13, out=paint * 16)
    reply = send(session, session.service.operation("tag").commands[0].id, block)
    assert (reply.status, reply.block[8:]) == (-13, block[8:])


def test_batch_sizes(raw):
    session = raw("forms")
    batch = session.service.operation("tag").commands[0].id + 1
    good = session.block("tag", k=session.call("generate")["k"])
    for blocks in (good * 5, good * 2 + b"\0", good[:-1]):
        assert send(session, batch, blocks).result == BAD_PARAMETERS
    reply = send(session, batch, good + session.block("tag") + good * 2)
    offsets = range(wire.OUTCOME_OFFSET, 4 * len(good), len(good))
    outcomes = [struct.unpack_from("<I", reply.block, offset)[0] for offset in offsets]
    assert (reply.result, outcomes) == (0, [0, wire.ERROR_HANDLE, 0, 0])


def test_name_sizes(raw):
    session = raw("vault")
    key = session.call("generate")["k"]
    for size in (0, wire.NAME_MAX + 1, 2**32 + 1, 2**64 - 1):
        assert session.call("split_store_key", handle=key, name_size=size).result == BAD_PARAMETERS


class TestSeveralCalls:
    @pytest.fixture(autouse=True)
    def _open(self, raw):
        self.session = raw("relay")
        self.operation = self.session.service.operation("generate")

    def part(self, number: int, session=None, **values):
        block = self.session.block("generate", **values)
        return send(session or self.session, self.operation.commands[number - 1].id, block)

    def test_parts_run_only_in_order_and_once(self):
        results = [self.part(number).result for number in (2, 1, 1, 2, 2)]
        assert results == [BAD_STATE, 0, 0, 0, BAD_STATE]

    @pytest.mark.parametrize("command", [wire.CANCEL, wire.CLOSE, 99])
    def test_any_other_command_ends_the_call(self, command):
        # More than the quota, so the objects that were being made must be gone.
        for _ in range(3):
            assert self.part(1).result == 0
            send(self.session, command, bytes(32))
            assert self.part(2).result == BAD_STATE

    def test_sessions_do_not_share_a_call(self, raw):
        other = raw("relay")
        assert self.part(1).result == 0
        assert self.part(2, other).result == BAD_STATE
        assert [self.part(1, other).result, self.part(2).result, self.part(2, other).result] == [
            0
        ] * 3

    def test_a_length_is_not_read_again(self):
        assert self.part(1, size=0).result == 0
        reply = self.part(2, size=32, label=b"\1" * 32)
        # The host sent a table of zeros, so the output is the label, if any of it was read.
        out = self.operation.value("out")
        assert (reply.result, reply.block[out.offset : out.offset + out.size]) == (0, bytes(16))
