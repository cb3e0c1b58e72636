import json
from html.parser import HTMLParser
from typing import get_args, get_type_hints

import pytest
from msgspec.structs import replace

from partitioner import pipeline, report
from partitioner.base.diagnostics import Diagnostic
from partitioner.model.evidence import GATE, Binary, Claim, Evidence
from partitioner.report.trusted import code_lines

HOSTILE = "</td><script>alert(1)</script><!-- /proofs -->"
SOURCE = f"""\
#include <split.h>
#include <stddef.h>
#include <stdint.h>
/* {HOSTILE} */
typedef struct {{ uint8_t bytes[16]; }} key;
SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
SPLIT_ENTRY void make(SPLIT_NEW key *k) {{ entropy(k->bytes, 16); }}
static void schedule(uint8_t table[256], const key *k)
{{
    for (int i = 0; i < 256; i++)
        table[i] = (uint8_t)(k->bytes[i % 16] * k->bytes[(i + 1) % 16] + i);
}}
SPLIT_ENTRY void tag(SPLIT_RELEASE("{HOSTILE}") uint8_t out[4], SPLIT_HANDLE const key *k,
                     SPLIT_CHOSEN("any text") SPLIT_LEN(size, 100) const uint8_t *text, size_t size)
{{
    uint8_t table[256];
    schedule(table, k);
    for (size_t i = 0; i < size; i++)
        out[i % 4] += table[text[i]];
}}
SPLIT_ENTRY uint8_t twice(uint8_t value) {{ return (uint8_t)(2 * value); }}
"""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append({"tag": tag, **dict(attributes)})

    def handle_data(self, data):
        self.text += data

    def classes(self, line):
        (element,) = (e for e in self.elements if e.get("id") == f"f0-{line}")
        return set(element.get("class", "").split())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    source = tmp_path_factory.mktemp("report") / "tags.c"
    source.write_text(SOURCE)
    return pipeline.generate(pipeline.load(source), source.parent / "out")


@pytest.fixture(scope="module")
def facts(folder):
    return json.loads((folder / "report.json").read_text())


@pytest.fixture(scope="module")
def page(folder):
    return Page((folder / "report.html").read_text())


def test_every_crossing_has_its_size_and_label(facts):
    _, tag, twice = facts["entries"]
    assert {(c["name"], c["direction"], c["bytes"], c["label"]) for c in tag["crossings"]} == {
        ("k", "in", 8, "handle"),
        ("text", "in", 100, "chosen"),
        ("size", "in", 8, "chosen"),
        ("out", "out", 4, "released"),
    }
    assert (tag["calls"], twice["calls"], twice["crossings"]) == (1, 0, [])


def test_reasons_caches_and_indices_are_listed(facts):
    assert [(r["subject"], r["why"], r["line"]) for r in facts["reasons"]] == [
        ("tag(out)", HOSTILE, 13),
        ("tag(text)", "any text", 14),
    ]
    assert [(h["function"], h["entry"]) for h in facts["hoisted"]] == [("schedule", "tag")]
    assert facts["kinds"][0]["cache_bytes"] >= 256
    assert facts["accesses"]["proved"] > 0
    assert (facts["accesses"]["waived"], facts["unproved"]) == (0, [])


def test_every_trusted_file_is_counted(facts, folder):
    counted = {file["file"]: file["lines"] for file in facts["trusted"]["files"]}
    assert set(counted) == {str(p.relative_to(folder)) for p in folder.glob("ta/**/*.[chS]")}
    assert facts["trusted"]["lines"] == sum(counted.values())
    assert code_lines('/* a\n b */ x;\n\n// c\ns = "/*";\ny; /* d */\n/* e */\n') == 3


def test_the_source_is_coloured_by_label_and_side(page):
    assert page.classes(11) == {"on-ta", "secret"}
    assert "cached" in page.classes(17)
    assert page.classes(21) == {"on-host", "forged"}


def test_the_page_is_self_contained_and_users_text_stays_text(page):
    assert page.text.count(HOSTILE) == 4  # the reasons, the crossings, and twice in the source
    assert not {"script", "link", "img", "iframe"} & {element["tag"] for element in page.elements}
    targets = {f"#{element.get('id')}" for element in page.elements}
    assert {element["href"] for element in page.elements if "href" in element} <= targets


def test_the_graph_puts_each_side_on_its_side_of_the_boundary(page):
    boundary = int(next(e for e in page.elements if e["tag"] == "line")["x1"])
    groups = [e["class"] for e in page.elements if e["tag"] == "g"]
    boxes = [int(e["x"]) for e in page.elements if e["tag"] == "rect" and "rx" in e]
    assert set(groups) == {"in-api", "in-host", "in-ta", "in-cached"}
    for group, x in zip(groups, boxes, strict=True):
        assert (x > boundary) == (group in ("in-ta", "in-cached"))


BINARY = Binary(code=12345, data=8, stack=640, elf_sha256="e1f", ta_sha256="7a")
CLEAN = [Evidence(check=name, build="TA") for name in GATE]


def statuses(folder):
    verdict = json.loads((folder / "report.json").read_text())["verdict"]
    return verdict["result"], {row["check"]: row["status"] for row in verdict["checks"]}


def build_into(target, folder, evidence):
    facts = (folder / "report.json").read_text()
    report.save(report.of_build(facts, target, evidence, BINARY), target)
    return statuses(target)


def test_a_report_without_a_binary_claims_only_the_analysis(folder):
    result, checks = statuses(folder)
    assert (result, checks.pop("analysis")) == ("incomplete", "passed")
    assert set(checks.values()) == {"not run"}


@pytest.mark.parametrize("check", range(len(GATE)))
@pytest.mark.parametrize(
    ("change", "result", "status"),
    [
        ({}, "passed", "passed"),
        (None, "incomplete", "not run"),
        ({"gaps": ["`f` was not run"]}, "incomplete", "incomplete"),
        ({"failures": ["it ran out of steps"]}, "failed", "failed"),
        ({"findings": [Diagnostic(rule="secret-leak", message=HOSTILE)]}, "failed", "failed"),
    ],
)
def test_the_verdict_is_the_worst_of_the_checks(folder, tmp_path, check, change, result, status):
    changed = [] if change is None else [replace(CLEAN[check], **change)]
    verdict, checks = build_into(tmp_path, folder, [*CLEAN[:check], *changed, *CLEAN[check + 1 :]])
    assert (verdict, checks[GATE[check]]) == (result, status)
    assert f"{result.capitalize()}." in Page((tmp_path / "report.html").read_text()).text


def test_proofs_join_the_report_of_a_build_until_their_sources_change(folder, tmp_path):
    facts = (folder / "report.json").read_text()
    claim = Claim(claim=HOSTILE, status="failed", method="a prover")
    proofs = Evidence(check="proofs", build="TA", failures=["a goal is open"], claims=[claim])
    build_into(tmp_path, folder, CLEAN)
    report.add(facts, tmp_path, [proofs], "prove")
    text = Page((tmp_path / "report.html").read_text()).text
    assert all(word in text for word in ("Failed.", "a prover", "a goal is open", "12,345"))
    assert build_into(tmp_path, folder, CLEAN)[1]["proofs"] == "failed"

    other = json.loads(facts)
    other["sources"][0]["sha256"] = "0"
    report.add(json.dumps(other), tmp_path, [proofs], "prove")
    result, checks = statuses(tmp_path)
    assert (result, checks["proofs"]) == ("passed", "stale")
    assert "a prover" not in Page((tmp_path / "report.html").read_text()).text


def test_a_trace_of_another_build_does_not_stand_for_the_gate(folder, tmp_path):
    build_into(tmp_path, folder, [each for each in CLEAN if each.check != "trace"])
    report.add((folder / "report.json").read_text(), tmp_path, CLEAN, "ct")
    assert statuses(tmp_path)[0] == "incomplete"


def test_every_check_has_its_row(folder):
    kinds = get_args(get_type_hints(Evidence)["check"])
    assert set(statuses(folder)[1]) == {"analysis", *kinds}


def test_no_proof_holds_for_files_that_were_edited_since(folder, tmp_path):
    facts = (folder / "report.json").read_text()
    report.add(facts, tmp_path, [Evidence(check="proofs", build="TA")], "prove")
    report.save(report.of_build(facts, tmp_path, CLEAN, BINARY, edited=True), tmp_path)
    assert statuses(tmp_path)[1]["proofs"] == "stale"
