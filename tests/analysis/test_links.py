"""Which member is taken for the length of a pointer that an external follows."""

import pytest

from partitioner.analyzer import frontend, links
from partitioner.base.errors import UsageError
from partitioner.model.program import Source


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ("char *p; long n;", [(0, 8, 1)]),
        ("long size; int *words;", [(8, 0, 1)]),
        ("int *words; long count;", [(0, 8, 4)]),
        ("int *words; long num_words;", [(0, 8, 4)]),
        ("char *nonce; long nonce_len;", [(0, 8, 1)]),
        ("void *iov_base; long iov_len;", [(0, 8, 1)]),
        ("char *key, *iv; long iv_len, keyLen;", [(0, 24, 1), (8, 16, 1)]),
        ("struct { char *p; long len; } parts[2];", [(0, 8, 1), (16, 24, 1)]),
        ("char *in, *out; long size;", [(0, None, 1), (8, None, 1)]),
        ("char *name; long digest_size;", [(0, None, 1)]),
        ("char *name; char block[8]; long len;", [(0, None, 1)]),
        ("void (*run)(void); long size;", []),
    ],
)
def test_lengths_are_paired_by_name(tmp_path, members, expected):
    (tmp_path / "a.c").write_text(f"struct it {{ {members} }};")
    program = frontend.read([Source(str(tmp_path / "a.c"))])
    (record,) = (each.type for each in program.types if each.name == "struct it")
    found = links.of(record, program)
    assert [(e.pointer, e.length and e.length[0], e.scale) for e in found] == expected


def test_a_length_counts_records_that_another_unit_defines(tmp_path):
    (tmp_path / "a.c").write_text("struct it { struct part *parts; long len; };")
    (tmp_path / "b.c").write_text("struct part { char bytes[24]; };")
    program = frontend.read([Source(str(tmp_path / name)) for name in ("a.c", "b.c")])
    (record,) = (each.type for each in program.types if each.name == "struct it")
    assert [each.scale for each in links.of(record, program)] == [24]
    assert [each.link.scale for each in links.declared(program)] == [24]


def test_pointers_that_multiply_past_the_limit_are_refused(tmp_path):
    (tmp_path / "a.c").write_text("struct it { struct { struct it *next; } slots[1000]; };")
    program = frontend.read([Source(str(tmp_path / "a.c"))])
    (record,) = (each.type for each in program.types if each.name == "struct it")
    with pytest.raises(UsageError, match="`struct it`, which leads to more than 100,000 pointers"):
        links.of(record, program)
