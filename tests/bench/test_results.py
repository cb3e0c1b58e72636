"""The benchmark's gate and targets judge figures correctly, and the docs hold the baseline's."""

import copy
import json

import pytest

from bench import results, tables
from tests.support.services import ROOT

OUTPUT = """\
# mlkem768-split
 keygen 200000 9 1
_cold encaps 210000 9 1
_cold decaps 220000 9 1
 encaps 100000 9 1
 decaps 190000 9 1
# mlkem768-full_tee
 keygen 200000 9 1
_cold encaps 1 9 1
 encaps 250000 9 1
 decaps 250000 9 2
"""


@pytest.fixture
def figures():
    return results.parse(OUTPUT)[0]


def test_output_becomes_figures():
    figures, calls = results.parse(OUTPUT)
    assert figures == {
        "mlkem768": {
            "split": {"keygen": 200000, "encaps": 100000, "decaps": 190000},
            "split_cold": {"keygen": 200000, "encaps": 210000, "decaps": 220000},
            "full_tee": {"keygen": 200000, "encaps": 250000, "decaps": 250000},
        }
    }
    assert calls["mlkem768"]["full_tee"] == {"keygen": 1, "encaps": 1, "decaps": 2}


@pytest.mark.parametrize(("count", "failures"), [(50000, 0), (103000, 0), (103001, 1)])
def test_the_gate_is_at_three_percent(figures, count, failures):
    now = copy.deepcopy(figures)
    now["mlkem768"]["split"]["encaps"] = count
    assert len(list(results.regressions(now, figures))) == failures


def test_a_count_with_no_baseline_fails(figures):
    assert len(list(results.regressions(figures, {}))) == 9


def test_a_missed_target_is_shown(figures):
    assert [target.met for target in results.targets(figures)] == [True, False, True]
    assert "0.962 (0.95, **missed**)" in tables.verdicts(figures)


def test_the_docs_hold_the_baseline():
    baseline = json.loads((ROOT / "bench/baseline.json").read_text())
    page = (ROOT / "docs/studies/performance.md").read_text()
    for table in (tables.counts, tables.latency):
        assert table(baseline) in page
    assert tables.headline(baseline) in (ROOT / "README.md").read_text()
