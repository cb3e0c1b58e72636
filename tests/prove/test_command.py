"""`partitioner prove`, end to end. `make proofs` has the mutants and the shipped services."""

import json

import pytest

from tests.prove.tools import needs_frama_c
from tests.support.services import partitioner

LOOKUP = """
#include <split.h>
#include <stdint.h>
static const uint8_t table[16] = {1, 2, 3};
static uint8_t calls;
SPLIT_ENTRY uint8_t look_up(SPLIT_CHOSEN("any") uint8_t index)
{
	return (uint8_t)(table[index & MASK] + calls++);
}
"""


# Each of its bools, and the length of its buffer, is a false alarm unless Eva is helped.
LEDGER = """
#include <split.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
typedef struct { size_t size; uint8_t bytes[300]; } buffer;
static bool closed;
SPLIT_RANDOM void draw(uint8_t *out, size_t size);
static void put(buffer *to, uint8_t byte)
{
	if (to->size < sizeof(to->bytes))
		to->bytes[to->size++] = byte;
}
SPLIT_ENTRY uint8_t add_up(SPLIT_CHOSEN("any") uint16_t count)
{
	buffer all = {0};
	uint8_t coin, sum = 0;
	draw(&coin, 1);
	bool heads = coin & 1;
	SPLIT_DECLASSIFY(&heads, sizeof(heads), "a test");
	if (closed || heads)
		return 0;
	for (size_t i = 0; i < count; i++)
		put(&all, 1);
	for (size_t i = 0; i < all.size; i++)
		sum = (uint8_t)(sum + all.bytes[i]);
	*(uint8_t *)&closed = MASK;
	return sum;
}
"""

# Its command has loops that check bools and clear padding, and the host's half has its own global.
RECORDS = """
#include <split.h>
#include <stdbool.h>
#include <stdint.h>
typedef struct { bool on; uint16_t count; } record;
static SPLIT_SECRET uint8_t key;
static bool host_only;
SPLIT_ENTRY SPLIT_HOST uint8_t peek(void) { return host_only; }
SPLIT_ENTRY void copy(SPLIT_OUT record out[2], SPLIT_IN const record in[2])
{
	key++;
	out[0].count = in[1].count & MASK;
}
"""


def prove(tmp_path, mask, code=LOOKUP, *options):
    source = tmp_path / "look up" / "lookup.c"
    source.parent.mkdir()
    source.write_text(code.replace("MASK", str(mask)))
    done = partitioner("prove", source, "--build-dir", tmp_path / "out", *options)
    return done, json.loads((tmp_path / "out/proofs.json").read_text())


@needs_frama_c
def test_a_sound_service_passes_with_no_acsl(tmp_path):
    done, found = prove(tmp_path, 15)
    assert done.returncode == 0, done.stdout
    assert set(found["proved_by_invariant"]) == {"I1", "I2", "I3", "safety"}
    assert "Frama-C, WP and RTE" in (tmp_path / "out/report.html").read_text()


@needs_frama_c
def test_an_index_out_of_bounds_is_an_alarm_though_it_is_waived(tmp_path):
    waived = LOOKUP.replace("SPLIT_ENTRY", 'SPLIT_ENTRY SPLIT_BOUNDS_OK("a false reason")')
    done, found = prove(tmp_path, 31, waived, "--skip=interface")
    assert done.returncode == 1
    assert [(a["entry"], a["file"]) for a in found["alarms"]] == [("look_up", "ta/src/lookup.c")]


@needs_frama_c
@pytest.mark.parametrize(
    ("stored", "alarms"), [(1, []), (2, ["`closed` may be left outside 0 to 1"])]
)
def test_bools_and_full_buffers_are_no_alarm_but_a_third_value_is(tmp_path, stored, alarms):
    done, found = prove(tmp_path, stored, LEDGER, "--skip=interface")
    assert [alarm["claim"] for alarm in found["alarms"]] == alarms
    assert done.returncode == len(alarms), done.stdout


@needs_frama_c
def test_the_example_with_a_pin_keeps_its_secrets(tmp_path):
    spec = "examples/pinbox/pinbox.split"
    done = partitioner("prove", spec, "--skip=interface", "--build-dir", tmp_path)
    assert done.returncode == 0, done.stdout


@needs_frama_c
def test_the_invariants_of_loops_hold_and_a_secret_global_is_a_source(tmp_path):
    done, _ = prove(tmp_path, 1, RECORDS, "--keep", tmp_path / "kept")
    assert done.returncode == 0, done.stdout
    assert (tmp_path / "kept/ta/split_ta.c").read_text().count("loop invariant") == 2
    harness = (tmp_path / "kept/secrecy-copy-0.c").read_text()
    assert "split_proof_secret(split_proof_global_0()" in harness


def test_skipping_every_check_is_refused():
    skips = ["--skip=interface", "--skip=secrecy", "--skip=safety"]
    done = partitioner("prove", "examples/ticket", *skips)
    assert done.returncode == 2
    assert "nothing to check" in done.stderr
