"""Whole services, each with one fault or none. The first line gives the rule, or `clean`."""

from pathlib import Path

import pytest

from partitioner import pipeline
from partitioner.analyzer import divergence, engine

CASES = sorted((Path(__file__).parent / "programs/cases").glob("*.c"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_the_verdict_is_the_expected_one(path):
    expected = path.read_text().splitlines()[0].removeprefix("// expect: ")
    spec = path.with_suffix(".split")
    declared = pipeline.declare(spec if spec.exists() else path)
    findings = engine.analyse(declared.program, declared.interface).findings
    divergent = divergence.in_source(declared.program, declared.interface)
    findings += [each for each in divergent if each.rule]
    assert expected in ({each.rule for each in findings} or {"clean"}), findings
