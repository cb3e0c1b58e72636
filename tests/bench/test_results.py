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
    figures["mlkem768"]["split"]["encaps"] = 61_000
    assert [target.met for target in results.targets(figures)] == [False, True, False, True]
    assert "2.082 (1, **missed**)" in tables.verdicts(figures)


@pytest.mark.parametrize(("count", "met"), [(70, True), (71, False)])
def test_sha3_is_judged_against_neon(count, met):
    rows = {"neon": 100, "sha3": count}
    figures = {"mlkem768": {k: dict.fromkeys(results.OPERATIONS, n) for k, n in rows.items()}}
    assert [target.met for target in results.targets(figures)] == [met]


def test_the_release_board_gives_means_under_its_own_key(figures, tmp_path):
    counts = results.Counts(figures, results.parse(OUTPUT, means=True)[0])
    counts.write(tmp_path / "bench.json")
    written = json.loads((tmp_path / "bench.json").read_text())
    assert written["release"]["mlkem768"]["split"]["encaps"] == 9
    assert written["mlkem768"]["split"]["encaps"] == 100000
    assert results.Counts.read(tmp_path / "bench.json") == counts


def test_the_docs_hold_the_baseline():
    baseline = results.Counts.read(ROOT / "bench/baseline.json")
    page = (ROOT / "docs/studies/performance.md").read_text()
    assert tables.counts(baseline.debug) in page
    assert tables.counts(baseline.release, with_peer=True) in page
    for table in (tables.verdicts, tables.latency):
        assert table(baseline.release) in page
    assert tables.headline(baseline.release) in (ROOT / "README.md").read_text()
