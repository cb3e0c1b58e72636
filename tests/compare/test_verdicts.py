"""What the checks say of entries that they cannot run, or cannot make succeed."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from partitioner import compare, pipeline
from partitioner.compare import verdict
from partitioner.ct import gate
from tests.support.built import compiled
from tests.support.services import ROOT

PROGRAMS = Path(__file__).with_name("programs")
GUARDED = """
static volatile uint8_t table[256];

static uint8_t differ(const key *k, const uint8_t guess[16], unsigned domain)
{
    uint8_t right[16], bits = 0;
    derive(right, k, domain);
    for (size_t i = 0; i < 16; i++)
        bits |= right[i] ^ guess[i];
    return (bits + 255) >> 8;
}

SPLIT_ENTRY int two_checks(TAG uint8_t out[1], KEY k, ANY const uint8_t guess[16])
{
    uint8_t wrong = differ(k, guess, 1), right;
    SPLIT_DECLASSIFY(&wrong, 1, "a verdict");
    if (wrong)
        return 1;
    right = differ(k, guess, 2) ^ 1;
    SPLIT_DECLASSIFY(&right, 1, "a verdict");
    if (!right)
        return 2;
    out[0] = table[k->secret[0]];
    return 0;
}

SPLIT_ENTRY TAG int verify(KEY k, ANY const uint8_t guess[16]) { return differ(k, guess, 3); }

SPLIT_ENTRY TAG int hidden(KEY k, ANY const uint8_t guess[16], ANY uint32_t word)
{
    if (word * 2654435761u != 12345)
        return 1;
    return k->secret[0] * k->secret[1] + guess[0];
}

SPLIT_ENTRY SPLIT_TA int magic(ANY uint32_t word, ANY const uint8_t head[2])
{
    return word != 0x0badcafe && head[0] != 0x30;
}

SPLIT_ENTRY SPLIT_TA int short_only(SPLIT_OUT SPLIT_LEN(size, 16) uint8_t *out, size_t size)
{
    return size != 8;
}

static int refuse(void) { return 3; }

SPLIT_ENTRY SPLIT_TA int hopeless(void)
{
    int status = refuse();
    return status;
}
"""


def load(folder, text):
    (folder / "service.c").write_text(f'#include "{PROGRAMS / "common.h"}"\n{text}')
    return pipeline.load(folder / "service.c")


def names(texts):
    return sorted(text.split("`")[1] for text in texts)


def test_verdicts_are_forced_and_what_stays_unreached_is_not_clean(tmp_path):
    service = load(tmp_path, GUARDED)
    built = compiled(service, tmp_path)
    trace = gate.check_built(service, built.generated, built.elf)
    found = {(each.entry, each.rule) for each in trace.findings}
    assert found == {("two_checks", "secret-index"), ("hopeless", "unsupported")}
    assert names(trace.gaps) == ["hidden"]
    assert names(trace.notes) == ["two_checks", "verify"]

    comparison = compare.check(service, built)
    assert (comparison.verdict, comparison.rejects) == ("incomplete", False)
    assert names(comparison.gaps) == ["hidden", "hopeless", "two_checks", "verify"]


def test_giving_up_rejects_and_is_not_remembered(tmp_path, monkeypatch):
    text = "SPLIT_ENTRY void slow(TAG uint8_t out[16], KEY k) { derive(out, k, 1); }"
    service = load(tmp_path, text)
    built = compiled(service, tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr("partitioner.compare.lockstep._MOST_IN_A_CALL", 100)
        failed = compare.check(service, built)
    assert failed.rejects
    assert "ran past 100 instructions" in failed.failures[0]

    first = compare.check(service, built)
    monkeypatch.setattr(verdict, "_check", lambda *_: pytest.fail("it was checked again"))
    assert (first.verdict, compare.check(service, built)) == ("clean", first)


def test_safe_code_that_resembles_a_difference_is_accepted(tmp_path):
    service = load(
        tmp_path,
        """
        SPLIT_ENTRY void stretch(TAG uint8_t out[16], KEY k, ANY uint8_t rounds)
        {
            derive(out, k, 0);
            for (uint32_t i = 0; i < (rounds == 255 ? 50000 : rounds); i++)
                stir(out, 16);
        }
        SPLIT_ENTRY SPLIT_TA void partly(SPLIT_OUT uint8_t out[4], ANY bool first)
        {
            uint8_t bytes[4];
            bytes[first] = 1;
            memcpy(out, bytes, 4);
        }
        SPLIT_ENTRY uint8_t constant(KEY k, ANY uint8_t in)
        {
            const uint8_t tag = k->secret[0] * k->secret[1] + in;
            SPLIT_DECLASSIFY(&tag, 1, "a tag");
            return tag;
        }
        typedef struct { float x, y; } point;
        SPLIT_ENTRY float across(point p, ANY double z) { return p.x < p.y ? 1 : z < 0; }
        """,
    )
    for evidence in pipeline.check_before_signing(service, compiled(service, tmp_path)):
        assert (evidence.findings, evidence.failures, evidence.gaps) == ([], [], [])


@pytest.mark.parametrize("name", ["vault.split", "relay.split"])
def test_storage_callers_and_entries_of_several_calls_are_compared(name, tmp_path):
    service = pipeline.load(ROOT / "tests/glue/services" / name)
    assert compare.check(service, compiled(service, tmp_path)).verdict == "clean"


REFUSING = """
SPLIT_ENTRY void take(TAG uint8_t out[16], KEY k, ANY uint8_t n) { derive(out, k, n); }
SPLIT_ENTRY void fork_key(SPLIT_NEW key *to, KEY k, ANY uint8_t m) { derive(to->secret, k, m); }
"""


@pytest.mark.parametrize(
    ("entry", "word", "error"),
    [
        ("take", "n", "SPLIT_ERROR_QUOTA"),
        ("fork_key", "m", "SPLIT_ERROR_QUOTA"),
        ("take", "n", "TEE_ERROR_ACCESS_DENIED"),
        ("take", "n", "TEE_ERROR_GENERIC"),
    ],
)
def test_an_error_that_nothing_explains_is_a_difference(entry, word, error, tmp_path):
    service = load(tmp_path, REFUSING)
    call = f"split_call_{entry}("
    fault = ("split_ta.c", call, f"if (value_{word} == 2) return {error}; else {call}")
    [finding] = compare.check(service, compiled(service, tmp_path, fault)).findings
    assert finding.entry == entry
    assert "the source succeeds, and the built service gives ERROR_" in finding.message


CELLS = """\ufeff#pragma once\r
static int cell(uint8_t *out, const key *k, uint8_t rows, uint8_t cols, uint8_t r, uint8_t c)\r
{\r
    if (rows * cols > 16 || r >= rows || c >= cols)\r
        return __LINE__;\r
    *out = k->secret[r * cols + c] + k->secret[0] * k->secret[1] + __FILE__[0];\r
    return 0;\r
}\r
"""
ONE_GUARD = """#include "cells.h" /* a guard
    in a header */
#include "cells.h"
SPLIT_ENTRY int at(TAG uint8_t out[1], KEY k, ANY uint8_t r, ANY uint8_t c, ANY uint8_t cols)
{
    return cell(out, k, r + 1, cols, r, c) * __LINE__;
}
"""


def test_a_guard_that_fails_only_in_the_halves_is_a_difference(tmp_path):
    (tmp_path / "cells.h").write_text(CELLS)
    service = load(tmp_path, ONE_GUARD)
    assert compare.check(service, compiled(service, tmp_path / "right")).verdict == "clean"
    tight = compiled(service, tmp_path / "tight", ("cells.h", ", 15)", ", 0)"))
    [finding] = compare.check(service, tight).findings
    assert "the source succeeds, and the built service is ended by a guard" in finding.message

    # With the same guard in the source, both sides end there.
    [guard] = service.analysis.guards
    guard.wrappers = [replace(each, after=", 0)") for each in guard.wrappers]
    both = compare.check(service, tight)
    assert not both.rejects
    assert "in the source and in the built service" in both.gaps[-1]
