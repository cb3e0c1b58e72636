"""Fuzzes the parsers of messages, plaintexts and credentials, and then the whole TA."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from partitioner.base.files import annotations_dir
from partitioner.simulator.build import COMPILER
from tests.edhoc.service import SPEC
from tests.support.services import ROOT, partitioner, plant

HERE = Path(__file__).parent
PLACES = 2 + 4 + 5 + 5 + 4


def fuzz(folder: Path, limit: str, *fault: str) -> subprocess.CompletedProcess:
    service = shutil.copytree(ROOT / SPEC.parent, folder / SPEC.parent)
    (folder / "src").symlink_to(ROOT / "src")
    harness = shutil.copytree(HERE, folder / "tests/edhoc", ignore=shutil.ignore_patterns("*.py*"))
    if fault:
        plant(service / fault[0], *fault[1:])
    units = [unit for unit in service.glob("*.c") if unit.name != "lattice.c"]
    flags = ["-O1", "-g", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
    # Nothing that the harness calls lists or removes a peer.
    flags += [f"-Wl,--defsym=split_{verb}_peer=0" for verb in ("list", "remove")]
    units += [harness / "fuzzer.c", harness / "null_crypto.c"]
    command = [COMPILER, *flags, f"-I{annotations_dir()}", *units, "-o", "fuzzer"]
    subprocess.run(command, cwd=folder, check=True)
    (folder / "corpus").mkdir()
    options = {"cwd": folder, "capture_output": True, "text": True, "errors": "replace"}
    seeding = os.environ | {"EDHOC_SEEDS": "corpus"}
    subprocess.run(["./fuzzer", "-runs=1"], env=seeding, check=False, **options)
    arguments = ["-seed=1", "-max_len=2049", "-timeout=20", limit, "corpus"]
    return subprocess.run(["./fuzzer", *arguments], check=False, **options)


@pytest.mark.stress
def test_the_parsers_survive(tmp_path, stress):
    done = fuzz(tmp_path, "-max_total_time=600" if stress else "-runs=30000")
    assert done.returncode == 0, done.stderr[-3000:]
    accepted = [int(count) for count in re.findall(r"accepted (\d+)", done.stdout)]
    assert len(accepted) == PLACES and all(accepted)
    print(done.stderr.splitlines()[-1], f"and {sum(accepted):,} were accepted")


@pytest.mark.parametrize(
    ("file", "pattern", "fault", "report"),
    [
        ("cbor.c", "in->at < in->end", "in->at <= in->end", "heap-buffer-overflow"),
        ("handshake.c", r"\*x->state = .*;", "x->state->stage = STAGE_FAILED;", "&wiped"),
    ],
)
def test_a_planted_fault_is_found(tmp_path, file, pattern, fault, report):
    done = fuzz(tmp_path, "-runs=30000", file, pattern, fault)
    assert done.returncode and report in done.stderr, done.stderr[-3000:]


@pytest.mark.stress
def test_the_ta_survives_any_calls(stress, tmp_path):
    if not stress:
        pytest.skip("only `make stress` fuzzes the whole EDHOC TA")
    done = partitioner(
        "fuzz", SPEC, "-o", tmp_path / "g", "--build-dir", tmp_path, "--seconds", "300"
    )
    assert done.returncode == 0, done.stderr[-3000:]
