import pytest

from partitioner import pipeline
from partitioner.analyzer import engine
from partitioner.base.errors import UsageError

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


SAMPLER = """\
#include <split.h>
SPLIT_RANDOM void entropy(unsigned char *out, unsigned long size);
static unsigned char draw(void) {
    unsigned char x, y, retry;
    do {
        entropy(&x, 1);
        entropy(&y, 1);
        x += y;
        for (int i = 0; i < 1000; i++) x = x * 3 + 1;
        retry = x >> 7;
        SPLIT_DECLASSIFY(&retry, 1, "a dropped sample");
    } while (retry);
    return x * 5;
}
SPLIT_ENTRY void sum(SPLIT_RELEASE("noise") unsigned char *out) {
    for (int i = 0; i < 2000; i++) *out += draw();
}
"""


def test_a_sampler_that_declassifies_its_retry_is_remembered(tmp_path, monkeypatch):
    (tmp_path / "sampler.c").write_text(SAMPLER)
    declared = pipeline.declare(tmp_path / "sampler.c")
    monkeypatch.setenv("PARTITIONER_STEPS", "2000000")
    analysis = engine.analyse(declared.program, declared.interface)
    assert analysis.findings == []
    assert [note.text for note in analysis.declassified] == ["a dropped sample"]
    assert engine.analyse(declared.program, declared.interface, memoise=False).findings
