"""No identity shuts out another, and a child does not use its parent's session."""

import pytest

from partitioner import pipeline


def test_sessions_and_handles(safe):
    said = safe("user=1 take user=2 take user=3 take user=0 open make").split()
    assert said[1::2][:3] == ["200,16", "67,8", "22,4"]
    assert said[-2:] == ["ok", "ok"]


def test_the_heap_even_across_sessions(safe):
    # The sessions of another user keep the TA loaded.
    said = safe("user=3 take user=1 open leak open leak allocate user=2 open allocate").split()
    assert 64 <= int(said[4]) < 1000
    assert said[6:] == ["0", "status1", "ok", "ok", "ok"]


def test_stored_objects(safe):
    assert safe("open many=301 store=x user=1 open store=x list") == "ok QUOTA QUOTA ok ok ok x"
    names = safe("open list").split()[1].split(",")
    assert names == sorted(map(str, range(300)))
    assert safe("open delete=7 store=x store=y") == "ok ok ok QUOTA"


def test_objects_above_the_limit_still_load(safe, disk):
    safe("open store=a")
    files = disk.read()
    [name] = (name for name in files if name[24:] == b"a")
    more = {name[:24] + b"%d" % number: files[name] for number in range(400)}
    disk.write({key: data for key, data in files.items() if key[24:] != b"index"} | more)
    assert safe("open load=399 store=b delete=0") == "ok 97 QUOTA ok"


def test_a_child_is_refused_and_opens_its_own(safe):
    assert safe("open make fork locked") == "ok ok 0 0"


@pytest.mark.parametrize(
    ("result", "written", "length", "is_cached"),
    [
        ("void", "unsigned", 4, True),
        ("void", "struct { short words[4]; }", 1, True),
        ("int", "unsigned", 4, False),
        ("void", "unsigned", 1, False),
        ("void", "unsigned char", 1, False),
        ("void", "struct { short words[4]; unsigned status; }", 1, False),
    ],
)
def test_work_that_may_fail_is_not_cached(tmp_path, result, written, length, is_cached):
    (tmp_path / "s.c").write_text(
        f"typedef {result} result; typedef {written} written; enum {{ LENGTH = {length} }};"
        """
    #include <split.h>
    typedef struct { SPLIT_SECRET unsigned char seed[16]; } key;
    result prepare(unsigned char out[16], const unsigned char in[16], written more[LENGTH]);
    static void expand(unsigned char out[16], const key *k) {
        written more[LENGTH];
        prepare(out, k->seed, more);
        for (int i = 0; i < 500; i++) out[i % 16] += out[(i + 1) % 16];
    }
    SPLIT_ENTRY void make(SPLIT_NEW key *k) { k->seed[0] = 1; }
    SPLIT_ENTRY void use(SPLIT_RELEASE("x") unsigned char *out, SPLIT_HANDLE const key *k,
                         SPLIT_CHOSEN("x") unsigned char n) {
        unsigned char round[16];
        expand(round, k);
        *out = round[0] * n + round[1];
    }"""
    )
    spec = tmp_path / "s.split"
    spec.write_text('service s; sources "s.c"; external prepare { reads in; writes out, more; }')
    assert bool(pipeline.load(spec).halves.plan.caches) == is_cached
