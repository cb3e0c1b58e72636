"""Known answers for ML-KEM, as pairs of a request and the reply that it must get."""

import gzip
import hashlib
import json
import random
from collections.abc import Iterator
from pathlib import Path

from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768, ML_KEM_1024

from tests.support.requests import Program, Reply, Request

MODELS = {512: ML_KEM_512, 768: ML_KEM_768, 1024: ML_KEM_1024}
CIPHERTEXT_BYTES = {512: 768, 768: 1088, 1024: 1568}
PUBLIC_KEY_BYTES = {512: 800, 768: 1184, 1024: 1568}
INVALID_KEY = (1,)

Case = tuple[Request, Reply]


def wrong_answers(program: Program, cases: list[Case]) -> list[int]:
    replies = program.ask(request for request, _ in cases)
    return [i for i, (_, expected) in enumerate(cases) if replies[i] != expected]


def from_model(level: int, keys: int) -> Iterator[Case]:
    """What kyber-py says of seeded inputs, good and bad."""
    model, draw = MODELS[level], random.Random(level)
    for _ in range(keys):
        seed, m = draw.randbytes(64), draw.randbytes(32)
        ek, dk = model.key_derive(seed)
        secret, c = model._encaps_internal(ek, m)
        yield ("keygen", seed), (0, ek, dk)
        yield ("encaps", ek, m), (0, secret, c)
        yield ("decaps", dk, c), (0, secret)
        for at in (0, draw.randrange(len(c)), len(c) - 1):
            forged = flipped(c, at)
            yield ("decaps", dk, forged), (0, hashlib.shake_256(seed[32:] + forged).digest(32))
        noise = draw.randbytes(len(c))
        yield ("decaps", dk, noise), (0, model.decaps(dk, noise))
        yield ("decaps", flipped(dk, len(dk) - 33), c), INVALID_KEY
        for at in (0, draw.randrange(level), level - 1):
            yield ("encaps", with_coefficient(ek, at, 3329), m), INVALID_KEY
        largest = with_coefficient(ek, level - 1, 3328)
        yield ("encaps", largest, m), (0, *model._encaps_internal(largest, m))


def flipped(data: bytes, at: int) -> bytes:
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def with_coefficient(ek: bytes, index: int, value: int) -> bytes:
    number = int.from_bytes(ek, "little") & ~(0xFFF << 12 * index) | value << 12 * index
    return number.to_bytes(len(ek), "little")


def acvp(shared: Path, level: int) -> Iterator[Case]:
    """All but the keys of a wrong length, which C's array types cannot express."""
    model, m, c = MODELS[level], bytes(32), bytes(CIPHERTEXT_BYTES[level])
    for function, test in _acvp_tests(shared, level):
        v = {
            name: bytes.fromhex(test[name])
            for name in ["d", "z", "ek", "dk", "m", "c", "k"]
            if name in test
        }
        match function:
            case "keyGen":
                yield ("keygen", v["d"] + v["z"]), (0, v["ek"], v["dk"])
            case "encapsulation":
                yield ("encaps", v["ek"], v["m"]), (0, v["k"], v["c"])
            case "decapsulation":
                yield ("decaps", v["dk"], v["c"]), (0, v["k"])
            case "decapsulationKeyCheck":
                answer = (0, model.decaps(v["dk"], c)) if test["testPassed"] else INVALID_KEY
                yield ("decaps", v["dk"], c), answer
            case "encapsulationKeyCheck" if test["testPassed"]:
                yield ("encaps", v["ek"], m), (0, *model._encaps_internal(v["ek"], m))
            case _:
                assert len(v["ek"]) != PUBLIC_KEY_BYTES[level]


def _acvp_tests(shared: Path, level: int) -> Iterator[tuple[str, dict]]:
    for file in sorted(shared.glob("vectors/acvp-mlkem/*.json.gz")):
        for group in json.loads(gzip.decompress(file.read_bytes()))["testGroups"]:
            if group["parameterSet"] == f"ML-KEM-{level}":
                yield from ((group.get("function", "keyGen"), test) for test in group["tests"])


def cctv(shared: Path, level: int) -> Iterator[Case]:
    """These were made for the draft, whose key generation differs, so it is left out."""
    folder, name = shared / "vectors/cctv-mlkem", f"ML-KEM-{level}.txt"
    for kind in ("intermediate", "unluckysample"):
        v = _named_values(folder / kind / name, "ek dk m c K")
        yield ("encaps", v["ek"], v["m"]), (0, v["K"], v["c"])
        yield ("decaps", v["dk"], v["c"]), (0, v["K"])
    v = _named_values(folder / "strcmp" / name, "dk c K")
    yield ("decaps", v["dk"], v["c"]), (0, v["K"])
    for line in gzip.decompress((folder / f"modulus/{name}.gz").read_bytes()).split():
        yield ("encaps", bytes.fromhex(line.decode()), bytes(32)), INVALID_KEY


def _named_values(file: Path, names: str) -> dict[str, bytes]:
    lines = [line.split(" = ") for line in file.read_text(encoding="utf-8").splitlines()]
    return {parts[0]: bytes.fromhex(parts[-1]) for parts in lines if parts[0] in names.split()}


def accumulate(program: Program, level: int, iterations: int) -> dict[bool, str]:
    """The accumulated hashes, without and with the decapsulation keys."""
    step = 96 + CIPHERTEXT_BYTES[level]
    stream = hashlib.shake_128().digest(step * iterations)
    draws = [stream[at : at + step] for at in range(0, len(stream), step)]
    keys = program.ask(("keygen", draw[:64]) for draw in draws)
    pairs = list(zip(keys, draws, strict=True))
    sent = program.ask(("encaps", ek, draw[64:96]) for (_, ek, _), draw in pairs)
    rejected = program.ask(("decaps", dk, draw[96:]) for (_, _, dk), draw in pairs)
    received = program.ask(("decaps", k[2], s[2]) for k, s in zip(keys, sent, strict=True))
    assert [reply[1] for reply in received] == [reply[1] for reply in sent]
    digests = {False: hashlib.shake_128(), True: hashlib.shake_128()}
    for (_, ek, dk), (_, secret, c), (_, rejection) in zip(keys, sent, rejected, strict=True):
        digests[False].update(ek + c + secret + rejection)
        digests[True].update(ek + dk + c + secret + rejection)
    return {with_dk: digest.hexdigest(32) for with_dk, digest in digests.items()}
