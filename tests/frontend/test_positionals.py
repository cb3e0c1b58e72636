"""`__LINE__` and its like have, in a half, the values that the analysis saw."""

import pytest

from partitioner.base.errors import UsageError
from tests.support.sources import emit, function, one_line, read, run

# Slicing drops the first function, and with it two lines and a count.
PRELUDE = """\
int dropped(void)
{ return __COUNTER__; }
#define HERE __LINE__
#define NEXT() __COUNTER__
#define WHERE() __builtin_LINE()
#define SUM(a, b) ((a) + (b))
#define PAIR (100 * NEXT() + NEXT())
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define TEXT_(a) #a
#define TEXT(a) TEXT_(a)
#define FRESH() JOIN(unused_, __COUNTER__) __attribute__((unused))
#define TWO int FRESH(), FRESH()
"""

SHOWN = "#define SHOWN(a) (100 * (int)sizeof #a + (a))\n"

VALUES = {
    "return __LINE__;": 14,
    "return __COUNTER__;": 1,
    "return 100 * HERE +\nHERE;": 1415,
    "return 100 * NEXT() + NEXT();": 102,
    "int a = SUM(HERE, HERE);\nreturn a + HERE;": 43,
    "return 100 * WHERE() +\nWHERE();": 1415,
    "return TEXT(__LINE__)[1] - '0';": 4,
    "int JOIN(x, __LINE__) = 3;\nreturn x14;": 3,
    "TWO; return 0;": 0,
    "\n#if __LINE__ == 15\nreturn HERE;\n#endif\n": 16,
    'return __builtin_strcmp(__FILE__, "a.c") || __builtin_strcmp(__builtin_FILE(), "a.c");': 0,
    "return SUM(100 * HERE,\nHERE);": 1415,
    "return SHOWN(__builtin_LINE());": 100 * len("__builtin_LINE() ") + 14,
    "return SUM(100 * SUM(HERE, 0),\nSUM(0, HERE));": 1415,
    "return PAIR;": 102,
    "return SUM(100 * NEXT(), NEXT());": 102,
    "TWO; return SUM(({ TWO; 1; }), JOIN(1, 0));": 11,
    "return SHOWN(__LINE__);": 100 * len("__LINE__ ") + 14,
    "return SHOWN(HERE -\nHERE);": 100 * len("HERE - HERE ") - 1,
    "return sizeof __PRETTY_FUNCTION__;": len("int f(void)") + 1,
}


@pytest.mark.parametrize(("body", "value"), VALUES.items())
def test_a_value_outlasts_slicing(tmp_path, body, value):
    flags = ["-include", str(tmp_path / "in/shown.h")]
    files = {"a.c": f"{PRELUDE}int f(void) {{ {body} }}\n", "shown.h": SHOWN}
    assert run(tmp_path, emit(read(tmp_path, files, flags), ["f"])) == value


def test_each_function_of_a_macro_has_its_own_name(tmp_path):
    source = """
    #define LETTER __PRETTY_FUNCTION__[4]
    #define BOTH static int a(void) { return LETTER; } static int b(void) { return LETTER; }
    BOTH
    int f(void) { return 1000 * a() + b(); }
    """
    assert run(tmp_path, emit(read(tmp_path, source), ["f"])) == 97098


@pytest.mark.parametrize(
    ("word", "value"), [("__COUNTER__", 1002), ("__PRETTY_FUNCTION__[4]", 97098)]
)
def test_each_reading_of_a_header_has_its_own_value(tmp_path, word, value):
    readings = "".join(f'#define NAME {name}\n#include "outer.h"\n#undef NAME\n' for name in "ab")
    files = {
        "a.c": PRELUDE + readings + "int f(void) { return 1000 * a() + b(); }\n",
        "outer.h": '#include "inner.h"\n',
        "inner.h": f"static int NAME(void) {{ return {word}; }}\n",
    }
    assert run(tmp_path, emit(read(tmp_path, files), ["f"])) == value


def test_each_unit_has_its_own_value_in_a_header(tmp_path):
    files = {
        "a.c": '#include "u.h"\nint g(void);\nint f(void) { return 1000 * u() + g(); }\n',
        "b.c": PRELUDE + '#include "u.h"\nint g(void) { return u(); }\n',
        "u.h": "static inline int u(void) { return __BASE_FILE__[0] + __COUNTER__; }\n",
    }
    assert run(tmp_path, emit(read(tmp_path, files), ["f"])) == 97099


def test_a_function_that_a_macro_renames_keeps_its_name(tmp_path):
    half = emit(read(tmp_path, "int g(void) { return __func__[0]; }"), ["g"])
    half.files["a.c"] = "#define g f\n" + half.files["a.c"]
    assert run(tmp_path, half) == ord("g")


def test_the_check_sees_a_value_that_moves(tmp_path):
    program = read(tmp_path, PRELUDE + "int f(void) { return __LINE__; }\n")
    program.units[0].positionals.clear()
    assert run(tmp_path, emit(program, ["f"])) == 1


@pytest.mark.parametrize("value", ["EACH(NEXT)", "FROM_A_FLAG"])
def test_a_value_that_cannot_be_fixed_is_refused_if_it_is_emitted(tmp_path, value):
    each = "#define EACH(call) (call() - call())\n"
    source = f"{PRELUDE}{each}int f(void) {{ return 7; }}\nint g(void) {{ return {value}; }}\n"
    program = read(tmp_path, source, ["-DFROM_A_FLAG=__COUNTER__"])
    assert run(tmp_path, emit(program, ["f"])) == 7
    with pytest.raises(UsageError) as caught:
        emit(program, ["g"])
    assert "a.c:16:22: `__COUNTER__` would have another value" in one_line(caught.value)


def test_assert_is_left_to_the_c_library(tmp_path):
    program = read(tmp_path, "#include <assert.h>\nvoid f(int n) { assert(n); }")
    assert (program.units[0].positionals, function(program, "f").not_copyable) == ([], None)


@pytest.mark.parametrize(
    ("hidden", "reason"),
    [
        ("(void)FROM_A_FLAG", "its own name"),
        ("int x __attribute__((__cleanup__(g)))", "cleanup"),
        ("\nvoid h(void) {\n#undef HIDDEN\n}\n#define HIDDEN", None),
    ],
)
def test_a_macro_cannot_hide_why_a_copy_would_differ(tmp_path, hidden, reason):
    source = f"void g(int *);\n#define HIDDEN {hidden}\nvoid f(void) {{ HIDDEN; }}"
    program = read(tmp_path, source, ["-DFROM_A_FLAG=__func__"])
    if reason:
        assert reason in function(program, "f").not_copyable
    else:
        assert function(program, "f").not_copyable is None
        assert "#undef" in function(program, "h").not_copyable
