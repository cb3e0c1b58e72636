"""A library in the idioms of docs/studies/libraries.md, split by a spec alone."""

import shutil
from pathlib import Path

import pytest

from partitioner import pipeline
from tests.placement.expectations import observed
from tests.support import differential
from tests.support.differential import adapters
from tests.support.services import plant

LIBRARY = Path(__file__).with_name("library")


@pytest.fixture(scope="module")
def toy():
    return pipeline.load(LIBRARY / "toy.split")


def placed(service, entry):
    return observed(next(plan for plan in service.halves.plan.entries if plan.name == entry))


def test_it_is_accepted_and_verifies_in_the_host(toy):
    assert toy.findings == []
    assert placed(toy, "verify")["parts"] == ["host"]


def test_work_on_the_key_before_a_retry_loop_is_hoisted(toy):
    assert "expand" in placed(toy, "sign")["hoisted"]


def test_the_array_behind_a_macros_pointer_is_zeroed(toy):
    assert "memset(&room_row, 0" in toy.halves.ta.files["toy.c"]


def test_wipes_stay_with_their_secrets(toy):
    sides = {function.name: function.side for function in toy.halves.functions}
    assert (sides["wipe"], sides["clear"]) == ("ta", "ta")


def test_its_results_are_the_librarys_own(toy, tmp_path):
    successes = differential.compare(toy.interface, adapters.build_both(toy, tmp_path), calls=300)
    assert [entry.name for entry in toy.interface.entries if successes[entry.name] < 2] == []


@pytest.mark.parametrize(
    ("file", "right", "wrong", "rule", "function"),
    [
        ("toy.c", r"\(value \* 261\) >> 16", "value / 251", "secret-division", "compress"),
        ("toy.split", r"SEED_BYTES \.\. KEY", "SEED_BYTES + 1 .. KEY", "secret-branch", "expand"),
        ("toy.split", r".*the verdict.*", "", "secret-branch", "unseal"),
        ("toy.split", r"is_too_large, ", "", "secret-branch", "is_too_large"),
    ],
)
def test_a_planted_fault_is_found(tmp_path, file, right, wrong, rule, function):
    copy = shutil.copytree(LIBRARY, tmp_path / "library")
    plant(copy / file, right, wrong)
    findings = pipeline.load(copy / "toy.split").findings
    assert (rule, function) in {(each.rule, each.function) for each in findings}


def test_how_and_where_the_files_were_saved_changes_nothing(toy, tmp_path):
    copy = tmp_path / "ma bibliothèque"
    copy.mkdir()
    for file in LIBRARY.glob("toy.*"):
        text = file.read_text()
        if file.suffix == ".split":
            text = text.replace("    ", "\t").replace(";\n", "; // clé\n")
        (copy / file.name).write_text(text, encoding="utf-8-sig", newline="\r\n")

    def halves(service):
        files = pipeline.emit(service)
        return {name: text for name, text in files.items() if name.startswith(("ta/", "host/"))}

    assert halves(pipeline.load(copy / "toy.split")) == halves(toy)
