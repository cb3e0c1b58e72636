"""Names that standard C leaves to the program, and OP-TEE's headers take."""

from partitioner import optee, pipeline
from tests.support.services import ROOT

SOURCE = """\
#define L 5
#include <arm_neon.h>
#include <assert.h>
#include <split.h>
#include <stdint.h>
#include <stdlib.h>

_Static_assert(sizeof(INT64_C(1)) == 8 && UINT32_C(0) - 1 > 0, "the constants keep their types");

static uint8_t U(uint8_t x) { return x + L; }
static uint8_t barrier(uint8_t x) { return U(x) * 3; }
static uint8_t MSG(uint8_t x) { return barrier(x) ^ vgetq_lane_u8(vdupq_n_u8(1), 0); }

SPLIT_ENTRY void f(SPLIT_RELEASE("a test") uint8_t out[L],
\tSPLIT_SECRET SPLIT_CHOSEN("a test") const uint8_t in[L], SPLIT_CHOSEN("a test") int mode)
{
\tfor (int i = 0; i < L; i++)
\t\tout[i] = MSG(in[i]) + in[0] * in[1];
\tswitch (mode) {
\tcase 1:
\t\tout[0]++;
\t\t__attribute__((fallthrough));
\tdefault:
\t\tout[1]++;
\t}
}
"""


def test_a_service_that_uses_them_builds_without_a_warning(services, tmp_path, capsys):
    (tmp_path / "names.c").write_text(SOURCE)
    assert services.build(tmp_path / "names.c").ta.is_file()
    assert "warning" not in capsys.readouterr().err


def test_other_services_get_no_such_header():
    files = optee.emit(pipeline.load(ROOT / "examples/ticket/ticket.c")).files
    assert not [name for name in files if name.startswith("ta/libc/")]
