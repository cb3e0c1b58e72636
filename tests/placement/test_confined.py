"""Code that the host library cannot hold stays in the TA, even if its work is public."""

from partitioner import pipeline
from tests.placement.expectations import PROGRAMS, observed

SOURCE = """
#include "common.h"
DEFINE_KEY_NEW

void accelerator(uint8_t out[16], const uint8_t in[16]);

static const struct { uint8_t salt[16]; SPLIT_SECRET uint8_t root[16]; } device = {{1}, {0x5e}};

static void accelerated(uint8_t wide[32], const uint8_t in[16])
{
    expand(wide, in);
    accelerator(wide, in);
}

SPLIT_ENTRY void only_accelerated(SPLIT_OUT uint8_t wide[32], SPLIT_IN const uint8_t in[16])
{
    accelerator(wide, in);
}

SPLIT_ENTRY void beside_a_key(SPLIT_OUT uint8_t wide[32], TAG uint8_t tag[16], KEY k,
                              ANY const uint8_t in[16])
{
    accelerated(wide, in);
    tag[0] = k->secret[0] * k->secret[1] + in[0];
}

SPLIT_ENTRY void salted(SPLIT_OUT uint8_t wide[32]) { expand(wide, device.salt); }

SPLIT_HOST void tidy(key *k) { k->label[0] = 0; }
void forget(key *k) { tidy(k); }
"""
SPEC = """service confined; sources "confined.c";
external accelerator { reads in[16]; writes out[16]; body ta "accelerator.c"; }
"""


def load(folder, more=""):
    (folder / "confined.c").write_text(SOURCE)
    (folder / "accelerator.c").write_text("void accelerator(void) {}")
    (folder / "confined.split").write_text(SPEC + more)
    return pipeline.load(folder / "confined.split", includes=[PROGRAMS])


def test_external_of_the_ta_and_secret_constant_stay_out_of_the_host(tmp_path):
    service = load(tmp_path)
    assert service.findings == []
    assert all("ta" in observed(plan)["parts"] for plan in service.halves.plan.entries)
    host = "".join(service.halves.host.files.values())
    assert "accelerator(" not in host
    assert "0x5e" not in host


def test_local_entry_cannot_take_a_secret_constant_with_it(tmp_path):
    (finding,) = load(tmp_path, "entry salted { local; }").findings
    assert "would hold the secret `device`" in finding.message


def test_destructor_cannot_call_a_function_of_the_host(tmp_path):
    service = load(tmp_path, "kind key { destructor forget; }")
    assert service.findings
    assert not service.halves.plan.buildable
