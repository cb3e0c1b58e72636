"""`partitioner profile` on services whose answers are known."""

import functools
import json
from pathlib import Path

import pytest

from tests.support.services import partitioner

SERVICES = Path(__file__).with_name("services")
KNOWN, SIGNER = SERVICES / "known.split", SERVICES / "signer.c"
M4 = ("--target", "cortex-m4")


@functools.cache
def profile(service, *options, host=True):
    done = partitioner("profile", service, "--format", "json", *options, *["--host"] * host)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout) | {"warnings": done.stderr}


def functions(entry):
    return {function["name"]: function for function in entry["functions"]}


def test_a_function_of_known_cost_on_each_side():
    entries = profile(KNOWN, *M4)["entries"]
    for name, side, turns, calls in (("in_ta", "ta", 1234, 2), ("in_host", "host", 5000, 1)):
        spin = functions(entries[name])["spin"]
        assert (spin["own"], spin["calls"]) == (5 * turns + calls, calls)
        assert functions(entries[name])["dig"]["own"] == 5
        assert list(entries[name]["sides"]) == [side]


def test_a_subroutine_within_a_function_is_no_call_of_it(tmp_path):
    (tmp_path / "s.S").write_text(
        ".syntax unified; .thumb; .global outer; .type outer, %function\n"
        "outer: push {lr}; bl 1f; bl 1f; pop {pc}\n1: bx lr\n"
    )
    (tmp_path / "s.c").write_text(
        "#include <split.h>\nvoid outer(void);\nSPLIT_ENTRY void run(void) { outer(); outer(); }\n"
    )
    spec = tmp_path / "s.split"
    spec.write_text('service s; sources "s.c"; external outer { body ta, host "s.S"; }')
    outer = functions(profile(spec, *M4)["entries"]["run"])["outer"]
    assert (outer["calls"], outer["own"], outer["with_callees"]) == (2, 12, 12)


def test_planted_memory_shows_to_the_byte():
    before = profile(KNOWN, *M4)
    after = profile(KNOWN, *M4, "-DDEPTH=41000", "-DHEAP=5300", "-DTABLE=1224")
    for name in ("in_ta", "in_host"):
        depths = [found["entries"][name]["stack_bytes"] for found in (before, after)]
        assert 1000 <= depths[0] < 1200
        assert depths[1] - depths[0] == 40000
    assert 300 <= before["ram"]["heap"] < 400  # what is freed is not added up
    assert after["ram"]["heap"] - before["ram"]["heap"] == 5000
    assert after["ram"]["static"] - before["ram"]["static"] == 1024
    assert after["ram"]["stack"] == after["overall"]["stack_bytes"]
    assert sum(after["ram"].values()) == 2 * after["ram"]["total"]


def test_one_byte_too_much_ram_fails():
    needed = profile(KNOWN, *M4)["ram"]["total"]
    assert partitioner("profile", KNOWN, *M4, "--host", "--ram", needed).returncode == 0
    done = partitioner("profile", KNOWN, *M4, "--host", "--ram", needed - 1)
    assert done.returncode == 1
    assert f"it needs {needed:,} bytes" in done.stderr


def test_ram_is_not_vouched_for_if_an_entry_did_not_run():
    done = partitioner("profile", SIGNER, *M4, "--host", "--ram", 10**6)
    assert done.returncode == 1
    assert "inputs: seal from sign.signature" in done.stdout


def test_runs_spread_their_samples_over_the_period():
    """With a run for each offset, every instruction is sampled exactly once."""
    entry = profile(KNOWN, *M4, "--entry", "in_host", "--sample", "5", "--runs", "5")["overall"]
    assert {f["name"]: 5 * f["own"] for f in entry["functions"]} == {
        f["name"]: f["instructions"] for f in entry["functions"]
    }


@pytest.mark.parametrize("build", [(), M4, ("--target", "x86-64", "--compiler", "clang")], ids=str)
def test_verification_in_the_host_gets_a_real_signature(build):
    found = profile(SIGNER, *build, "--runs", "3")
    for name in ("verify", "is_valid"):
        entry = found["entries"][name]
        assert list(entry["sides"]) == ["host"]
        assert functions(entry)["accepted"]["calls"] == 3
        assert entry["inputs"] == {
            "seal": "sign.signature",
            "text": "sign.message",
            "signer": "generate.pk",
        }
        assert len(set(entry["by_run"])) == 3  # each run has another key
        assert sum(entry["by_run"]) == entry["instructions"]
    assert "`never` was not profiled: it accepted none" in found["warnings"]
    assert (found["ram"] is None) == (not build)


def test_a_cut_entry_is_counted_on_both_sides():
    service = "examples/ticket/ticket.c"
    both, alone = (profile(service, *M4, host=host)["entries"]["issue"] for host in (True, False))
    assert both["sides"]["ta"]["instructions"] == alone["instructions"]
    assert both["instructions"] == sum(side["instructions"] for side in both["sides"].values())
    assert {"split_part1_issue", "to_hex"} <= set(functions(both)) - set(functions(alone))


def test_the_ta_is_still_counted_if_the_host_needs_linux(tmp_path):
    (tmp_path / "linux.c").write_text("#include <sys/epoll.h>\nvoid dig(void) {}\n")
    (tmp_path / "a.split").write_text(
        f'service a; sources "{SERVICES}/known.c"; offer generate, in_host;\n'
        'external dig { body host "linux.c"; } external spin { body host "linux.c"; }'
    )
    found = profile(tmp_path / "a.split", *M4)
    assert list(found["entries"]) == ["generate"]
    assert "the host's parts are left out" in found["warnings"]
    assert "`in_host` was not profiled" in found["warnings"]


def test_another_processor_gets_the_portable_back_end(tmp_path):
    (tmp_path / "a64.c").write_text(
        "#include <split.h>\n#ifdef WIDE\n#include <arm_neon.h>\n#endif\n"
        "SPLIT_ENTRY int most(void) {\n#ifdef WIDE\nreturn vmaxvq_u8(vdupq_n_u8(0));\n"
        "#else\nreturn 0;\n#endif\n}\n"
    )
    text = 'service a; sources "a64.c"; backend wide { define WIDE; } backend portable {}'
    (tmp_path / "first.split").write_text(text)
    (tmp_path / "chosen.split").write_text(f"{text} use wide;")
    assert list(profile(tmp_path / "first.split", *M4, "--whole")["entries"]) == ["most"]
    done = partitioner("profile", tmp_path / "chosen.split", *M4, "--whole")
    assert done.returncode == 2
    assert done.stderr.startswith("error: the back end `wide` cannot be built for cortex-m4")


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--runs", "0"], "--runs"), (["--ram", "9"], "--target"), ([*M4, "--ram", "0"], "positive")],
)
def test_bad_usage(options, cause):
    done = partitioner("profile", SIGNER, *options)
    assert done.returncode == 2
    assert cause in done.stderr
