"""Known answers: the reference code's where they are at hand, and the model's."""

import functools
import json
import random
from dataclasses import dataclass
from pathlib import Path

from tests.perk import model
from tests.perk.model import Scheme
from tests.support.requests import Program


@dataclass(frozen=True)
class Record:
    pk_seed: bytes
    sk_seed: bytes
    sign_random: bytes
    msg: bytes
    pk: bytes
    sk: bytes
    sig: bytes


def published(shared: Path, scheme: Scheme) -> list[Record]:
    tests = json.loads((shared / f"vectors/perk/{scheme.name}.json").read_text())["tests"]
    assert tests
    return [Record(*(bytes.fromhex(t[name]) for name in Record.__annotations__)) for t in tests]


@functools.cache
def modelled(scheme: Scheme, seed: int, message_size: int) -> Record:
    draw = random.Random(seed).randbytes
    pk_seed, sk_seed, coins, message = draw(16), draw(16), draw(48), draw(message_size)
    pk, sk = model.keygen(pk_seed, sk_seed)
    return Record(pk_seed, sk_seed, coins, message, pk, sk, scheme.sign(sk, message, coins))


def with_party_0_hidden(scheme: Scheme) -> Record:
    """For fast-3, the key's matrix also ends just where a block of its stream does."""
    record = modelled(scheme, 10 if scheme.ranked else 7, 33)
    assert 0 in scheme.hidden(record.sig[64:96])
    return record


def check(program: Program, records: list[Record]) -> None:
    """The program makes each record's keys and signature, and accepts the signature."""
    exchanges = []
    for r in records:
        exchanges += [
            (("keygen", r.pk_seed, r.sk_seed), (0, r.pk, r.sk)),
            (("sign", r.sk, r.msg, r.sign_random), (0, r.sig)),
            (("verify", r.sig, r.pk, r.msg), (0,)),
        ]
    replies = program.ask(request for request, _ in exchanges)
    pairs = enumerate(zip(exchanges, replies, strict=True))
    assert [(i // 3, asked[0]) for i, ((asked, right), reply) in pairs if reply != right] == []
