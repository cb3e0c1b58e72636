"""Changes to a valid signature, key or message, each with the status that must refuse it."""

import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import replace

from tests.perk.model import IDENTITY, M, N, Q, Scheme, T, rank
from tests.perk.records import Record
from tests.support.requests import Program

MISMATCH, MALFORMED_KEY, MALFORMED_SIGNATURE = 1, 2, 3

Case = tuple[str, Record, set[int]]


def field(data: bytes, bit: int, width: int) -> int:
    return int.from_bytes(data, "little") >> bit & (1 << width) - 1


def with_field(data: bytes, bit: int, width: int, value: int) -> bytes:
    assert 0 <= value < 1 << width
    change = (field(data, bit, width) ^ value) << bit
    return (int.from_bytes(data, "little") ^ change).to_bytes(len(data), "little")


def flipped(record: Record, part: str, bit: int) -> Record:
    data = getattr(record, part)
    return replace(record, **{part: with_field(data, bit, 1, 1 - field(data, bit, 1))})


def changed_bits(scheme: Scheme, record: Record, each: int) -> Iterator[Case]:
    """`each` seeded bits of every part that is read in a way of its own."""
    opening, end = 32 + 16 * scheme.depth, len(record.sig)
    last = scheme.shares_at - opening
    # Only the first halves of h1 and h2 give challenges.
    edges = [0, 32, 48, 64, 80, 96, 128, 96 + opening, last, last + 32, scheme.shares_at]
    parts = [("sig", *span) for span in itertools.pairwise([*edges, scheme.permutations_at, end])]
    parts += [("pk", 0, 16), ("pk", 16, len(record.pk)), ("msg", 0, len(record.msg))]
    choose = random.Random(0).sample
    for part, start, stop in parts:
        bits = range(8 * start, 8 * stop)
        malformed = {"sig": {MALFORMED_SIGNATURE}, "pk": {MALFORMED_KEY}, "msg": set()}[part]
        for bit in choose(bits, min(each, len(bits))):
            yield f"bit {bit} of {part}", flipped(record, part, bit), {MISMATCH, *malformed}
    yield "the key's padding", flipped(record, "pk", 8 * len(record.pk) - 1), {MISMATCH}
    yield "a longer message", replace(record, msg=record.msg + b"\0"), {MISMATCH}


def malformed(scheme: Scheme, record: Record) -> Iterator[Case]:
    """Party 0 must be hidden in some round of the record."""
    for index, value in itertools.product((0, T * M - 1), (Q, 1023)):
        pk = with_field(record.pk, 128 + 10 * index, 10, value)
        yield f"element {index} of the key is {value}", replace(record, pk=pk), {MALFORMED_KEY}
    encodings = _ranks if scheme.ranked else _pairs
    for name, *change in [*_shares(scheme), *encodings(scheme, record.sig)]:
        yield name, replace(record, sig=with_field(record.sig, *change)), {MALFORMED_SIGNATURE}


def _shares(scheme: Scheme):
    start, count = 8 * scheme.shares_at, scheme.rounds * N
    for index, value in itertools.product((0, count - 1), (Q, 1023)):
        yield f"element {index} of the shares is {value}", start + 10 * index, 10, value
    for bit in range(start + 10 * count, 8 * scheme.permutations_at):
        yield f"padding bit {bit} after the shares", bit, 1, 1


def _pairs(scheme: Scheme, signature: bytes):
    start, count = 8 * scheme.permutations_at, scheme.rounds * N // 2
    for bit in range(start + 13 * count, 8 * len(signature)):
        yield f"padding bit {bit} after the permutations", bit, 1, 1
    for bit in (start, start + 13 * (count - 1)):
        w, u = divmod(field(signature, bit, 13), 90)
        yield f"an entry twice at {bit}", bit, 13, u + 90 * u
        yield f"a first entry of n at {bit}", bit, 13, N + 90 * w
        yield f"a second entry of n at {bit}", bit, 13, u + 90 * N
        yield f"a pair of 90 squared or more at {bit}", bit, 13, u + 90 * 90
    bit = start + 13 * (scheme.hidden(signature[64:96]).index(0) * N // 2 + 1)
    w, u = divmod(field(signature, bit, 13), 90)
    yield "a swap where party 0 is hidden", bit, 13, w + 90 * u


def _ranks(scheme: Scheme, signature: bytes):
    start, width = 8 * scheme.permutations_at, 8 * 49
    for bit in (start, start + width * (scheme.rounds - 1)):
        alias = field(signature, bit, width) + math.factorial(N)
        for name, value in (("n!", math.factorial(N)), ("n! too much", alias)):
            yield f"a rank of {name} at {bit}", bit, width, value
        yield f"the largest rank at {bit}", bit, width, (1 << width) - 1
    bit = start + width * scheme.hidden(signature[64:96]).index(0)
    for p in ([1, 0, *IDENTITY[2:]], [*IDENTITY[:-2], N - 1, N - 2]):
        yield f"rank {rank(p)} where party 0 is hidden", bit, width, rank(p)


def misjudged(program: Program, cases: list[Case]) -> list[tuple[str, int]]:
    replies = program.ask(("verify", r.sig, r.pk, r.msg) for _, r, _ in cases)
    pairs = zip(cases, replies, strict=True)
    return [(name, status) for (name, _, right), (status,) in pairs if status not in right]
