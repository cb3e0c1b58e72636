"""The host library against the TA, on the board. The cases are in clients/."""

import re
from pathlib import Path

import pytest

from partitioner.board import run_script
from partitioner.build import for_board

HERE = Path(__file__).parent


@pytest.mark.parametrize("service", ["forms", "relay"])
def test_cases(board, example, service):
    cases = re.findall(r"CASE\((\w+)\)", (HERE / "clients" / f"{service}.c").read_text())
    example(service).install(board)
    result = board.run([service, *cases], timeout=600)
    assert (result.status, result.stdout, result.stderr) == (0, b"", b"")


def test_the_cases_exercise_what_they_are_meant_to(example):
    forms, relay = example("forms").model, example("relay").model
    assert forms.kind("key").cache_size > 0
    assert [op.name for op in forms.entries if not op.commands] == ["strerror", "nonce"]
    assert [part.side for part in relay.operation("generate").parts] == ["ta", "host", "ta"]
    assert [part.side for part in relay.operation("derive").parts] == ["host", "ta"]


def test_host_only_entries_need_no_ta_and_no_tee(example):
    files = {"/bin/forms": example("forms").client()}
    result = run_script("forms host_only && rm /dev/tee0 && forms host_only", files=files)
    assert result.stdout.split() == [b"FORMS_ERROR_NO_TA", b"FORMS_ERROR_NO_TEE"]
    assert result.status == 0


def test_the_glue_adds_few_instructions(example, tmp_path):
    tiny = example("tiny")
    bare = for_board.build_ta(HERE / "bare", "0000ba5e-0000-0000-0000-000000000000", tmp_path)
    files = {"/bin/cost": tiny.client("cost")}
    output = run_script("cost", tas=[bare, tiny.built.ta], files=files, counting=True).check()
    print(output.decode())
    medians = {name: int(n) for name, n, _ in map(bytes.split, output.splitlines())}
    assert 0 < medians[b"agree"] - medians[b"bare"] < 5000
    assert 0 < medians[b"make_key"] - medians[b"bare"] < 5000
