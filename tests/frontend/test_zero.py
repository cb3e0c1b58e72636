"""Locals that may be read partly written must start as zeros, or be refused."""

import re

import pytest

from partitioner.base.errors import UsageError
from partitioner.model.analysis import Note
from partitioner.rewrite.edits import Addition, Excerpt
from partitioner.rewrite.index import Index
from partitioner.rewrite.zero import zero_locals
from tests.support.sources import emit, function, one_line, read, run

PRELUDE = """
struct padded { char c; long l; unsigned bits : 3; };
union uneven { char c; long l[2]; };
#define DECLARE(name) struct padded name
#define ALLOCATE(name) char x[4]; char *name = x
static int count(const volatile void *bytes, unsigned long size)
{
    int set = 0;
    while (size--)
        set += ((const volatile char *)bytes)[size] != 0;
    return set;
}
#define SET(x) count(&x, sizeof x)
#define LEAVE_IF(c) if (c) goto out
int n = 5;
"""

# Each body with the number of bytes of `x` that are not zero.
BODIES = {
    "int x; return SET(x);": 0,
    "char *x, y = 0; return SET(x) + y;": 0,
    "short x[2][3] __attribute__((aligned(16))); return SET(x);": 0,
    "volatile struct padded x; /* why */ return SET(x);": 0,
    "union uneven x[2]; return SET(x);": 0,
    "char x[n]; return SET(x);": 0,
    "char x[n], set = SET(x); return set;": 0,
    "for (struct padded x; n;) return SET(x); return 1;": 0,
    "DECLARE(x); return SET(x);": 0,
    "ALLOCATE(p); p[1] = 1; return count(p, 4);": 1,
    "int x = 1; return SET(x);": 1,
    "struct padded x = {1, n, 1}; return SET(x);": 3,
    "const struct padded x = {1, n, 1}; return SET(x);": 3,
    "union uneven x = {0}; return SET(x);": 0,
    "union uneven x = {n}; return SET(x);": 1,
    "union uneven x[3] = {{.l = {1, n}}, [2] = {1}}; return SET(x);": 3,
    "union { struct padded p; char all[24]; } x = {.p = {1, n, 1}}; return SET(x);": 3,
    "char x[4]; if (n) goto out; x[0] = 1; out: return SET(x);": 0,
    "if (!n) goto out; char x[4]; return SET(x); out: return 1;": 0,
    "char x[4]; switch (n) { case 1: x[0] = 1; break; default: break; } return SET(x);": 0,
}


def zeroing(program):
    notes = [
        Note(local.location, each.id, "x")
        for each in program.functions
        for local in each.locals
        if local.name == "x"
    ]
    return zero_locals(Index(program), notes)


def test_every_form_of_declaration_starts_as_zeros(tmp_path):
    source = PRELUDE + "".join(f"int f{i}(void) {{ {body} }}\n" for i, body in enumerate(BODIES))
    program = read(tmp_path, source)
    roots = [f"f{i}" for i in range(len(BODIES))]
    prelude = "".join(f"int {root}(void);" for root in roots)
    wrong = " | ".join(f"(f{i}() != {set}) << {i}" for i, set in enumerate(BODIES.values()))
    assert run(tmp_path, emit(program, roots, zeroing(program)), wrong, prelude) == 0


def test_the_check_sees_a_local_that_is_not_zeroed(tmp_path):
    program = read(tmp_path, PRELUDE + "int f(void) { char x[4]; x[0] = 0; return SET(x); }")
    assert run(tmp_path, emit(program, ["f"])) == 3
    assert run(tmp_path, emit(program, ["f"], zeroing(program))) == 0


def test_a_clone_is_zeroed_too(tmp_path):
    program = read(tmp_path, PRELUDE + "int g(void) { char x[4]; return SET(x); }")
    g = function(program, "g")
    clone = Addition("f", "g", ["int f(void)", Excerpt(g.body)])
    assert run(tmp_path, emit(program, ["f"], [clone, *zeroing(program)])) == 0


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("if (n) goto out; char x[4]; x[0] = 1; out: return SET(x);", "a jump can pass"),
        ("LEAVE_IF(n); char x[4]; x[0] = 1; out: return SET(x);", "a jump can pass"),
        ("switch (n) { char x[4]; default: return SET(x); }", "a jump can pass"),
        ("\n#define BOTH char x[4]; n = SET(x)\nBOTH; return n;", "a macro declares it"),
        ("\n#define FILL char x[4], *p = x; *p = 1\nFILL; return *p;", "a macro declares it"),
        ("\n#define OUT out:\ngoto out; char x[4]; OUT return SET(x);", "a jump can pass"),
        ("goto in; char x[4]; while (n) { n = SET(x); in:; } return 0;", "a jump can pass"),
        ("{ char x[4]; in: n = SET(x); } if (n) goto in; return 0;", "a jump can pass"),
        ("void *to = &&out; goto *to; char x[4]; out: return SET(x);", "a jump can pass"),
        ("switch (n) { char x[4]; if (n) { case 1: return SET(x); } } return 0;", "a jump can"),
        ("union uneven x = (union uneven){1}; return SET(x);", "part of a union"),
    ],
)
def test_what_cannot_be_zeroed_is_refused(tmp_path, body, cause):
    program = read(tmp_path, PRELUDE + f"int f(void) {{ {body} }}")
    with pytest.raises(UsageError) as caught:
        zeroing(program)
    assert re.search(rf"a\.c:\d+:\d+: `x` .*{cause}", one_line(caught.value))
