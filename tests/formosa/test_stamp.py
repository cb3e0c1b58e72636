"""What a machine without Jasmin and EasyCrypt can check: the stamp and the gate."""

import shutil
import subprocess
import sys

import pytest

from scripts.formosa import faults
from scripts.formosa.tree import ROOT


@pytest.fixture
def tree(tmp_path):
    shutil.copytree(ROOT / "scripts/formosa", tmp_path / "scripts/formosa")
    return faults.copy(ROOT, tmp_path)


def check(tree):
    command = [sys.executable, "-S", "-m", "scripts.formosa"]
    return subprocess.run(
        command, cwd=tree, env={"PATH": "/nonexistent"}, capture_output=True, text=True, check=False
    )


def refusal(tree):
    done = check(tree)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def append(file, text):
    with file.open("a") as opened:
        opened.write(text)


def test_the_stamp_is_fresh_and_the_skip_is_said(tree):
    done = check(tree)
    assert done.returncode == 0, done.stderr
    assert "proofs SKIPPED" in done.stdout


@pytest.mark.parametrize(
    "name",
    [
        "src/jasmin/kernels.jinc",
        "src/jasmin/x86-64.jazz",
        "src/jasmin/cortex-m4.S",
        "src/jasmin/new.jinc",
        "proofs/easycrypt/split/Service.ec",
        "proofs/easycrypt/kernels/Fips203.ec",
    ],
)
def test_a_changed_or_new_file_makes_it_stale(tree, name):
    append(tree / name, "\n")
    assert f"stale for {name}" in refusal(tree)


def test_a_removed_proof_makes_it_stale(tree):
    (tree / "proofs/easycrypt/split/Split.ec").unlink()
    assert "stale for proofs/easycrypt/split/Split.ec" in refusal(tree)


@pytest.mark.parametrize("text", ["", "[]", '{"format": 2}', '{"format": 1}'])
def test_a_damaged_stamp_is_refused(tree, text):
    (tree / "proofs/easycrypt/stamp.json").write_text(text)
    assert "cannot read" in refusal(tree)


def test_other_files_and_line_ends_leave_it_fresh(tree):
    append(tree / "src/jasmin/backend.h", "\n")
    append(tree / "docs/formosa.md", "\n")
    proof = tree / "proofs/easycrypt/split/Split.ec"
    proof.write_bytes(proof.read_bytes().replace(b"\n", b"\r\n"))
    assert check(tree).returncode == 0


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("lemma l : false. proof. admit. qed.", "`admit` is not allowed"),
        ("lemma l : false. proof. admitted.", "`admitted` is not allowed"),
        ("pragma Proofs:weak.", "`pragma` is not allowed"),
        ("exit.", "`exit` is not allowed"),
        ("axiom\n  anything : false.", "does not list the axiom anything"),
        ("section. declare axiom quiet : false.", "does not list the axiom quiet"),
    ],
)
def test_the_gate(tree, text, says):
    append(tree / "proofs/easycrypt/split/Kem.ec", text)
    assert says in refusal(tree)


def test_a_proof_that_nothing_checks_is_refused(tree):
    (tree / "proofs/easycrypt/split/Extra.eca").write_text("")
    assert "nothing checks" in refusal(tree)


def test_an_axiom_dropped_from_the_manual_is_refused(tree):
    manual = tree / "docs/formosa.md"
    manual.write_text(manual.read_text().replace("| `dseed_ll` |", "| |"))
    assert "dseed_ll" in refusal(tree)


@pytest.mark.parametrize("fault", faults.FAULTS, ids=lambda fault: fault.name)
def test_each_planted_fault_of_the_full_run_fails_here_too(tree, fault):
    faults.plant(tree, fault)
    assert fault.file.name in refusal(tree)
