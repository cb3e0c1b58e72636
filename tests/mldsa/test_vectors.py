"""The unsplit source gives the known answers, on each back end and parameter set."""

import hashlib
import shutil
import struct

import pytest

from tests.mldsa import builds, vectors
from tests.support.services import ROOT, plant


@pytest.fixture(params=vectors.MODELS)
def level(request):
    return request.param


@pytest.fixture(params=builds.BACKENDS)
def program(request, run_folder, level):
    return builds.library(run_folder, request.param, level)


@pytest.mark.stress
def test_agrees_with_dilithium_py_and_cryptography(program, level, stress):
    cases = list(vectors.from_model(level, 60 if stress else 2))
    assert vectors.wrong_answers(program, cases) == []


def test_acvp(program, level, shared):
    cases = list(vectors.acvp(shared, level))
    assert len(cases) == 25 + 120 + 60
    assert vectors.wrong_answers(program, cases) == []


@pytest.mark.stress
def test_accumulated(program, level, shared, stress):
    iterations = 10000 if stress else 100
    known = vectors.read(shared / "vectors/cctv-mldsa/accumulated.json.gz")["keygen_sign"]
    digests = {(each["set"], each["iterations"]): each["digest"] for each in known}
    assert vectors.accumulate(program, iterations) == digests[f"ML-DSA-{level}", iterations]


@pytest.mark.stress
def test_rounding_of_every_value(run_folder, shared, stress):
    if not stress:
        pytest.skip("`make stress` runs it")
    q, step = 8380417, 256 * 1024
    programs = [builds.library(run_folder, "neon", level) for level in (44, 65)]
    digest = hashlib.shake_128()
    for first in range(0, q, step):
        columns = []
        for program in programs:
            (reply,) = program.ask([("round", first, step // 256)])
            rows = struct.iter_unpack("<1280i", b"".join(reply[1:]))
            columns.append([each for row in rows for each in zip(*_fifths(row), strict=True)])
        for r, small, large in zip(range(first, q), *columns, strict=False):
            centred = r if r <= q // 2 else r - q
            values = [centred, abs(centred), small[0], small[2] % q]
            for _, high, _, low, hinted in (small, large):
                values += [high, hinted, low, abs(low)]
            digest.update("".join(f"{each}\n" for each in values).encode())
    known = vectors.read(shared / "vectors/cctv-mldsa/accumulated.json.gz")
    assert digest.hexdigest(32) == known["field_operations"]


def _fifths(row):
    return [row[at : at + 256] for at in range(0, 1280, 256)]


def test_a_long_context_and_a_zeroed_state_are_refused(run_folder):
    program, pk = builds.library(run_folder, "portable", 44), bytes(1312)
    assert program.ask(("mu", pk, bytes(256), b"", step) for step in (0, 1)) == [(3,), (3,)]
    assert program.ask([("unstarted",)]) == [(4,)]


def test_a_missing_check_on_z_is_caught(tmp_path):
    for folder in ("src", "tests/mldsa", "tests/support"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    plant(tmp_path / "src/mldsa/sign.c", r"rejects\(&now->z\[j\], [^)]*\)", "0")
    program = builds.library(tmp_path, "portable", 44, tmp_path)
    assert vectors.wrong_answers(program, list(vectors.from_model(44, 6)))
