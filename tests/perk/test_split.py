"""What the partitioner makes of PERK, and what it refuses to."""

import json
import re

import pytest

from partitioner.spec import loader
from tests.perk import builds
from tests.support.services import partitioner


@pytest.fixture
def report(generated):
    return json.loads((generated / "report.json").read_text())


def test_the_ta_signs_and_the_host_verifies(report):
    parts = {entry["name"]: entry["parts"] for entry in report["entries"]}
    assert parts == {"keygen": ["ta"], "public_key": ["ta"], "sign": ["ta"], "verify": ["host"]}
    sides = {function["name"]: function["side"] for function in report["functions"]}
    assert sides["perk_expand_secret"] == sides["perk_pack_permutations"] == "ta"
    assert sides["perk_unpack_permutations"] == "host"
    assert report["backend"] == "neon"
    assert sides["keccak_round"] == sides["sort_columns"] == "both"
    assert report["findings"] == report["warnings"] == []


def test_a_32_bit_ta_gets_the_thumb_keccak(scheme):
    assert loader.load(builds.spec(scheme), ta_target="armv7").backend == "thumb"


def test_only_the_seed_of_a_key_is_secret(report):
    [key] = report["kinds"]
    assert key["labels"] == [[0, 16, "secret, trusted"], [16, 164, "public, trusted"]]


def test_all_that_is_waived_or_let_out(report):
    assert report["waived"] == []
    said = [(r["what"], r["why"]) for r in report["reasons"] if r["what"] != "chosen"]
    assert sorted((what, " ".join(why.split()[:3])) for what, why in said) == [
        ("declassify", "h1 is part"),
        ("declassify", "h2 is part"),
        ("declassify", "the matrix's seed"),
        ("declassify", "the public key:"),
        ("declassify", "the retry on"),
        ("declassify", "which words are"),
        ("release", "a signature is"),
    ]


@pytest.mark.parametrize(
    ("file", "old", "new", "rule"),
    [
        ("party.c", "perk_permute_both(", "share[*p & 1]++; perk_permute_both(", "secret-index"),
        ("sample.c", "\t\tequal |=", "if (list.at[i] < 256) break; else equal |=", "secret-branch"),
        ("sign.c", "s.round.salt, PERK_SALT_BYTES);", "key, PERK_SALT_BYTES);", "secret-leak"),
    ],
)
def test_a_planted_leak_stops_generation(tmp_path, file, old, new, rule):
    spec, line = builds.planted(tmp_path, file, old, new)
    done = partitioner("generate", spec, "-o", "out", cwd=tmp_path)
    assert done.returncode == 1
    assert set(re.findall(r"^error\[([\w-]+)\]", done.stderr, re.MULTILINE)) == {rule}
    assert f"{file}:{line}:" in done.stderr
    assert not (tmp_path / "out").exists()
