import json
import os
import subprocess
from pathlib import Path

import pytest

from partitioner import commands, pipeline
from tests.support.services import partitioner


def test_a_clean_file_gives_its_placement(run):
    done = run("--annotate", "good.c")
    assert (done.status, done.err) == (0, "")
    assert "  ta      make, show\n" in done.out
    assert done.out.endswith("good: no findings\n")


def test_a_finding_shows_its_line_its_path_and_a_fix_and_then_the_placement(run):
    done = run("--annotate", "leaky.c")
    assert done.status == 1
    expected = [
        "error[secret-leak]: ",
        "--> leaky.c:13:",
        "13 |     out[0] = k->secret[0];",
        "1. leaky.c:9: ",
        "= help: ",
        "ta      make, show",
        "leaky: 1 finding (secret-leak)",
    ]
    positions = [done.out.index(text) for text in expected]
    assert positions == sorted(positions)


def test_json_and_sarif_name_the_same_place(run, tmp_path):
    Path("my dir").mkdir()
    Path("leaky.c").rename("my dir/leaky.c")
    answer = json.loads(run("--annotate", tmp_path / "my dir", "--format", "json").out)
    (finding,) = answer["findings"]
    assert (finding["rule"], finding["file"], finding["line"]) == (
        "secret-leak",
        "my dir/leaky.c",
        13,
    )
    assert {step["file"] for step in finding["trace"]} == {"my dir/leaky.c"}
    assert {f["name"]: f["side"] for f in answer["functions"]} == {"make": "ta", "show": "ta"}

    (log,) = json.loads(run("--annotate", "my dir", "--format", "sarif").out)["runs"]
    (result,) = log["results"]
    place = result["locations"][0]["physicalLocation"]
    assert result["ruleId"] in [rule["id"] for rule in log["tool"]["driver"]["rules"]]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == (
        "my%20dir/leaky.c",
        13,
    )
    assert len(result["codeFlows"][0]["threadFlows"][0]["locations"]) == len(finding["trace"])


def test_crlf_a_bom_and_other_encodings_change_nothing(run):
    clean = run("--annotate", "leaky.c", "--format", "json").out
    text = Path("leaky.c").read_bytes().replace(b"\n\n", b"\n// caf\xe9\n").replace(b"\n", b"\r\n")
    Path("leaky.c").write_bytes(b"\xef\xbb\xbf" + text)
    assert run("--annotate", "leaky.c", "--format", "json").out == clean


def test_a_kind_without_a_secret_is_warned_of_unless_it_is_marked_public(run):
    text = Path("good.c").read_text().replace("entropy(k->secret, 4);", "")
    Path("good.c").write_text(text)
    done = run("--annotate", "good.c")
    assert done.status == 0
    assert "warning: the kind `key` holds no secret" in done.out
    Path("s.split").write_text("service s; kind key { public; }")
    assert "warning" not in run("--annotate", "good.c", "--spec", "s.split").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--annotate", "god.c"], "did you mean `good.c`?"),
        (["--annotate", "x" * 5000], "no such file"),
        (["--annotate", "good.c", "--spec", "absent.split"], "no such file"),
        (["--annotate", "broken.c"], "1 | int f(void) { return 1 }"),
        (["--annotate", "broken.split"], "1 | service a; entyr f;"),
        (["--annotate", "empty"], "no C file"),
        (["--annotate", "notes.txt"], "not a C file"),
        (["--annotate", "good.c", "--backend", "neon"], "needs a spec"),
        (["--annotate", "good.c", "-D", "1"], "NAME=VALUE"),
        (["generat"], "did you mean `generate`?"),
        (["good.c"], "--annotate"),
        (["explain", "good.c", "shwo"], "did you mean `show`?"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_gives_one_message_and_status_2(run, arguments, message):
    Path("broken.c").write_text("int f(void) { return 1 }")
    Path("broken.split").write_text("service a; entyr f;")
    Path("notes.txt").touch()
    Path("empty").mkdir()
    done = run(*arguments)
    assert (done.status, done.out, done.err.count("error: ")) == (2, "", 1)
    assert message in done.err


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [(KeyError("x"), 2, "internal error"), (KeyboardInterrupt(), 130, "interrupted")],
)
def test_no_exception_escapes(run, monkeypatch, error, status, message):
    def fail(*_arguments, **_options):
        raise error

    monkeypatch.setattr(pipeline, "load", fail)
    done = run("--annotate", "good.c")
    assert done.status == status
    assert message in done.err


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = partitioner("--version", capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


def test_a_broken_command_does_not_break_the_others(run, monkeypatch, tmp_path):
    (tmp_path / "faulty.py").write_text("import absent_library\n")
    monkeypatch.setattr(commands, "__path__", [*commands.__path__, str(tmp_path)])
    usage = run().err
    assert "faulty     (unavailable: No module named 'absent_library')" in usage
    assert "generate   Write the TA" in usage
    assert run("faulty").status == 2
    assert run("explain", "good.c", "show").status == 0


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("show", ["runs in the TA", "1 call into the TA"]),
        ("show.out", ["may hold no secret", "bytes 0 .. 1: public"]),
        ("key", ["bytes 0 .. 4: secret, trusted (secret)", "`make` makes one", "`show` reads one"]),
        ("key.label", ["bytes 4 .. 8: public"]),
        ("uses", ["kept in the TA, as an entry writes it", "written under make"]),
        ("entropy", ["entropy source", "make -> entropy"]),
    ],
)
def test_explain(run, name, expected):
    done = run("explain", "good.c", name)
    assert done.status == 0
    assert [text for text in expected if text not in done.out] == [], done.out


def test_explain_takes_a_field_of_a_global(run):
    Path("pair.c").write_text(
        "#include <split.h>\nstatic struct { int uses; SPLIT_SECRET int pin; } state;\n"
        "SPLIT_ENTRY void use(void) { state.uses = 1; }\n"
    )
    done = run("explain", "pair.c", "state.pin")
    assert "bytes 4 .. 8: secret" in done.out and "bytes 0" not in done.out
    assert "did you mean `pin`?" in run("explain", "pair.c", "state.pinn").err


def test_explain_prefers_a_kind_to_a_global_of_its_name(run):
    Path("clash.c").write_text(
        "#include <split.h>\nstruct key { SPLIT_SECRET char bytes[4]; };\n"
        "static struct { int uses; } key;\n"
        "SPLIT_ENTRY void make(SPLIT_NEW struct key *k) { *k = (struct key){0}; key.uses++; }\n"
    )
    done = run("explain", "clash.c", "key.bytes")
    assert "secret" in done.out and not done.err


def test_an_overrun_names_the_inputs_that_decide_it(run):
    Path("part.c").write_text(
        "#include <split.h>\nstatic SPLIT_SECRET char table[16];\n"
        'SPLIT_ENTRY void clear(SPLIT_CHOSEN("any") unsigned row, SPLIT_CHOSEN("any") unsigned at)'
        "\n{ if (row < 4 && at < 5) table[4 * row + at] = 0; }\n"
    )
    done = run("--annotate", "part.c")
    assert "the host gives `row`" in done.out and "the host gives `at`" in done.out


@pytest.mark.parametrize(
    ("writes", "cause"),
    [("r.tag = 1; r.size = 2;", "the padding of a struct"), ("r.size = 2;", "unwritten bytes")],
)
def test_a_leak_of_stale_memory_names_its_cause(run, writes, cause):
    Path("stale.c").write_text(
        "#include <split.h>\n#include <string.h>\nSPLIT_ENTRY void get(SPLIT_OUT char out[8])\n"
        f"{{ struct {{ char tag; int size; }} r; {writes} memcpy(out, &r, 8); }}\n"
    )
    done = run("--annotate", "stale.c")
    assert done.status == 1
    assert f"error[secret-leak]: {cause} reach" in done.out + done.err
