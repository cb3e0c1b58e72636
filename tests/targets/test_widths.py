"""Each half is analysed, checked and built for its own target."""

import json
import subprocess
from pathlib import Path

import pytest

from partitioner import compare, pipeline
from partitioner.model.target import AARCH64
from partitioner.prove import checks, frama
from tests.support.built import compiled
from tests.support.services import partitioner

HERE = Path(__file__).parent
SPEC = HERE / "widths.split"
HEAD = "#include <split.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <string.h>\n"


def load(tmp_path, text, ta, host):
    (tmp_path / "small.c").write_text(HEAD + text)
    return pipeline.load(tmp_path / "small.c", ta_target=ta, host_target=host)


@pytest.mark.parametrize(
    ("ta", "host", "expected", "in_host"),
    [
        ("armv7", "armv7", "-5 -5 33 1 1", {"restart", "measure"}),
        ("armv7", "aarch64", "-5 -5 65 ARGUMENT 0", {"measure"}),
        ("aarch64", "armv7", "-5 -5 33 1 PROTOCOL", {"measure"}),
    ],
)
def test_a_pair_passes_the_gate_and_works_on_the_board(tmp_path, ta, host, expected, in_host):
    options = ["--ta-target", ta, "--host-target", host, "-o", "g", "--build-dir", "b"]
    done = partitioner("build", SPEC, *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    facts = json.loads((tmp_path / "b/report.json").read_text())
    assert (facts["verdict"]["result"], facts["ta_target"]) == ("passed", ta)
    operations = json.loads((tmp_path / "g/service.json").read_text())["operations"]
    assert {each["name"] for each in operations if not each["commands"]} == in_host

    done = partitioner("run", "g", HERE / "app.c", "--build-dir", "b", cwd=tmp_path)
    assert (done.returncode, done.stdout.strip()) == (0, expected), done.stderr


def test_the_comparison_sees_a_lost_sign(tmp_path):
    service = pipeline.load(SPEC, ta_target="armv7", host_target="aarch64")
    fault = ("split_api.c", "(long)(int32_t)", "(long)")
    [finding] = compare.check(service, compiled(service, tmp_path, fault)).findings
    assert finding.entry == "add"


@pytest.mark.parametrize(("host", "rules"), [("aarch64", []), ("armv7", ["out-of-bounds"])])
def test_the_hosts_half_is_analysed_for_the_host(tmp_path, host, rules):
    text = """SPLIT_ENTRY SPLIT_HOST
    void fill(SPLIT_OUT uint8_t out[16], uint32_t at, uint32_t size)
    { if ((size_t)at + size <= 16) memset(out + at, 1, size); }"""
    assert [each.rule for each in load(tmp_path, text, "aarch64", host).findings] == rules


def test_an_entry_that_must_run_in_another_host_needs_the_same_records(tmp_path):
    text = """struct pair { %s a, b; };
    SPLIT_ENTRY SPLIT_HOST void zero(SPLIT_OUT struct pair *out) { out->a = out->b = 0; }"""
    assert not load(tmp_path, text % "int64_t", "aarch64", "armv7").findings
    [finding] = load(tmp_path, text % "long", "aarch64", "armv7").findings
    assert "must run in the host, whose target is not the TA's" in finding.message


def test_a_half_does_not_compile_for_another_width(tmp_path):
    generated = pipeline.generate(pipeline.load(SPEC, ta_target="armv7"), tmp_path / "g")
    command = [f"{AARCH64.cross_prefix}gcc", "-fsyntax-only", generated / "ta/split_calls.h"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "this was generated for armv7" in done.stderr


@pytest.mark.parametrize(("members", "is_covered"), [("a, b", True), ("a", False)])
def test_a_proof_for_32_bits_needs_a_layout_that_frama_c_has(tmp_path, members, is_covered):
    text = f"""struct pair {{ uint32_t {members}; uint64_t wide; }};
    SPLIT_ENTRY void make(SPLIT_NEW struct pair *made,
        SPLIT_SECRET SPLIT_CHOSEN("a key") uint64_t key)
    {{ made->wide = key; }}"""
    service = load(tmp_path, text, "armv7", "armv7")
    space = frama.Workspace(pipeline.generate(service, tmp_path / "g"), tmp_path)
    found = checks.run(space, service, skipped=["interface"])
    assert found.passed == is_covered, found
    assert all("no model of Arm's padding" in goal.claim for goal in found.unproved)


def test_a_result_is_a_status_on_32_bits_only_if_it_is_on_64(tmp_path):
    text = """#include <sys/types.h>
    typedef ssize_t count;
    typedef int code;
    SPLIT_ENTRY count counts(void) { return 8; }
    SPLIT_ENTRY ptrdiff_t measures(void) { return 8; }
    SPLIT_ENTRY code fails(void) { return 8; }"""
    entries = load(tmp_path, text, "armv7", "armv7").interface.entries
    assert [entry.name for entry in entries if entry.result_is_status] == ["fails"]
