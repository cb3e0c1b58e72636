import json
from html.parser import HTMLParser

import pytest

from partitioner import pipeline, report
from partitioner.model.evidence import Binary, Claim, Evidence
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
        table[i] = (uint8_t)(k->bytes[i % 16] * 7 + i);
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
    assert {(note["file"], note["line"]) for note in facts["host_indices"]} == {("tags.c", 19)}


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


def test_later_steps_fill_in_their_sections(folder, tmp_path):
    proof = Claim(claim=HOSTILE, status="proved", method="a prover")
    report.update(folder, tmp_path, [Evidence(check="proofs", build="TA", claims=[proof])])
    stuck = Evidence(check="trace", build="built TA", failures=["it ran out of steps"])
    report.update(tmp_path, tmp_path, [stuck], Binary(code=12345, data=8, stack=640))
    text = Page((tmp_path / "report.html").read_text()).text
    assert "a prover" in text
    assert "12,345" in text
    assert "it ran out of steps" in text
    assert "holds no proof" not in text
    facts = json.loads((tmp_path / "report.json").read_text())
    assert (facts["proofs"][0]["status"], facts["binary"]["stack"]) == ("proved", 640)
    assert [check["verdict"] for check in facts["checks"]] == ["clean", "incomplete"]
