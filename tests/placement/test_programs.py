"""Each small program is placed as its comments say, and behaves as its unsplit source does."""

import functools
import re
import subprocess

import pytest

from partitioner import pipeline, recheck
from tests.placement.expectations import PROGRAMS, expected, observed, placed_whole
from tests.support import differential
from tests.support.differential import adapters
from tests.support.services import ROOT

SOURCES = {
    PROGRAMS / "hoists.c": PROGRAMS / "hoists.c",
    PROGRAMS / "not_hoisted.c": PROGRAMS / "not_hoisted.c",
    PROGRAMS / "cuts.c": PROGRAMS / "cuts.c",
    PROGRAMS / "forms.c": PROGRAMS / "forms.c",
    PROGRAMS / "meanings.c": PROGRAMS / "meanings.c",
    PROGRAMS / "macros.c": PROGRAMS / "macros.c",
    PROGRAMS / "passive.split": PROGRAMS / "passive.c",
    PROGRAMS / "files.split": PROGRAMS / "files/entries.c",
}
TICKET = ROOT / "examples/ticket/ticket.c"
CLAIMS = [
    pytest.param(service, entry, claims, id=f"{service.stem}-{entry}")
    for service, source in SOURCES.items()
    for entry, claims in expected(source).items()
]

load = functools.cache(pipeline.load)


def plan_of(service, entry):
    return next(plan for plan in load(service).halves.plan.entries if plan.name == entry)


@pytest.mark.parametrize(("service", "entry", "claims"), CLAIMS)
def test_entry_is_placed_as_its_comment_says(service, entry, claims):
    assert load(service).findings == []
    found = observed(plan_of(service, entry))
    assert {claim: found[claim] for claim in claims} == claims


@pytest.mark.stress
@pytest.mark.parametrize("path", [*SOURCES, TICKET], ids=lambda path: path.stem)
def test_service_behaves_as_its_source(path, tmp_path, stress):
    service = load(path)
    files = adapters.emit(service)
    assert recheck.check(service, files, tmp_path).verdict == "clean"
    programs = adapters.build_both(service, tmp_path, files)
    entries = service.interface.entries
    calls = (2000 if stress else 40) * len(entries)
    successes = differential.compare(service.interface, programs, calls=calls)
    assert [entry.name for entry in entries if successes[entry.name] < 2] == []


def test_comparison_catches_a_cache_that_is_spoilt_on_its_second_use(tmp_path):
    right, wrong = "authenticate(*tag, *round_keys, seat);", "(*round_keys)[3][3]++;"
    service = load(TICKET)
    files = adapters.emit(service)
    files["ta/src/ticket.c"] = files["ta/src/ticket.c"].replace(right, right + wrong)
    programs = adapters.build_both(service, tmp_path, files)
    with pytest.raises(differential.Difference, match="issue after"):
        differential.compare(service.interface, programs, calls=20)


def test_example_is_cut_before_and_after_and_has_a_hoist():
    found = observed(plan_of(TICKET, "issue"))
    assert found["parts"] == ["host", "ta", "host"]
    assert (found["hoisted"], found["crosses"]) == (["expand_key"], ["tag"])


def test_manual_shows_the_code_that_is_generated():
    halves = load(TICKET).halves
    texts = [TICKET.read_text(), halves.ta.files["ticket.c"], halves.host.files["ticket.c"]]
    shown = re.findall(
        r"```c\n(.*?)```", (ROOT / "docs/internals/placement.md").read_text(), re.DOTALL
    )
    assert [snippet in text for snippet, text in zip(shown, texts, strict=True)] == [True] * 3


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_rewritten_code_has_no_warning(path, tmp_path):
    halves = load(path).halves
    for side, half in (("ta", halves.ta), ("host", halves.host)):
        for name, text in half.files.items():
            (tmp_path / side / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / side / name).write_text(text)
        flags = ["-fsyntax-only", "-Wall", "-Wextra", "-Wshadow", "-Werror"]
        for unit in half.units:
            command = ["clang-19", *flags, f"-I{ROOT}/annotations", tmp_path / side / unit]
            subprocess.run(command, check=True)


def test_only_the_declassified_bytes_of_a_buffer_cross():
    (ta_part, _) = plan_of(PROGRAMS / "cuts.c", "after").parts
    assert [(each.name, each.bytes) for each in ta_part.outputs] == [("tag", (0, 16))]


def test_input_that_only_the_host_reads_is_not_sent():
    (_, ta_part) = plan_of(PROGRAMS / "cuts.c", "long_message").parts
    assert "message" not in [each.name for each in ta_part.inputs]


def test_entries_share_the_cache_within_its_limit():
    # Three entries hoist four calls, of which three are the same work.
    assert load(PROGRAMS / "files.split").halves.plan.caches["key"].size == 80


def test_functions_go_only_where_they_are_needed():
    halves = load(PROGRAMS / "files.split").halves
    sides = {each.name: each.side for each in halves.functions}
    wanted = {"forget": "ta", "prepare": "ta", "sealed": "ta", "nonce": "host", "stir": "both"}
    assert {name: sides[name] for name in wanted} == wanted
    assert sides["never_called"] == "unused"
    assert all(each.why for each in halves.functions)
    assert "never_called" not in "".join([*halves.ta.files.values(), *halves.host.files.values()])
    assert "prepare" not in "".join(halves.host.files.values())


def test_declassification_of_a_spec_is_in_the_source_of_the_ta():
    halves = load(PROGRAMS / "files.split").halves
    assert 'SPLIT_DECLASSIFY(out, 16, "a \\042tag\\042 */");' in "".join(halves.ta.files.values())
    assert "SPLIT_DECLASSIFY" not in "".join(halves.host.files.values())


def test_whole_has_no_cut_and_no_cache():
    service = load(PROGRAMS / "cuts.c")
    halves = placed_whole(service).halves
    assert {tuple(part.side for part in plan.parts) for plan in halves.plan.entries} == {("ta",)}
    assert (halves.plan.caches, halves.clones) == ({}, {})


def test_line_ends_and_a_byte_order_mark_change_nothing(tmp_path):
    copy = tmp_path / "a folder" / TICKET.name
    copy.parent.mkdir()
    copy.write_bytes(b"\xef\xbb\xbf" + TICKET.read_bytes().replace(b"\n", b"\r\n"))
    theirs, ours = pipeline.load(copy).halves, load(TICKET).halves
    assert (theirs.ta.files, theirs.host.files) == (ours.ta.files, ours.host.files)
