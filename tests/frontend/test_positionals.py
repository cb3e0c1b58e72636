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
    "return sizeof __PRETTY_FUNCTION__;": len("int f(void)") + 1,
}


@pytest.mark.parametrize(("body", "value"), VALUES.items())
def test_a_value_outlasts_slicing(tmp_path, body, value):
    program = read(tmp_path, f"{PRELUDE}int f(void) {{ {body} }}\n")
    assert run(tmp_path, emit(program, ["f"])) == value


def test_a_function_that_a_macro_renames_keeps_its_name(tmp_path):
    half = emit(read(tmp_path, "int g(void) { return __func__[0]; }"), ["g"])
    half.files["a.c"] = "#define g f\n" + half.files["a.c"]
    assert run(tmp_path, half) == ord("g")


def test_the_check_sees_a_value_that_moves(tmp_path):
    program = read(tmp_path, PRELUDE + "int f(void) { return __LINE__; }\n")
    program.units[0].positionals.clear()
    assert run(tmp_path, emit(program, ["f"])) == 1


@pytest.mark.parametrize("value", ["PAIR", "SUM(NEXT(), NEXT())", "FROM_A_FLAG"])
def test_a_value_that_cannot_be_fixed_is_refused_if_it_is_emitted(tmp_path, value):
    source = f"{PRELUDE}int f(void) {{ return 7; }}\nint g(void) {{ return {value}; }}\n"
    program = read(tmp_path, source, ["-DFROM_A_FLAG=__COUNTER__"])
    assert run(tmp_path, emit(program, ["f"])) == 7
    with pytest.raises(UsageError) as caught:
        emit(program, ["g"])
    assert "a.c:15:22: `__COUNTER__` would have another value" in one_line(caught.value)


def test_assert_is_left_to_the_c_library(tmp_path):
    program = read(tmp_path, "#include <assert.h>\nvoid f(int n) { assert(n); }")
    assert (program.units[0].positionals, function(program, "f").not_copyable) == ([], None)


@pytest.mark.parametrize(
    ("hidden", "reason"),
    [
        ("(void)__func__", "its own name"),
        ("(void)__FUNCTION__", "its own name"),
        ("(void)__PRETTY_FUNCTION__", "its own name"),
        ("(void)__builtin_FUNCTION()", "its own name"),
        ("int x __attribute__((__cleanup__(g)))", "cleanup"),
        ("\nvoid h(void) {\n#undef HIDDEN\n}\n#define HIDDEN", None),
    ],
)
def test_a_macro_cannot_hide_why_a_copy_would_differ(tmp_path, hidden, reason):
    source = f"void g(int *);\n#define HIDDEN {hidden}\nvoid f(void) {{ HIDDEN; }}"
    program = read(tmp_path, source)
    if reason:
        assert reason in function(program, "f").not_copyable
    else:
        assert function(program, "f").not_copyable is None
        assert "#undef" in function(program, "h").not_copyable
