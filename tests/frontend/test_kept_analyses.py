"""A clean analysis is kept, and serves only for the same question."""

import pytest

from partitioner import pipeline
from partitioner.analyzer import engine

SOURCE = """#include <split.h>
static const char table[8] = "abcdefg";
SPLIT_ENTRY char letter(unsigned char n) { return table[n % LETTERS]; }
"""


@pytest.fixture
def analyse(tmp_path, monkeypatch):
    """Gives the rules that were broken, and whether the engine ran."""
    runs, run = [], engine._run
    monkeypatch.setenv("PARTITIONER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(engine, "SECONDS_WORTH_KEEPING", 0)
    monkeypatch.setattr(engine, "_run", lambda *asked: runs.append(asked) or run(*asked))
    (tmp_path / "a.c").write_text(SOURCE)

    def analyse(letters):
        runs.clear()
        service = pipeline.load(tmp_path / "a.c", defines=[f"LETTERS={letters}"])
        return [finding.rule for finding in service.findings], bool(runs)

    return analyse


def test_only_the_same_clean_program_with_the_same_limits_is_spared(analyse, monkeypatch):
    assert [analyse(8), analyse(8)] == [([], True), ([], False)]
    assert [analyse(9), analyse(9)] == [(["out-of-bounds"], True)] * 2
    monkeypatch.setenv("PARTITIONER_SECONDS", "100")
    assert analyse(8) == ([], True)


def test_a_damaged_answer_is_not_used(analyse, tmp_path):
    analyse(8)
    [kept] = tmp_path.glob("cache/analyses/*/answer.json")
    kept.write_bytes(kept.read_bytes()[:-9])
    assert analyse(8) == ([], True)


def test_a_cache_that_cannot_be_written_is_no_error(analyse, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/analyses").touch()
    assert [analyse(8), analyse(8)] == [([], True)] * 2
