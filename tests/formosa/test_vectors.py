"""All of ML-KEM on the Jasmin back end, for both targets, against outside answers."""

import gzip
import json
import random
from pathlib import Path

import pytest
from kyber_py import ml_kem

from partitioner.ct.compilers import Cell, build
from partitioner.ct.functions import Bench

ROOT = Path(__file__).resolve().parents[2]
MLKEM = ROOT / "src/mlkem"


class Kem:
    def __init__(self, target, level, folder):
        sources = [Path(__file__).with_name("kem.c"), ROOT / f"src/jasmin/{target}.S"]
        sources += sorted(MLKEM.glob("*.c"))
        flags = [f"-DMLKEM_SET={level}", "-DMLKEM_JASMIN", f"-I{MLKEM}", f"-I{ROOT}/annotations"]
        self._call = Bench(build(Cell(target, "gcc", "O1"), sources, folder, flags)).call
        self.level = level

    def keygen(self, seed):
        k = self.level // 256
        return tuple(self._call("keygen", bytes(384 * k + 32), bytes(768 * k + 96), seed)[1][:2])

    def encaps(self, ek, m):
        size = {512: 768, 768: 1088, 1024: 1568}[self.level]
        return tuple(self._call("encaps", bytes(32), bytes(size), ek, m)[1][:2])

    def decaps(self, dk, c):
        return self._call("decaps", bytes(32), dk, c)[1][0]


@pytest.fixture(
    scope="module",
    params=[(target, level) for target in ("x86-64", "cortex-m4") for level in (512, 768, 1024)],
    ids=lambda pair: f"{pair[0]}-{pair[1]}",
)
def kem(request, tmp_path_factory):
    return Kem(*request.param, tmp_path_factory.mktemp("kem"))


def test_agrees_with_another_implementation(kem):
    other = getattr(ml_kem, f"ML_KEM_{kem.level}")
    generator = random.Random(kem.level)
    seed, m = generator.randbytes(64), generator.randbytes(32)
    ek, dk = kem.keygen(seed)
    assert (ek, dk) == other.key_derive(seed)
    secret, c = kem.encaps(ek, m)
    assert kem.decaps(dk, c) == other.decaps(dk, c) == secret
    forged = c[:-1] + bytes([c[-1] ^ 1])
    assert kem.decaps(dk, forged) == other.decaps(dk, forged) != secret


def acvp(shared, name, level, function=None):
    file = shared / f"vectors/acvp-mlkem/ML-KEM-{name}-FIPS203.internalProjection.json.gz"
    cases = [
        {**group, **case}
        for group in json.loads(gzip.decompress(file.read_bytes()))["testGroups"]
        if group["parameterSet"] == f"ML-KEM-{level}" and group.get("function") == function
        for case in group["tests"]
    ]
    assert cases
    fields = ("d", "z", "ek", "dk", "m", "k", "c")
    return [{key: bytes.fromhex(case[key]) for key in fields if key in case} for case in cases]


@pytest.mark.stress
def test_acvp_vectors(kem, shared, stress):
    some = slice(None if stress else 10)
    for case in acvp(shared, "keyGen", kem.level)[some]:
        assert kem.keygen(case["d"] + case["z"]) == (case["ek"], case["dk"])
    for case in acvp(shared, "encapDecap", kem.level, "encapsulation")[some]:
        assert kem.encaps(case["ek"], case["m"]) == (case["k"], case["c"])
    for case in acvp(shared, "encapDecap", kem.level, "decapsulation")[some]:
        assert kem.decaps(case["dk"], case["c"]) == case["k"]
