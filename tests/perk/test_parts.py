"""Seeded properties of each part, against plain Python."""

import hashlib
import itertools
import random
import struct

import pytest

from tests.perk import builds, model
from tests.perk.model import IDENTITY, N, Q, words


@pytest.fixture
def part(run_folder, backend):
    """These parts are the same in both parameter sets."""
    return builds.library(run_folder, backend, model.FAST)


@pytest.fixture
def generator():
    return random.Random(11)


def agrees(program, exchanges):
    requests, replies = zip(*exchanges, strict=True)
    for request, right, reply in zip(requests, replies, program.ask(requests), strict=True):
        assert reply == right, request


def test_sorting(part, generator):
    lists = [IDENTITY, IDENTITY[::-1], [2**31 - 1] * N]
    for limit in (2, 3, 100, 2**24, 2**31):
        lists += [[generator.randrange(limit) for _ in range(N)] for _ in range(200)]
    lists += [generator.choices((0, 2**31 - 1), k=N) for _ in range(50)]
    pack = struct.Struct(f"<{N}I").pack
    agrees(part, [(("sort", pack(*v)), (0, pack(*sorted(v)))) for v in lists])


def test_every_merge_of_sorted_columns_of_zeros_and_ones(run_folder):
    assert builds.library(run_folder, "neon", model.FAST).ask([("merge",)]) == [(0,)]


def test_two_keccak_states_stay_apart(part, generator):
    states = [bytes(200), b"\xff" * 200, *(generator.randbytes(200) for _ in range(20))]
    alone = {s: part.ask([("keccak alone", s)])[0][1] for s in states}
    pairs = itertools.pairwise(states)
    agrees(part, [(("keccak", a + b), (0, alone[a] + alone[b])) for a, b in pairs])


def test_a_pair_of_states_gives_shake(part):
    padded = b"\x1f" + bytes(166) + b"\x80" + bytes(32)
    [(_, both)] = part.ask([("keccak", padded * 2)])
    assert both[:168] == both[200:368] == hashlib.shake_128().digest(168)


def test_sampling(part, generator):
    exchanges, retried, skipped = [], 0, 0
    for _ in range(300):
        stream = model.Stream(seed := generator.randbytes(16))
        p, middle = stream.permutation(), stream.at
        exchanges.append((("sample", seed), (0, bytes(p), words(stream.elements(N)))))
        retried += middle > 2 * N
        skipped += stream.at - middle > 2 * N
    assert retried and skipped
    agrees(part, exchanges)


def test_permuting_and_inverting(part, generator):
    exchanges = []
    for _ in range(200):
        p, v = generator.sample(IDENTITY, N), generator.choices(range(Q), k=N)
        moved, inverse = model.permute(p, v), [p.index(i) for i in IDENTITY]
        exchanges.append((("permute", words(v), bytes(p)), (0, words(moved), bytes(inverse))))
    agrees(part, exchanges)


def test_reduction(part, generator):
    multiples = [0, Q, 2**32 // Q * Q, *(Q * generator.randrange(2**32 // Q) for _ in range(300))]
    numbers = [(x + step) % 2**32 for x in multiples for step in (-1, 0, 1)]
    agrees(part, [(("reduce", x), (0, words([x % Q]))) for x in numbers])


def test_elements_pack_in_pieces_and_come_back(part, generator):
    exchanges = []
    for count in range(1, 100):
        v, cut = generator.choices(range(Q), k=count), generator.randrange(count)
        packed, rest = model.pack(v, 10), words(v[cut:])
        exchanges.append((("pack", words(v), b"\xa5" * len(packed), cut), (0, packed)))
        exchanges.append((("unpack", packed, bytes(len(rest)), cut), (0, rest)))
    agrees(part, exchanges)


def test_permutations_pack_and_come_back(library, scheme, generator):
    exchanges = []
    for _ in range(10):
        lists = [IDENTITY, IDENTITY[::-1]]
        lists += [generator.sample(IDENTITY, N) for _ in range(scheme.rounds - 2)]
        generator.shuffle(lists)
        entries, packed = b"".join(map(bytes, lists)), scheme.pack_permutations(lists)
        exchanges.append((("pack permutations", entries), (0, packed)))
        exchanges.append((("unpack permutations", packed), (0, entries)))
    agrees(library, exchanges)
