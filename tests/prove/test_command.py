"""`partitioner prove`, end to end. `make proofs` has the mutants and the shipped services."""

import json

import pytest

from partitioner import tools
from tests.support.services import partitioner

needs_frama_c = pytest.mark.skipif(
    not tools.find("frama-c"), reason="Frama-C is not installed: `make packages-proofs`"
)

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


def prove(tmp_path, mask):
    source = tmp_path / "look up" / "lookup.c"
    source.parent.mkdir()
    source.write_text(LOOKUP.replace("MASK", str(mask)))
    done = partitioner("prove", source, "--build-dir", tmp_path / "out")
    return done, json.loads((tmp_path / "out/proofs.json").read_text())


@needs_frama_c
def test_a_sound_service_passes_with_no_acsl(tmp_path):
    done, found = prove(tmp_path, 15)
    assert done.returncode == 0, done.stdout
    assert set(found["proved_by_invariant"]) == {"I1", "I2", "I3", "safety"}
    assert "Frama-C, WP and RTE" in (tmp_path / "out/report.html").read_text()


@needs_frama_c
def test_an_index_out_of_bounds_is_an_alarm(tmp_path):
    done, found = prove(tmp_path, 31)
    assert done.returncode == 1
    assert [(a["entry"], a["file"]) for a in found["alarms"]] == [("look_up", "ta/src/lookup.c")]


def test_skipping_every_check_is_refused():
    skips = ["--skip=interface", "--skip=secrecy", "--skip=safety"]
    done = partitioner("prove", "examples/ticket", *skips)
    assert done.returncode == 2
    assert "nothing to check" in done.stderr
