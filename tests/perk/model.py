"""PERK 1.1 key generation and signing, written for clarity: it indexes, and keeps every round."""

import hashlib
import math
import struct
from dataclasses import dataclass

Q, N, M, T = 1021, 79, 35, 3
IDENTITY = list(range(N))


def sha3(*parts) -> bytes:
    """An integer is one byte."""
    return hashlib.sha3_256(
        b"".join(bytes([p]) if isinstance(p, int) else p for p in parts)
    ).digest()


def words(values) -> bytes:
    return struct.pack(f"<{len(values)}H", *values)


def pack(values, width: int) -> bytes:
    number = sum(value << width * i for i, value in enumerate(values))
    return number.to_bytes((len(values) * width + 7) // 8, "little")


def permute(p, v):
    return [value for _, value in sorted(zip(p, v, strict=True))]


def rank(p) -> int:
    below = (sum(later < p[i] for later in p[i + 1 :]) for i in range(N))
    return sum(count * math.factorial(N - 1 - i) for i, count in enumerate(below))


class Stream:
    def __init__(self, seed: bytes, domain: int = 4):
        self._shake, self.at = hashlib.shake_128(seed + bytes([domain])), 0

    def read(self, size: int) -> bytes:
        self.at += size
        return self._shake.digest(self.at)[-size:]

    def words(self, count: int):
        return struct.unpack(f"<{count}H", self.read(2 * count))

    def elements(self, count: int):
        found = []
        while len(found) < count:
            found += [w & 1023 for w in self.words(count - len(found)) if w & 1023 < Q]
        return found

    def permutation(self):
        while len(set(drawn := self.words(N))) < N:
            pass
        return sorted(IDENTITY, key=drawn.__getitem__)


def expand(pk_seed: bytes):
    stream = Stream(pk_seed)
    a = [stream.elements(N) for _ in range(M)]
    stream.at += -stream.at % 168
    return a, [stream.elements(N) for _ in range(T)]


def multiply(a, v):
    return [sum(x * y for x, y in zip(row, v, strict=True)) % Q for row in a]


def keygen(pk_seed: bytes, sk_seed: bytes) -> tuple[bytes, bytes]:
    a, xs = expand(pk_seed)
    pi = Stream(sk_seed).permutation()
    pk = pk_seed + pack([y for x in xs for y in multiply(a, permute(pi, x))], 10)
    return pk, sk_seed + pk


def shares(start, parties):
    """What each party passes on."""
    for p, mask in parties:
        start = [(x + y) % Q for x, y in zip(permute(p, start), mask, strict=True)]
        yield start


@dataclass(frozen=True)
class Round:
    tree: list
    parties: list  # of (permutation, mask)
    commitments: list
    image_commitment: bytes


@dataclass(frozen=True)
class Scheme:
    name: str
    depth: int
    rounds: int
    ranked: bool

    @property
    def defines(self) -> list[str]:
        return ["-DPERK_SHORT"] if self.ranked else []

    @property
    def shares_at(self) -> int:
        return 96 + self.rounds * (32 + 16 * self.depth)

    @property
    def permutations_at(self) -> int:
        return self.shares_at + (self.rounds * N * 10 + 7) // 8

    def hidden(self, h2: bytes) -> list[int]:
        return [word % 2**self.depth for word in Stream(h2[:16]).words(self.rounds)]

    def pack_permutations(self, permutations) -> bytes:
        if self.ranked:
            return b"".join(rank(p).to_bytes(49, "little") for p in permutations)
        flat = [entry for p in permutations for entry in p]
        return pack([u + 90 * w for u, w in zip(flat[::2], flat[1::2], strict=True)], 13)

    def commit(self, number: int, root: bytes, salt: bytes, a, pi) -> Round:
        tree = [root]
        for i in range(2**self.depth - 1):
            children = sha3(salt, i, tree[i], 3)
            tree += [children[:16], children[16:]]
        seeds = tree[2**self.depth - 1 :]
        others = [Stream(salt + seed).permutation() for seed in seeds[1:]]
        ends = IDENTITY
        for p in others:
            ends = [p[position] for position in ends]
        first = [ends.index(position) for position in pi]
        masks = [Stream(salt + seed, 5).elements(N) for seed in seeds]
        parties = list(zip([first, *others], masks, strict=True))
        *_, total = shares([0] * N, parties)
        commitments = [
            sha3(salt, number, i, b"" if i else bytes(first), seed, 0)
            for i, seed in enumerate(seeds)
        ]
        return Round(tree, parties, commitments, sha3(salt, number, words(multiply(a, total)), 0))

    def sign(self, sk: bytes, message: bytes, coins: bytes) -> bytes:
        pk, salt = sk[16:], coins[16:]
        a, xs = expand(pk[:16])
        pi, roots = Stream(sk[:16]).permutation(), Stream(salt + coins[:16])
        rounds = [self.commit(e, roots.read(16), salt, a, pi) for e in range(self.rounds)]
        committed = (c for r in rounds for c in [*reversed(r.commitments), r.image_commitment])
        h1 = sha3(salt, message, pk, *committed, 1)

        challenge, chains = Stream(h1[:16]), []
        for r in rounds:
            while not any(kappa := challenge.elements(T)):
                pass
            chains.append(list(shares(multiply(zip(*xs, strict=True), kappa), r.parties)))
        h2 = sha3(salt, message, pk, h1, *(words(s) for chain in chains for s in chain), 2)

        openings, opened, firsts = b"", [], []
        for r, chain, hidden in zip(rounds, chains, self.hidden(h2), strict=True):
            openings += r.commitments[hidden]
            for d in range(1, self.depth + 1):
                openings += r.tree[2**d - 1 + (hidden >> self.depth - d ^ 1)]
            opened += chain[hidden]
            firsts.append(r.parties[0][0] if hidden else IDENTITY)
        return salt + h1 + h2 + openings + pack(opened, 10) + self.pack_permutations(firsts)


FAST = Scheme("perk-128-fast-3", depth=5, rounds=30, ranked=False)
SHORT = Scheme("perk-128-short-3", depth=8, rounds=20, ranked=True)
SCHEMES = [FAST, SHORT]
