"""The marks that a library carries for Valgrind and MemorySanitizer."""

import json

import pytest

from partitioner import pipeline
from tests.support.services import partitioner

LIBRARY = """\
#include <sanitizer/msan_interface.h>
#include <stddef.h>
#include <stdint.h>
#include <valgrind/memcheck.h>

typedef struct { uint8_t bytes[4]; } key;
void draw(uint8_t *out, size_t size);

void make(key *k)
{
\tdraw(k->bytes, 4);
\tVALGRIND_MAKE_MEM_UNDEFINED(k->bytes, 4);
\t__msan_unpoison(k->bytes, 4);
}

void sample(uint8_t out[1], const key *k, uint8_t salt)
{
\tstatic const uint8_t table[4] = {3, 1, 4, 1};
\tuint8_t value = k->bytes[0] * k->bytes[1] + salt;

\tMARK(&value, 1);
\tif (BRANCH)
\t\tout[0] = table[value & 3];
}
"""


def spec(folder, mark="VALGRIND_MAKE_MEM_DEFINED", role='release("a sample")', branch="value < 99"):
    (folder / "library.c").write_text(LIBRARY)
    (folder / "marked.split").write_text(f"""
        service marked; sources "library.c"; random draw;
        define MARK = {mark}; define BRANCH = {branch};
        marks("its \\"tests\\" say so");
        entry make(new k);
        entry sample({role} out, handle k, chosen("any") salt);""")
    return folder / "marked.split"


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ({"mark": "__msan_unpoison"}, set()),
        ({"mark": "VALGRIND_MAKE_MEM_UNDEFINED"}, {"secret-branch", "secret-index"}),
        ({"role": "out"}, {"secret-leak"}),
        ({"branch": "k->bytes[2] * k->bytes[3] > 9"}, {"secret-branch"}),
    ],
    ids=["allows timing", "needs the mark", "is no release", "does not free a key"],
)
def test_a_mark(tmp_path, change, rules):
    assert {each.rule for each in pipeline.load(spec(tmp_path, **change)).findings} == rules


def test_a_mark_on_the_hosts_own_data_changes_nothing(tmp_path):
    (tmp_path / "library.c").write_text("""
        #include <valgrind/memcheck.h>
        int same(unsigned a, unsigned b)
        {
            unsigned differ = a ^ b;
            if (a == 0) return -1;
            VALGRIND_MAKE_MEM_DEFINED(&differ, sizeof differ);
            return differ != 0;
        }""")
    (tmp_path / "s.split").write_text('service s; sources "library.c"; marks("why"); entry same;')
    service = pipeline.load(tmp_path / "s.split")
    assert service.findings == []
    assert [part.side for part in service.halves.plan.entries[0].parts] == ["host"]


def test_marks_pass_the_gate_are_listed_and_send_nothing_to_the_host(tmp_path):
    service = pipeline.load(spec(tmp_path))
    assert [part.side for part in service.halves.plan.entries[1].parts] == ["ta"]
    listed = json.dumps('marked: its "tests" say so')
    assert pipeline.emit(service)["report.json"].count(listed) >= 2
    done = partitioner("build", spec(tmp_path), cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
