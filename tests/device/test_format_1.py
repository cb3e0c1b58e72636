"""Format 1 does not say what was secret, and what may have been never loads as public."""

import json

import pytest

from partitioner import optee, pipeline
from partitioner.base.errors import UsageError

SOURCE = """#include <split.h>
typedef struct { %s } key;
static unsigned char tries, count;
SPLIT_ENTRY void make(SPLIT_NEW key *k) { k->seed[0] = 1; tries++; count++; }
struct first { unsigned char seed[4], label; };
void from_first(key *k, const struct first *old) { k->label = old->label; }
struct safe { SPLIT_SECRET unsigned char seed[4]; unsigned char label; };
void from_safe(key *k, const struct safe *old) { k->label = old->label; }
struct hidden { SPLIT_SECRET unsigned char tries; };
void from_hidden(const struct hidden *old) { count = 1; }
struct plain { unsigned char code; };
void from_plain(const struct plain *old) { count = old->code; }
"""
SAME = "SPLIT_SECRET unsigned char seed[4]; unsigned char label;"
SWAPPED = "unsigned char label; SPLIT_SECRET unsigned char seed[4];"
UUID = "7f0c7b5e-0000-4000-8000-000000000001"
RELEASED = 'released "1/service.json";'


def load(folder, fields=SAME, options="", words=""):
    (folder / "s.c").write_text(SOURCE % fields)
    spec = f'service s; uuid "{UUID}"; sources "s.c"; kind key {{ store; {options} }}'
    (folder / "s.split").write_text(f"{spec} persistent tries, count; storage rpmb; {words}")
    return pipeline.load(folder / "s.split")


def readers(service):
    """Which of a key's schemas take format 1, and the globals that each of the state's takes."""
    layout = optee.emit(service).wire
    return (
        [bool(schema.positions) for schema in layout.kind("key").format.schemas],
        [" ".join(each.name for each in schema.variables) for schema in layout.state.schemas],
    )


@pytest.fixture
def folder(tmp_path):
    """With what the first release generated in 1/, as far as it is read."""
    kind = {"name": "key", "tag": 1753612063, "stored": [[0, 5]]}
    service = {"format": 1, "operations": [], "kinds": [kind], "storage": "rpmb"}
    service["persistent"] = [{"name": "tries", "size": 1}]
    labels = [[0, 4, "secret, trusted"], [4, 5, "public, chosen"]]
    report = {"kinds": [{"name": "key", "labels": labels}]}
    report["globals"] = [{"name": "tries", "labels": [[0, 1, "public, trusted"]]}]
    (tmp_path / "1").mkdir()
    (tmp_path / "1/.partitioner").touch()
    for name, facts in (("service", service), ("report", report)):
        (tmp_path / f"1/{name}.json").write_text(json.dumps(facts | {"uuid": UUID, "version": 1}))
    return tmp_path


@pytest.mark.parametrize(
    ("options", "words", "keys", "variables"),
    [
        ("", "", [True], ["tries count"]),
        ("formerly old;", "rename code as count;", [False], ["tries count"]),
        ("rename a as label;", "migrate from_plain;", [False], ["tries count", ""]),
        ("migrate from_first, from_safe;", "migrate from_hidden;", [False] * 3, ["count", ""]),
        (
            'migrate from_first, from_safe; was_public("x") label;',
            'migrate from_plain; was_public("x") code;',
            [False, False, True],
            ["tries count", "code"],
        ),
        ("migrate from_first, from_safe;", RELEASED, [False, False, True], ["tries"]),
    ],
)
def test_only_what_is_shown_to_have_been_public(folder, options, words, keys, variables):
    assert readers(load(folder, SAME, options, words)) == (keys, variables)


def test_generate_names_the_field(folder):
    for fields, options, name in ((SWAPPED, "", "label"), (SAME, "migrate from_first;", "seed")):
        with pytest.raises(UsageError, match="strand") as refusal:
            readers(load(folder, fields, options, RELEASED))
        [note] = refusal.value.diagnostic.notes
        assert note.startswith(f"in `key`, `{name}` is public")
    (folder / "1/report.json").unlink()
    with pytest.raises(UsageError, match="strand") as refusal:
        readers(load(folder, SAME, "", f"{RELEASED} migrate from_hidden;"))
    assert refusal.value.diagnostic.notes[0].startswith("the global `tries` is public")
    with pytest.raises(UsageError, match="nothing is loaded as `lable`"):
        readers(load(folder, SAME, 'was_public("x") lable;'))


def test_the_output_of_the_first_release_is_heard_before_it_is_replaced(folder):
    with pytest.raises(UsageError, match="make secrets public"):
        pipeline.generate(load(folder, SWAPPED), folder / "1")
    report = pipeline.generate(load(folder), folder / "1") / "report.json"
    assumed = json.loads(report.read_text())["storage"]["assumed_public"]
    assert assumed == ["key.label", "tries", "count"]
