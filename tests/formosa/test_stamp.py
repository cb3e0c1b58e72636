"""What a machine without Jasmin and EasyCrypt can check: the stamp and the gate."""

import shutil
import subprocess
import sys

import pytest

from scripts.formosa import faults
from scripts.formosa.tree import MANUAL, ROOT, STATEMENTS_PAGE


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
        "proofs/easycrypt/split/Lock.ec",
        "proofs/easycrypt/kernels/Words.ec",
    ],
)
def test_a_changed_or_new_file_makes_it_stale(tree, name):
    append(tree / name, "\n")
    assert f"stale for {name}" in refusal(tree)


@pytest.mark.parametrize("name", ["split/Lock.ec", "kernels/Statements.ec"])
def test_a_removed_file_is_refused(tree, name):
    (tree / "proofs/easycrypt" / name).unlink()
    assert f"{name} is missing" in refusal(tree)


@pytest.mark.parametrize("text", ["", "[]", '{"format": 3}', '{"format": 2}'])
def test_a_damaged_stamp_is_refused(tree, text):
    (tree / "proofs/easycrypt/stamp.json").write_text(text)
    assert "cannot read" in refusal(tree)


def test_other_files_and_line_ends_leave_it_fresh(tree):
    append(tree / "src/jasmin/backend.h", "\n")
    append(tree / MANUAL, "\n")
    for file in [*tree.glob("proofs/easycrypt/split/*.ec"), tree / MANUAL, tree / STATEMENTS_PAGE]:
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert check(tree).returncode == 0


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("lemma l : false. proof. admit. qed.", "`admit` is not allowed"),
        ("lemma l : false. proof. admitted.", "`admitted` is not allowed"),
        ("pragma Proofs:weak.", "`pragma` is not allowed"),
        ("exit.", "`exit` is not allowed"),
        ("axiom\n  anything : false.", "the axiom anything is not allowed"),
        ("axiom dseed_ll : false.", "the axiom dseed_ll is not allowed"),
    ],
)
def test_the_gate(tree, text, says):
    append(tree / "proofs/easycrypt/split/Kem.ec", text)
    assert says in refusal(tree)


@pytest.mark.parametrize("name", ["split/Extra.eca", "kernels/Kernels.ec"])
def test_a_proof_that_nothing_checks_is_refused(tree, name):
    (tree / "proofs/easycrypt" / name).write_text("")
    assert "nothing checks" in refusal(tree)


@pytest.mark.parametrize(
    "name",
    [
        "split/Kem.ec",
        "split/Service.ec",
        "split/Idealised.ec",
        "split/Games.ec",
        "kernels/Fips203.ec",
    ],
)
def test_a_changed_definition_breaks_its_pin(tree, name):
    append(tree / "proofs/easycrypt" / name, "\n")
    assert f"{name} is not what" in refusal(tree)


@pytest.mark.parametrize(
    ("page", "right", "wrong", "says"),
    [
        (STATEMENTS_PAGE, "is_lossless dseed => ", "", "not show proofs/easycrypt/split/"),
        (STATEMENTS_PAGE, "d <= 11", "d <= 12", "not show proofs/easycrypt/kernels/"),
        (STATEMENTS_PAGE, "\n## ", "\n```easycrypt\nlemma more.\n```\n## ", "nothing checks"),
        (MANUAL, "| `hoisting` |", "| `hoisting`, `refinement` |", "disagree on refinement"),
        (MANUAL, "| `move_if_correct` |", "| |", "disagree on move_if_correct"),
    ],
)
def test_the_manual_must_claim_what_is_stated(tree, page, right, wrong, says):
    (tree / page).write_text((tree / page).read_text().replace(right, wrong, 1))
    assert says in refusal(tree)


@pytest.mark.parametrize("fault", faults.FAULTS, ids=lambda fault: fault.name)
def test_each_planted_fault_of_the_full_run_fails_here_too(tree, fault):
    faults.plant(tree, fault)
    assert fault.edits[0].file.name in refusal(tree)
