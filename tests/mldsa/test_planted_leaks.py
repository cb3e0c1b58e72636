"""A leak planted in the source stops the service from being generated."""

import re
import shutil

import pytest

from tests.support.services import ROOT, partitioner, plant

FAULTS = {
    "a branch on y": (
        "sign.c", r"(y\[j\] = now->z\[j\];)", r"\1 if (y[j].c[0] < 0) w1[0] = 0;", "secret-branch",
    ),
    "a division in Decompose": (
        "rounding.c", r"scaled \* RECIPROCAL >> 25", "scaled / DIVISOR", "secret-division",
    ),
    "a rejected z that is released": (
        "sign.c",
        r"if \(!respond\(&now, s\)\)\s*return false;",
        "if (!respond(&now, s)) { mldsa_encode_z(signature, &now.z[0]); return true; }",
        "secret-leak",
    ),
}  # fmt: skip


@pytest.mark.parametrize("fault", FAULTS)
def test_generation_stops(tmp_path, fault):
    file, pattern, planted, rule = FAULTS[fault]
    for folder in ("src", "spec"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    plant(tmp_path / "src/mldsa" / file, pattern, planted)
    (tmp_path / "s.split").write_text('service s extends "spec/mldsa44.split"; offer sign, keygen;')
    done = partitioner("generate", "s.split", "--backend", "portable", "-o", "out", cwd=tmp_path)
    assert done.returncode == 1
    assert set(re.findall(r"^error\[([\w-]+)\]", done.stderr, re.MULTILINE)) == {rule}
    assert not (tmp_path / "out").exists()
