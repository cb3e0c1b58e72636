import pytest

from partitioner import engine, pipeline
from partitioner.errors import UsageError

SOURCE = """\
#include <split.h>
static unsigned grind(unsigned x) { for (int i = 0; i < 4000; i++) x = x * 3 + 1; return x; }
static unsigned toil(unsigned x) { for (unsigned i = 0; i < 400; i++) x += grind(i); return x; }
SPLIT_ENTRY void work(SPLIT_OUT unsigned *out, unsigned x) { *out = toil(x); }
"""


@pytest.fixture(scope="module")
def declared(tmp_path_factory):
    path = tmp_path_factory.mktemp("limits") / "slow.c"
    path.write_text(SOURCE)
    return pipeline.declare(path)


@pytest.mark.parametrize(("variable", "limit"), [("STEPS", "2000000"), ("MEBIBYTES", "1")])
def test_a_run_past_its_budget_is_refused(declared, monkeypatch, variable, limit):
    monkeypatch.setenv(f"PARTITIONER_{variable}", limit)
    analysis = engine.analyse(declared.program, declared.interface)
    [finding] = analysis.findings
    assert finding.rule == "unsupported"
    assert f"used up the budget of {limit}" in finding.message
    assert variable != "STEPS" or "`toil`" in finding.message
    assert not analysis.entries[0].reached


def test_a_budget_must_be_a_number(declared, monkeypatch):
    monkeypatch.setenv("PARTITIONER_STEPS", "lots")
    with pytest.raises(UsageError, match="PARTITIONER_STEPS must be a whole number"):
        engine.analyse(declared.program, declared.interface)
