"""The generated fuzzer finds planted faults, and nothing in the shipped service."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from partitioner.simulator import fuzz
from tests.support.services import ROOT, partitioner, plant

TALLY = Path("tests/board/tally")
RUNS = ["--runs", "20000", "--seed", "1"]


def successes(log):
    return {name: int(n) for name, n in re.findall(r"fuzzer: (\w+) succeeded (\d+) times", log)}


def test_a_sound_service_passes_and_every_command_is_reached(services, tmp_path):
    options = ["--runs", "2000", "--seed", "1", "--build-dir", tmp_path]
    done = partitioner("fuzz", services.generate(TALLY), *options)
    assert done.returncode == 0, done.stderr
    assert all(successes(done.stderr)[name] for name in ("start", "mark", "split_close"))


def test_an_overrun_in_the_source_is_found_and_replays(tmp_path):
    service = [
        ROOT / TALLY,
        "-DROOM=15",
        "-o",
        tmp_path / "generated",
        "--build-dir",
        tmp_path / "b",
    ]
    done = partitioner("fuzz", *service, *RUNS)
    assert (done.returncode, "tally.c:" in done.stderr) == (1, True), done.stderr
    [crash] = tmp_path.glob("b/fuzz/crash-*")
    assert partitioner("fuzz", *service, "--replay", crash).returncode == 1


@pytest.mark.parametrize(
    ("file", "pattern", "fault", "report"),
    [
        ("split_handles.c", r"\]\.owner != owner\)", "].owner == NULL)", "not this session's"),
        ("split_ta.c", r"==( BLOCK_mark\s*\? run_mark)", r">=\1", "wrong shape"),
        ("split_ta.c", r"shared \+ at_return", "shared + 8", "outside the outputs"),
    ],
)
def test_a_fault_in_the_glue_is_found(services, tmp_path, file, pattern, fault, report):
    copy = shutil.copytree(services.generate(TALLY), tmp_path / "copy")
    plant(copy / "ta" / file, pattern, fault)
    done = partitioner("fuzz", copy, "--build-dir", tmp_path / "build", *RUNS)
    assert (done.returncode, report in done.stderr) == (1, True), done.stderr[-3000:]


@pytest.mark.stress
def test_the_key_service_survives(services, stress, tmp_path):
    simulated = services.simulate("mlkem768", fuzzing=True)
    fuzzer = fuzz.build_fuzzer(simulated)
    corpus = fuzz.seed_corpus(simulated.service, tmp_path / "corpus")
    limit = ["-max_total_time=600"] if stress else ["-runs=300", "-seed=1"]
    done = subprocess.run(
        [fuzzer, *fuzz.OPTIONS, *limit, corpus], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-5000:]
    reached = successes(done.stderr)
    print(re.findall(r"Done \d+ runs.*", done.stderr), reached)
    assert all(reached[name] for name in ("keygen", "encaps", "decaps", "split_store_key"))
