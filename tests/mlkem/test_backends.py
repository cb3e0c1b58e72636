"""Each back end keeps the contracts of poly.h, bytes.h and sha3.h, out to their bounds."""

import gzip
import hashlib
import json
import random
import struct

import pytest

from tests.mlkem import builds
from tests.mlkem.vectors import flipped

Q = 3329
RANK = 4  # the set with the longest sums
ZETAS = [pow(17, int(f"{i:07b}"[::-1], 2), Q) for i in range(128)]
GAMMAS = [zeta * zeta * 17 % Q for zeta in ZETAS]
EVERY_VALUE = [list(range(start, start + 256)) for start in range(-(2**15), 2**15, 256)]
HASHES = ["sha3_256", "sha3_512", "shake_128", "shake_256"]


@pytest.fixture(params=builds.BACKENDS)
def program(request, run_folder):
    return builds.library(run_folder, request.param, 256 * RANK)


def pack(coefficients):
    return struct.pack(f"<{len(coefficients)}h", *coefficients)


def unpack(data):
    return list(struct.unpack(f"<{len(data) // 2}h", data))


def apply(program, name, polynomials, d=0):
    return [unpack(out) for _, out in program.ask((name, pack(f), d) for f in polynomials)]


def hard_inputs(bound):
    """Signs that follow the bits of the index line the butterflies' sums up."""
    draw = random.Random(bound)
    patterns = [0, 2, 4, 8, 16, 32, 64, 128, 254]
    square = [[-bound if (i & p).bit_count() & 1 else bound for i in range(256)] for p in patterns]
    corners = [[draw.choice((-bound, bound)) for _ in range(256)] for _ in range(8)]
    inside = [[draw.randint(-bound, bound) for _ in range(256)] for _ in range(4)]
    return [*square, [-bound] * 256, *corners, *inside]


def ntt(f):
    """By the definition: f mod X^2 - gamma, for each gamma."""
    remainders = []
    for gamma in GAMMAS:
        even = odd = 0
        for i in range(254, -1, -2):
            even, odd = (even * gamma + f[i]) % Q, (odd * gamma + f[i + 1]) % Q
        remainders += [even, odd]
    return remainders


def test_ntt(program):
    inputs = hard_inputs(Q)
    for f, out in zip(inputs, apply(program, "ntt", inputs), strict=True):
        assert [c % Q for c in out] == ntt(f)
        assert max(map(abs, out)) < 8 * Q


def test_inverse_ntt(program):
    inputs = hard_inputs(Q - 1)
    for f, out in zip(inputs, apply(program, "inverse_ntt", inputs), strict=True):
        assert ntt(out) == [c % Q for c in f]
        assert max(map(abs, out)) < 8 * Q


def test_dot_product(program):
    draw = random.Random(1)
    pairs = [([4095] * 256 * RANK, b * RANK) for b in hard_inputs(8 * Q - 1)]
    pairs += [([draw.randrange(4096) for _ in b], draw.sample(b, len(b))) for _, b in pairs]
    replies = program.ask(("dot", pack(a), pack(b)) for a, b in pairs)
    for (a, b), (_, out) in zip(pairs, replies, strict=True):
        expected = [0] * 256
        for i in range(0, len(a), 2):
            expected[i % 256] += a[i] * b[i] + a[i + 1] * b[i + 1] * GAMMAS[i // 2 % 128]
            expected[i % 256 + 1] += a[i] * b[i + 1] + a[i + 1] * b[i]
        assert [c % Q for c in unpack(out)] == [c % Q for c in expected]
        assert max(map(abs, unpack(out))) < Q


def test_reduction_of_every_value(program):
    assert apply(program, "reduce", EVERY_VALUE) == [[c % Q for c in f] for f in EVERY_VALUE]


@pytest.mark.parametrize("d", [1, 4, 5, 10, 11])
def test_compression_of_every_value(program, d):
    compressed = [[((c % Q << d + 1) + Q) // (2 * Q) % 2**d for c in f] for f in EVERY_VALUE]
    assert apply(program, "compress", EVERY_VALUE, d) == compressed
    small = [[(start + i) % 2**d for i in range(256)] for start in range(0, 2**d, 256)]
    expanded = [[(2 * Q * y + 2**d) >> d + 1 for y in f] for f in small]
    assert apply(program, "decompress", small, d) == expanded


def fields(data, bits):
    number = int.from_bytes(data, "little")
    return [number >> at & 2**bits - 1 for at in range(0, 8 * len(data), bits)]


def test_packing_at_every_width(program):
    draw = random.Random(2)
    cases = [(d, b) for d in range(1, 13) for b in (draw.randbytes(32 * d), b"\xff" * 32 * d)]
    decoded = program.ask(("decode", data, d) for d, data in cases)
    assert decoded == [(0, pack(fields(data, d))) for d, data in cases]
    encoded = program.ask(("encode", pack(fields(data, d)), d) for d, data in cases)
    assert encoded == [(0, data) for _, data in cases]


@pytest.mark.parametrize("eta", [2, 3])
def test_binomial_sampling(program, eta):
    inputs = [random.Random(seed).randbytes(64 * eta) for seed in range(8)]
    assert program.ask(("cbd", data, eta) for data in inputs) == [
        (0, pack([(x % 2**eta).bit_count() - (x >> eta).bit_count() for x in fields(b, 2 * eta)]))
        for b in inputs
    ]


def test_rejection_sampling_from_every_count(program):
    draw = random.Random(3)

    def block(choices):
        return sum(draw.choice(choices) << 12 * i for i in range(112)).to_bytes(168, "little")

    kinds = [range(Q), range(4096), [Q - 1, Q], [4095]]
    cases = [(block(choices), count) for count in range(256) for choices in kinds]
    assert program.ask(("uniform", *case) for case in cases) == [
        (0, pack([x for x in fields(data, 12) if x < Q][: 256 - count])) for data, count in cases
    ]


def test_comparison_sees_every_byte(program):
    data = random.Random(4).randbytes(96)
    others = [data, *(flipped(data, at) for at in range(96)), bytes(b ^ 0xFF for b in data)]
    replies = program.ask(("differ", data, other) for other in others)
    assert replies == [(0, b"\x00")] + [(0, b"\xff")] * 97


def test_the_permutation_equals_its_twin(program):
    states = [bytes(200), b"\xff" * 200, *(random.Random(i).randbytes(200) for i in range(200))]
    for _, fast, twin in program.ask(("permute", state) for state in states):
        assert fast == twin


def test_states_that_are_permuted_together_stay_apart(program):
    draw = random.Random(6)
    pairs = [(draw.randbytes(200), draw.randbytes(200)) for _ in range(3)]
    for pair in pairs:
        *alone, (_, together) = program.ask(
            [*(("permute", state) for state in pair), ("permute_ways", b"".join(pair))]
        )
        assert together == b"".join(twin for _, _, twin in alone)[: len(together)]


@pytest.mark.parametrize("name", HASHES)
def test_hashes_of_every_length(program, name):
    draw, requests, expected = random.Random(5), [], []
    for length in range(350):
        data, cut = draw.randbytes(length), draw.randint(0, length)
        model = hashlib.new(name, data)
        digest = model.digest() if model.digest_size else model.digest(draw.randrange(400))
        requests.append(("sha3", HASHES.index(name), len(digest), data[:cut], data[cut:]))
        expected.append((0, digest))
    assert program.ask(requests) == expected


@pytest.mark.parametrize("name", ["SHA3-256", "SHA3-512", "SHAKE-128", "SHAKE-256"])
def test_acvp_hashes(program, shared, name):
    def tests(kind):
        text = gzip.decompress((shared / f"vectors/acvp-sha3/{name}.{kind}.json.gz").read_bytes())
        return [test for group in json.loads(text)[1]["testGroups"] for test in group["tests"]]

    digests = {
        test["tcId"]: bytes.fromhex(test["md"]) for test in tests("expected") if "md" in test
    }
    mode = HASHES.index(name.lower().replace("-", "_"))
    single = [test for test in tests("vectors") if test["tcId"] in digests]
    assert single
    for test in single:
        digest, message = digests[test["tcId"]], bytes.fromhex(test["msg"])[: test["len"] // 8]
        assert program.ask([("sha3", mode, len(digest), message, b"")]) == [(0, digest)]
