"""The unsplit source gives the known answers, on each back end and parameter set."""

import json
import shutil

import pytest

from tests.mlkem import builds, vectors
from tests.support import libraries
from tests.support.services import ROOT, plant


@pytest.fixture(params=vectors.MODELS)
def level(request):
    return request.param


@pytest.fixture(params=builds.BACKENDS)
def program(request, run_folder, level):
    return builds.library(run_folder, request.param, level)


@pytest.mark.stress
def test_agrees_with_kyber_py(program, level, stress):
    cases = list(vectors.from_model(level, 200 if stress else 4))
    assert vectors.wrong_answers(program, cases) == []


def test_acvp(program, level, shared):
    cases = list(vectors.acvp(shared, level))
    assert len(cases) == 75
    assert vectors.wrong_answers(program, cases) == []


def test_cctv(program, level, shared):
    cases = list(vectors.cctv(shared, level))
    assert len(cases) == 5 + {512: 775, 768: 780, 1024: 1040}[level]
    assert vectors.wrong_answers(program, cases) == []


@pytest.mark.stress
def test_accumulated(program, level, shared, stress):
    iterations = 10000 if stress else 100
    known = json.loads((shared / "vectors/accumulated-mlkem/accumulated.json").read_text())
    assert vectors.accumulate(program, level, iterations) == {
        entry["absorbs_dk"]: entry["digest"]
        for entry in known["final_fips203"]
        if (entry["parameter_set"], entry["iterations"]) == (f"ML-KEM-{level}", iterations)
    }


def test_a_comparison_that_stops_short_is_caught(tmp_path):
    for folder in ("src", "tests/mlkem", "tests/support"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    file = tmp_path / "src/mlkem/bytes.c"
    file.write_text(file.read_text().replace("i < size; i++)", "i < size - 1; i++)", 1))
    program = builds.library(tmp_path, "portable", 512, file.parent)
    assert vectors.wrong_answers(program, list(vectors.from_model(512, 1)))


@pytest.mark.parametrize(
    ("before", "fault"), [(r"n \+ way", "n"), (r" \|\| counts\[ways - 1\] < MLKEM_N", "")]
)
def test_a_fault_in_the_second_stream_is_caught(tmp_path, before, fault):
    for folder in ("src", "tests/mlkem", "tests/support"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    plant(tmp_path / "src/mlkem/pke.c", before, fault)
    program = builds.library(tmp_path, "sha3", 1024, tmp_path / "src/mlkem")
    assert vectors.wrong_answers(program, list(vectors.from_model(1024, 60)))


def test_the_permutation_that_borrows_x18(tmp_path):
    files = [*sorted(builds.SOURCE.glob("*.c")), ROOT / "tests/mlkem/library.c"]
    program = libraries.one_unit(
        tmp_path / "x", "neon", files, "-DKECCAK_USE_X18", "-DMLKEM_SET=512"
    )
    assert vectors.wrong_answers(program, list(vectors.from_model(512, 1))) == []
