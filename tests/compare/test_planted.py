"""The checks of the binary accept right translations, and catch each wrong one."""

import functools
from pathlib import Path

import pytest

from partitioner import compare, pipeline
from partitioner.ct import gate
from tests.support.built import compiled

PROGRAMS = Path(__file__).with_name("programs")
TA, HOST = "ta/src/meanings.c", "host/src/meanings.c"


@functools.cache
def load(name, *defines):
    service = pipeline.load(PROGRAMS / name, defines=defines)
    assert service.findings == []
    return service


def trace(service, built):
    return gate.check_built(service, built.generated, built.elf)


@pytest.mark.parametrize("name", ["meanings.c", "padding.c", "ordinary.c", "outside.split"])
def test_a_right_translation_passes_every_check(name, tmp_path, capsys):
    built = compiled(load(name), tmp_path)
    for evidence in pipeline.check_before_signing(load(name), built):
        assert (evidence.findings, evidence.failures, evidence.gaps) == ([], [], [])
    assert "warning" not in capsys.readouterr().err


FAULTS = {
    "sizeof shrinks a key": ("sized", (TA, "i < sizeof(mask)", "i < sizeof(&mask)")),
    "typeof follows a moved local": ("sized", (HOST, "sizeof(text)", "sizeof(&text)")),
    "a copy has another name": ("named", (TA, 'OWN_NAME "named"', 'OWN_NAME "named_cached"')),
    "two entries share a cache": ("first|second", (TA, "->shared_2", "->shared")),
    "a cache outlives its key": (
        "named|first|second",
        ("split_ta.c", "split_wipe(object_k + AT_CACHE_key, CACHE_BYTES_key);", ""),
    ),
    "the longest input is cut short": (
        "absorb",
        (TA, "i < size; i++)\n\t\tout", "i < size % 200; i++)\n\t\tout"),
    ),
    "a failure has another status": ("absorb", (TA, "return -77;", "return -78;")),
    "a part crashes": ("identify", (HOST, "stir(id, 16);", "stir(id, 1 << 30);")),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_wrong_translation_is_found(fault, tmp_path):
    entries, planted = FAULTS[fault]
    service = load("meanings.c")
    [finding] = compare.check(service, compiled(service, tmp_path, planted)).findings
    assert finding.entry in entries.split("|")
    assert f". {finding.entry}(k = key" in finding.notes[-1]
    assert any(". import(k = key" in note for note in finding.notes)


def test_a_cache_that_ignores_one_handle_given_twice_is_found(tmp_path):
    eager = load("meanings.c", "EAGER")
    assert eager.halves.plan.entry("both").hoists
    assert not load("meanings.c").halves.plan.entry("both").hoists
    faults = [(TA, "(a, b) 2", "(a, b) (a == b ? 1 : 2)"), (HOST, "(size) 16", "(size) size")]
    [finding] = compare.check(load("meanings.c"), compiled(eager, tmp_path, *faults)).findings
    assert finding.entry == "both"


def test_a_cut_that_sends_more_than_was_declassified_is_found(tmp_path):
    eager = load("meanings.c", "EAGER")
    built = compiled(eager, tmp_path, *((side, "(size) 16", "(size) size") for side in (TA, HOST)))
    [finding] = trace(eager, built).findings
    assert (finding.rule, finding.entry) == ("secret-leak", "identify")
    assert "what a cut sends of `derived`" in finding.message


def test_padding_that_is_left_as_it_was_is_found(tmp_path):
    service = load("padding.c")
    fault = ("ta/src/padding.c", "__builtin_memset((unsigned char *)&listed + 1, 0, 7);", "")
    built = compiled(service, tmp_path, fault)
    assert [each.entry for each in compare.check(service, built).findings] == ["listed"]


def test_assembly_that_differs_from_its_twin_is_found(tmp_path):
    service = load("outside.split")
    built = compiled(service, tmp_path, ("outside.S", "ldrb", "ldrsb"))
    [finding] = compare.check(service, built).findings
    assert finding.entry == "half"
    assert "the twin of `halve`, and the halves run outside.S" in finding.notes[0]


def test_a_body_that_fails_without_writing_is_found(tmp_path):
    service = load("outside.split")
    fault = ("aes_ccm.c", "fail(SPLIT_TEE_FAILED, out, size)", "SPLIT_TEE_FAILED")
    seal, open_ = compare.check(service, compiled(service, tmp_path, fault)).findings[:2]
    assert "`split_aes_ccm_seal` leaves old bytes in `out`" in seal.message
    assert "`split_aes_ccm_open` leaves old bytes in `out`" in open_.message


def test_a_size_that_the_compiler_sees_otherwise_stops_the_build(tmp_path):
    fault = ("ta/src/common.h", "uint8_t secret[16];", "uint8_t secret[16], more;")
    with pytest.raises(pipeline.UsageError, match="static assertion failed"):
        compiled(load("meanings.c"), tmp_path / "kind", fault)
    fault = (TA, "uint8_t (*const tag)[16]", "uint8_t (*const tag)[8]")
    with pytest.raises(pipeline.UsageError, match="as analysed"):
        compiled(load("meanings.c"), tmp_path / "local", fault)
