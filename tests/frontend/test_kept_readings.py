"""What Clang read is kept, and serves only while every path that it looked up is the same."""

import pytest

from partitioner.analyzer import frontend, readings
from partitioner.model.program import Source

SOURCE = """#include "name.h"
#if __has_include("extra.h")
int extra(void) { return 1; }
#endif
int NAME(void) { return 0; }
"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Gives the functions that were found, and whether Clang ran."""
    runs, run = [], frontend._run
    monkeypatch.setenv("PARTITIONER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(readings, "SECONDS_WORTH_KEEPING", 0)
    monkeypatch.setattr(readings, "SECONDS_TO_SETTLE", -1)
    monkeypatch.setattr(frontend, "_run", lambda *asked: runs.append(asked) or run(*asked))
    (tmp_path / "a.c").write_text(SOURCE)
    (tmp_path / "late").mkdir()
    (tmp_path / "late/name.h").write_text("#define NAME first\n")

    def read(*flags):
        runs.clear()
        flags = (f"-I{tmp_path}/early", f"-I{tmp_path}/late", *flags)
        program = frontend.read([Source(str(tmp_path / "a.c"), flags)])
        return sorted(function.name for function in program.functions), bool(runs)

    assert [read(), read()] == [(["first"], True), (["first"], False)]
    return read


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("late/name.h", ["other"]),
        ("early/name.h", ["other"]),
        ("name.h", ["other"]),
        ("late/extra.h", ["extra", "first"]),
        ("a.c", []),
    ],
)
def test_a_file_that_changes_or_appears_is_read(read, tmp_path, file, expected):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("#define NAME other\n")
    assert [read(), read()] == [(expected, True), (expected, False)]


def test_other_flags_and_include_paths_are_other_questions(read, tmp_path, monkeypatch):
    assert read("-Dfirst=second") == (["second"], True)
    (tmp_path / "more").mkdir()
    (tmp_path / "more/extra.h").touch()
    assert read() == (["first"], False)
    monkeypatch.setenv("CPATH", str(tmp_path / "more"))
    assert read() == (["extra", "first"], True)


def test_a_file_that_may_have_changed_during_the_reading_is_not_kept(read, tmp_path, monkeypatch):
    monkeypatch.setattr(readings, "SECONDS_TO_SETTLE", 3600)
    (tmp_path / "late/name.h").write_text("#define NAME other\n")
    assert [read(), read()] == [(["other"], True)] * 2


def test_a_damaged_reading_is_not_used(read, tmp_path):
    [kept] = tmp_path.glob("cache/readings/*/reading.msgpack")
    kept.write_bytes(kept.read_bytes()[:-9])
    assert read() == (["first"], True)
