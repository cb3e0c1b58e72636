"""A pin is honoured or refused, and never ignored."""

import pytest

from partitioner import pipeline
from tests.placement.expectations import PROGRAMS, observed

OPENING = """
#include "common.h"
DEFINE_KEY_NEW
SPLIT_HOST static void pinned(uint8_t wide[32], const uint8_t seed[16]) { expand(wide, seed); }
#define SHOW(x) (out[0] ^= (x) + sizeof #x)
#define SHOW_WIDE() SHOW(wide[0])
SPLIT_ENTRY int probe(SPLIT_OUT uint8_t out[32], TAG uint8_t tag[16], SPLIT_HANDLE key *k,
                      ANY const uint8_t in[16])
{
    uint8_t wide[32];
"""

# The body, words of the message, and whether the pin is honoured all the same.
REFUSED = {
    "loop with a secret": (
        "for (int i = 0; i < 2; i++) { pinned(out, in); tag[i] = k->secret[i] * k->secret[2]; }",
        "also works on a secret",
        True,
    ),
    "branch with randomness": (
        "if (in[0]) { pinned(out, in); entropy(k->secret, 16); }",
        "also draws randomness",
        False,
    ),
    "loop that feeds a secret": (
        "for (int i = 0; i < 32; i++) { pinned(out, in); wide[i] = in[0]; }"
        "combine(tag, wide, k->secret);",
        "the TA would trust `wide` from the host",
        True,
    ),
    "check": (
        "if (in[0]) { pinned(out, in); return 1; } tag[0] = k->secret[0] * k->secret[1] + in[0];",
        "a host could skip that check",
        True,
    ),
    "two calls that change a handle": (
        "stir(k->secret, 16); pinned(wide, k->label); out[0] = wide[0] + k->label[0];",
        "makes the entry 2 calls, and a host could stop half-way",
        True,
    ),
    "pointer from the TA": (
        "uint8_t *p = out; if (k->label[0]) p = wide; pinned(p, in);",
        "shares a pointer",
        False,
    ),
    "local that a macro names": (
        "expand(wide, k->label); pinned(out, wide); SHOW_WIDE();",
        "a macro hides a use of `wide`",
        False,
    ),
    "function that cannot be copied": (
        "pinned(out, in); tag[0] = k->secret[0] * k->secret[1] + in[0];\n#undef SHOW",
        "since it holds a #define, an #undef",
        False,
    ),
}


def load(folder, body, spec=None):
    source = folder / "probe.c"
    source.write_text(f"{OPENING}{body}\nreturn 0; }}\n")
    if spec:
        (folder / "probe.split").write_text(f"service probe; {spec}")
    return pipeline.load(source, spec and folder / "probe.split", includes=[PROGRAMS])


def parts(service):
    return observed(next(plan for plan in service.halves.plan.entries if plan.name == "probe"))[
        "parts"
    ]


@pytest.mark.parametrize(("body", "words", "honoured"), REFUSED.values(), ids=REFUSED)
def test_pin_that_the_analysis_accepts_but_no_cut_can_honour(body, words, honoured, tmp_path):
    service = load(tmp_path, body)
    (finding,) = service.findings
    assert (finding.rule, finding.line) == ("unsupported", OPENING.count("\n") + 1)
    assert words in finding.message
    assert service.halves.plan.buildable == honoured
    with pytest.raises(pipeline.Refused):
        pipeline.emit(service, allow_unsound=True)


def test_pin_that_the_analysis_refuses_is_honoured_and_reported_once(tmp_path):
    service = load(tmp_path, "pinned(wide, k->label); combine(tag, wide, k->secret);")
    assert [finding.rule for finding in service.findings] == ["forged-input"]
    assert parts(service) == ["ta", "host", "ta"]
    assert service.halves.plan.buildable


def test_refused_pin_that_cannot_be_honoured_cannot_be_built_either(tmp_path):
    service = load(tmp_path, "if (in[0]) { entropy(wide, 16); pinned(out, wide); }")
    assert {finding.rule for finding in service.findings} == {"secret-leak"}
    with pytest.raises(pipeline.Refused):
        pipeline.emit(service, allow_unsound=True)


def test_pin_is_honoured_beside_a_quoted_local_and_the_function_s_name(tmp_path):
    body = "expand(wide, k->label); pinned(out, wide); SHOW(wide[0]); out[1] = sizeof __func__;"
    service = load(tmp_path, body)
    assert (service.findings, parts(service)) == ([], ["ta", "host"])
    host = "".join(service.halves.host.files.values())
    assert 'sizeof "wide[0]"' in host
    assert 'sizeof "probe"' in host


def test_pin_of_a_spec_keeps_public_work_in_the_ta(tmp_path):
    body = "expand(out, in); tag[0] = k->secret[0] * k->secret[1] + in[0];"
    assert parts(load(tmp_path, body)) == ["host", "ta"]
    assert parts(load(tmp_path, body, "entry probe { pin ta expand; }")) == ["ta"]
