"""A half must do what the analysis saw, even if its `pure`, `const` or `restrict` is false."""

import pytest

from partitioner import pipeline
from partitioner.base import lexer
from partitioner.base.errors import UsageError
from tests.support.sources import emit, read, run, write

APART = "__attribute__((noinline)) static"
WIPE = "int wipe(int *p) { return *p = 0; }"
WIPED = "int f(void) { int x = 1; wipe(&x); return x; }"
CLEAR = "{ *to = 1; *other = 0; return *to; }"
CLEARED = "int f(void) { int x[2]; return clear(x + 1, x + 1); }"

# Each gives 0 as it is written, and 1 if the compiler believes it.
FALSE = {
    "pure": f"{APART} __attribute__((pure)) {WIPE} {WIPED}",
    "pure without a result": f"{APART} __attribute__((__pure__)) void wipe(int *p) {{ *p = 0; }}"
    + WIPED,
    "in a macro's argument": f"#define AS(x) __attribute__((cold, x))\n{APART} AS(const) {WIPE}"
    + WIPED,
    "declared later": f"{APART} {WIPE} static int wipe(int *) __attribute__((pure)); {WIPED}",
    "equal arguments": f"{APART} int clear(int *restrict to, int *other) {CLEAR} {CLEARED}",
    "in a macro": f"#define OWN __restrict\n{APART} int clear(int *OWN to, int *other) {CLEAR}"
    + CLEARED,
    "in a typedef": f"typedef int *restrict own; {APART} int clear(own to, int *other) {CLEAR}"
    + CLEARED,
    "in a flag": f"{APART} int clear(int *FLAG to, int *other) {CLEAR} {CLEARED}",
    "a global": f"int x; {APART} int clear(int *restrict to) {{ int *other = &x; {CLEAR} }}"
    "int f(void) { return clear(&x); }",
    "a pointer in memory": f"{APART} int clear(int *restrict to, int **at)"
    f"{{ int *other = *at; {CLEAR} }} int f(void) {{ int x, *p = &x; return clear(&x, &p); }}",
}


def ta_of(folder, source):
    spec = 'service a; sources "a.c"; define FLAG = restrict; entry f -> value; pin ta f;'
    write(folder, {"a.c": source, "a.split": spec})
    service = pipeline.load(folder / "a.split")
    assert service.findings == []
    return service.halves.ta


@pytest.mark.parametrize("name", FALSE)
def test_a_false_promise_does_not_reach_the_compiler(tmp_path, name):
    half = ta_of(tmp_path, FALSE[name])
    assert not {"pure", "__pure__", "const", "restrict", "__restrict"} & set(
        lexer.words(half.files["a.c"])
    )
    assert run(tmp_path, half) == 0


def test_restrict_stays_where_every_call_keeps_it(tmp_path):
    source = f"""
        static int clear(int *restrict to, int *restrict *at);
        static int clear(int *restrict to, int *restrict *at) {{ int *other = *at; {CLEAR} }}
        int f(void) {{ int x, y, *restrict p = &y; return clear(&x, &p); }}
        """
    half = ta_of(tmp_path, source)
    assert half.files["a.c"].count("restrict") == 1
    assert "clear(int *restrict to" in half.files["a.c"]
    assert run(tmp_path, half) == 1


def test_the_word_stays_in_a_string_from_a_flag(tmp_path):
    program = read(tmp_path, "int f(void) { return sizeof TEXT; }", flags=['-DTEXT="a restrict b"'])
    assert run(tmp_path, emit(program, ["f"])) == len("a restrict b") + 1


def test_a_promise_that_cannot_be_taken_out_is_refused(tmp_path):
    with pytest.raises(UsageError, match="this macro gives `pure`"):
        ta_of(tmp_path, f"#include <sys/cdefs.h>\n{APART} __attribute_pure__ {WIPE} {WIPED}")
