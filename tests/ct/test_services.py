"""`partitioner ct`, and the check before signing, on services with no harness."""

import json
import re
from pathlib import Path

import pytest

from tests.support.services import ROOT, partitioner

SERVICES = Path(__file__).with_name("services")


def check(service, *options):
    done = partitioner("ct", SERVICES / service, "--format", "json", *options)
    assert done.returncode in (0, 1), done.stderr
    return done.returncode, {r["check"]: r for r in json.loads(done.stdout)["results"]}


def planted(name):
    lines = (SERVICES / name).read_text().splitlines()
    marks = ((re.search(r"/\* (secret-\w+) \*/", line), n) for n, line in enumerate(lines, 1))
    return {(name, number, mark[1]) for mark, number in marks if mark}


def found(result):
    return {(Path(f["file"]).name, f["line"], f["rule"]) for f in result["findings"]}


def test_safe_service_is_clean_and_covered():
    status, results = check("clean.c")
    assert [result["verdict"] for result in results.values()] == ["clean", "clean"]
    assert status == 0
    assert results["trace"]["notes"] == []
    coverage = results["trace"]["coverage"]
    assert coverage["executed"] > 0.9 * coverage["instructions"] > 50


def test_both_checks_find_every_planted_leak_on_its_line():
    status, results = check("leaky.c")
    assert status == 1
    assert found(results["trace"]) == planted("leaky.c")
    assert found(results["static"]) == planted("leaky.c")


def test_a_waiver_covers_only_its_own_function():
    _, results = check("waivers.c", "--only", "trace")
    leaks = {(each["function"], each["line"]) for each in results["trace"]["findings"]}
    assert leaks == {("same_text", 25), ("same_line", 29)}


def test_a_header_in_the_user_s_own_libc_folder_is_traced_to_its_line(tmp_path):
    (tmp_path / "libc").mkdir()
    (tmp_path / "libc/look.h").write_text(
        "static volatile char table[256];\n"
        "static inline void look(const unsigned char *at) { (void)table[*at]; }\n"
    )
    (tmp_path / "own.c").write_text(
        '#include <split.h>\n#include "libc/look.h"\n'
        "typedef struct { unsigned char byte; } key;\n"
        "SPLIT_RANDOM void entropy(void *out, unsigned long size);\n"
        "SPLIT_ENTRY void generate(SPLIT_NEW key *k) { entropy(k, 1); }\n"
        "SPLIT_ENTRY void use(SPLIT_HANDLE const key *k) { look(&k->byte); }\n"
    )
    _, results = check(tmp_path / "own.c", "--only", "trace")
    assert found(results["trace"]) == {("look.h", 2, "secret-index")}


def test_the_static_check_keeps_a_local_s_members_apart():
    _, results = check("members.c", "--only", "static")
    assert found(results["static"]) == planted("members.c")


def test_leaks_behind_storage_callers_and_contracts():
    _, results = check("stored.split", "--only", "trace")
    trace = results["trace"]
    assert found(trace) == planted("stored.c")
    assert trace["failures"] == trace["gaps"] == []
    assert trace["notes"] == ["`split_sha256` calls the TEE: its contract ran in its place"]


@pytest.mark.parametrize("build", [[], ["--target", "cortex-m4"]])
def test_a_body_that_can_run_is_traced_whatever_it_names_of_the_tee(build):
    _, results = check("bodies.split", "--only", "trace", "--backend", "panics", *build)
    trace = results["trace"]
    assert found(trace) == planted("panics.c")
    assert trace["notes"] == trace["failures"] == []


def test_a_contract_runs_in_a_bare_metal_build_too():
    _, results = check("stored.split", "--only", "trace", "--target", "cortex-m4")
    assert results["trace"]["failures"] == []
    assert (
        "`split_sha256` calls the TEE: its contract ran in its place" in results["trace"]["notes"]
    )


def test_a_body_need_only_compile_for_the_target_that_is_checked():
    options = ["--only", "trace", "--backend", "thumb", "--target", "cortex-m4"]
    assert check("bodies.split", *options)[1]["trace"]["verdict"] == "clean"


def test_a_body_is_checked_with_the_flags_that_built_it(monkeypatch):
    monkeypatch.setenv("CPPFLAGS", "-DSHIFT=1")
    _, results = check("bodies.split", "--only", "trace", "--backend", "flagged")
    assert results["trace"]["verdict"] == "clean"


def test_what_was_not_run_is_named_and_is_no_pass():
    status, results = check("awkward.c", "--only", "trace")
    trace = results["trace"]
    assert (status, trace["verdict"]) == (1, "incomplete")
    assert [text.split()[0] for kind in ("failures", "gaps", "notes") for text in trace[kind]] == [
        "`crashes`",
        "`behind_lock`",
        "`unlock`",
    ]
    assert "behind_lock" in trace["coverage"]["missed"]


def test_an_example_reaches_a_leak_that_guessed_calls_do_not():
    _, results = check("protocol.split", "--only", "trace", "--backend", "guessed")
    assert (results["trace"]["verdict"], found(results["trace"])) == ("incomplete", set())
    _, results = check("protocol.split", "--only", "trace", "--backend", "shown")
    assert found(results["trace"]) == planted("protocol.c")
    assert results["trace"]["failures"] == results["trace"]["gaps"] == []


def test_an_example_that_fails_is_no_pass():
    status, results = check("protocol.split", "--only", "trace", "--backend", "mistaken")
    (failure,) = results["trace"]["failures"]
    assert status == 1
    assert re.search(r"`accept` at .*protocol.split:23\b.*status -2$", failure)


def test_build_does_not_sign_a_leak_that_the_source_lacks(tmp_path):
    build = ["build", SERVICES / "twin.split", "-o", tmp_path / "g", "--build-dir", tmp_path / "b"]
    done = partitioner(*build)
    assert done.returncode == 1
    assert re.search(r"error\[secret-division\]: `udiv .*\n.*twin\.S:7", done.stderr)
    assert not list(tmp_path.rglob("*.ta"))
    assert partitioner(*build, "--skip-trace-check").returncode == 0
    assert list(tmp_path.rglob("*.ta"))


def test_sarif_names_the_line():
    done = partitioner("ct", SERVICES / "leaky.c", "--only", "static", "--format", "sarif")
    places = [
        r["locations"][0]["physicalLocation"] for r in json.loads(done.stdout)["runs"][0]["results"]
    ]
    assert {p["region"]["startLine"] for p in places} == {line for _, line, _ in planted("leaky.c")}
    assert {p["artifactLocation"]["uri"] for p in places} == {
        str((SERVICES / "leaky.c").relative_to(ROOT))
    }


def test_profile_counts_each_entry(tmp_path):
    svg = tmp_path / "flame.svg"
    done = partitioner("profile", SERVICES / "clean.c", "--format", "json", "--flame", svg)
    assert done.returncode == 0, done.stderr
    entries = json.loads(done.stdout)["entries"]
    assert set(entries) == {
        "verify",
        "sign",
        "generate",
        "divides_known",
        "asserts",
        "rejects_samples",
        "waived",
    }
    for entry in entries.values():
        assert sum(f["own"] for f in entry["functions"]) == entry["instructions"]
        assert entry["stack_bytes"] > 0
    assert "compute" in {function["name"] for function in entries["sign"]["functions"]}
    assert "is_forged" in svg.read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ct", "--level", "O9"], "expected some of O0"),
        (["ct", "--elf", "missing.elf"], "no such file"),
        (["ct", "--elf", "README.md", "--matrix"], "takes no matrix"),
        (["ct", "--only", "static", "--compiler", "gcc"], "Clang's IR"),
        (["profile", "--entry", "sing"], "did you mean `sign`"),
        (["profile", "--sample", "-1"], "--sample"),
        (["profile", "--flame", "no/such/folder.svg"], "cannot be written"),
    ],
)
def test_bad_usage(arguments, cause):
    done = partitioner(arguments[0], SERVICES / "clean.c", *arguments[1:])
    assert done.returncode == 2
    assert cause in done.stderr
