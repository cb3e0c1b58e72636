"""What the analysis makes of a save in the middle of an entry."""

import pytest

from partitioner import pipeline

SOURCE = """#include <split.h>
static unsigned char kept;
SPLIT_ENTRY unsigned char peek(void) { return kept; }
int judge(unsigned char value);
SPLIT_TIMING_OK("x") static int slow(unsigned char value) { return value ? 1 : 2; }
SPLIT_TIMING_OK("x") static void count(unsigned char *n) { ++*n; }
static int (*const table[])(unsigned char) = {slow};
SPLIT_ENTRY %s void use(SPLIT_SECRET SPLIT_CHOSEN("x") unsigned char value) { %s; }
"""
PERSISTENT = "storage rpmb; persistent kept;"


def findings(folder, body, words=PERSISTENT, mark=""):
    (folder / "s.c").write_text(SOURCE % (mark, body))
    judge = 'external judge { returns public; body ta "judge.c"; }'
    (folder / "judge.c").write_text("int judge(unsigned char value) { return value == 1; }")
    (folder / "s.split").write_text(f'service s; sources "s.c"; {judge} {words}')
    return pipeline.load(folder / "s.split").findings


@pytest.mark.parametrize("telling", ["judge(value)", "slow(value)"])
def test_what_is_saved_is_labelled(tmp_path, telling):
    body = f"kept = value; {telling}; kept = 0"
    assert not findings(tmp_path, body, "")
    assert [each.rule for each in findings(tmp_path, body)] == ["secret-leak"]


def test_so_it_is_at_a_declassification(tmp_path):
    body = 'int zero = 0; kept = value; SPLIT_DECLASSIFY(&zero, sizeof zero, "x"); kept = 0'
    assert not findings(tmp_path, body, "")
    assert [each.rule for each in findings(tmp_path, body)] == ["secret-leak"]


def test_a_silent_external_saves_nothing(tmp_path):
    words = f"{PERSISTENT} external judge {{ silent; }}"
    assert not findings(tmp_path, "kept = value; judge(value); kept = 0", words)


@pytest.mark.parametrize(
    ("mark", "body", "cause"),
    [
        ("", "count(&kept)", "`count` is `timing_ok` and writes `kept`"),
        ('SPLIT_TIMING_OK("x")', "kept++", "`use` is `timing_ok` and writes `kept`"),
        ("", "kept++; table[0](value)", "`slow` may be called through a pointer"),
    ],
)
def test_what_cannot_be_saved_first_is_refused(tmp_path, mark, body, cause):
    assert not findings(tmp_path, body, "", mark)
    [finding] = findings(tmp_path, body, mark=mark)
    assert (finding.rule, cause in finding.message) == ("unsupported", True)
