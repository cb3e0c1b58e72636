"""Each kernel equals its definition, on seeded inputs and at the bounds of poly.h."""

import random
import struct

import pytest
from dilithium_py.polynomials.polynomials import PolynomialRing
from dilithium_py.utilities import utils

from tests.mldsa import builds

Q, R = 8380417, 2**32
RING = PolynomialRing()


@pytest.fixture(params=builds.BACKENDS)
def program(request, run_folder):
    return builds.library(run_folder, request.param, 44)


def packed(*polynomials):
    return b"".join(struct.pack("<256i", *each) for each in polynomials)


def unpacked(data):
    return list(struct.unpack(f"<{len(data) // 4}i", data))


def samples(most, seed=0):
    """The sums of a transform peak where the signs follow one bit of the index."""
    draw = random.Random(seed)
    yield from ([most] * 256, [-most] * 256)
    yield from ([most if i >> bit & 1 else -most for i in range(256)] for bit in range(8))
    yield from ([draw.randint(-most, most) for _ in range(256)] for _ in range(4))


def check(reply, wanted, bound):
    found = unpacked(reply[1])
    assert [c % Q for c in found] == [c % Q for c in wanted]
    assert max(map(abs, found)) < bound


def test_ntt(program):
    inputs = list(samples(Q))
    for f, reply in zip(inputs, program.ask(("ntt", packed(f)) for f in inputs), strict=True):
        check(reply, RING(f).to_ntt().coeffs, 6 * Q)


def test_inverse_ntt(program):
    inputs = list(samples(3 * Q // 4 - 1))
    replies = program.ask(("inverse_ntt", packed(f)) for f in inputs)
    for f, reply in zip(inputs, replies, strict=True):
        check(reply, [R * c for c in RING(f, is_ntt=True).from_ntt().coeffs], 7 * Q / 8)


@pytest.mark.parametrize("count", [1, 4, 8])
def test_dot(program, count):
    rows = zip(samples(Q - 1), samples(6 * Q - 1, 1), samples(6 * Q - 1, 2), strict=True)
    cases = [([small] * (count - 1) + [large], [other] * count) for small, large, other in rows]
    replies = program.ask(("dot", packed(*a), packed(*b)) for a, b in cases)
    for (a, b), reply in zip(cases, replies, strict=True):
        sums = (sum(x[i] * y[i] for x, y in zip(a, b, strict=True)) for i in range(256))
        check(reply, [each * pow(R, -1, Q) for each in sums], 3 * Q / 4)


def test_decode(program):
    widths, draw = (3, 4, 10, 13, 18, 20), random.Random(3)
    inputs = [draw.randbytes(32 * bits) for bits in widths]
    replies = program.ask(("decode", *pair, 77) for pair in zip(inputs, widths, strict=True))
    for data, bits, (_, found) in zip(inputs, widths, replies, strict=True):
        whole = int.from_bytes(data, "little")
        assert unpacked(found) == [77 - (whole >> bits * i) % 2**bits for i in range(256)]


def test_uniform_sampling_drops_what_is_not_below_q(program):
    draw, edges = random.Random(4), [Q - 2, Q - 1, Q, 2**23 - 1, 2**23 + Q - 1, 2**23 + Q]
    cases = [
        (
            [
                draw.choice(edges) if draw.random() < rate else draw.getrandbits(24)
                for _ in range(56)
            ],
            n,
        )
        for rate in (0, 0.03, 0.5)
        for n in (0, 3, 199, 200, 201, 247, 248, 249, 255)
    ]
    blocks = [(b"".join(c.to_bytes(3, "little") for c in block), n) for block, n in cases]
    replies = program.ask(("uniform", *each) for each in blocks)
    for (block, count), (_, found) in zip(cases, replies, strict=True):
        assert unpacked(found) == [c % 2**23 for c in block if c % 2**23 < Q][: 256 - count]


def test_the_norm_is_exact_in_each_place(program):
    cases = [(at, value) for at in (0, 1, 2, 3, 130, 255) for value in (-9, -8, 8, 9)]
    polynomials = ([value * (i == at) for i in range(256)] for at, value in cases)
    replies = program.ask(("exceeds", packed(f), 9) for f in polynomials)
    assert [reply[0] for reply in replies] == [abs(value) == 9 for _, value in cases]


def test_hints_at_the_ends_of_a_part(program):
    gamma = (Q - 1) // 88
    near = [sign * gamma + step for sign in (1, -1) for step in (-1, 0, 1)] + [0, 5]
    high, low = zip(*[(r1, r0) for r1 in (0, 1, 20, 43) for r0 in near] * 8, strict=True)
    wanted = [
        int(utils.high_bits((2 * gamma * r1 + r0) % Q, 2 * gamma, Q) != r1)
        for r1, r0 in zip(high, low, strict=True)
    ]
    [(status, found)] = program.ask([("make_hint", packed(high), packed(low), sum(wanted))])
    assert (status, unpacked(found)) == (0, wanted)


@pytest.mark.parametrize(("level", "parts"), [(44, 44), (65, 16)])
def test_rounding_at_the_ends_of_each_part(run_folder, level, parts):
    alpha = (Q - 1) // parts
    starts = [0, *(alpha * part + alpha // 2 - 128 for part in range(parts)), 4000, Q - 256]
    program = builds.library(run_folder, "neon", level)
    for first, reply in zip(starts, program.ask(("round", n, 1) for n in starts), strict=True):
        values = range(first, first + 256)
        low = [utils.reduce_mod_pm(r, 2**13) for r in values]
        pairs = [utils.decompose(r, alpha, Q) for r in values]
        high = [(r - r0) >> 13 for r, r0 in zip(values, low, strict=True)]
        assert unpacked(reply[1]) == high + [r1 for r1, _ in pairs]
        assert unpacked(reply[2]) == low + [r0 for _, r0 in pairs]
        assert unpacked(reply[3]) == [utils.use_hint(1, r, alpha, Q) for r in values]
