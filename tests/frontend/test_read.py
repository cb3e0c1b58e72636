"""What the front end reports of a program, and what it refuses."""

import re
import subprocess

import msgspec
import pytest

from partitioner.analyzer import frontend
from partitioner.base.errors import UsageError
from partitioner.model.interface import SecretObject
from partitioner.model.program import Source
from tests.support.sources import function, one_line, read, text, write


def ir(bitcode) -> str:
    command = ["clang-19", "--target=aarch64-linux-gnu", "-w", "-S", "-emit-llvm", "-o", "-"]
    command += ["-Xclang", "-disable-llvm-passes", "-x", "ir", "-"]
    return subprocess.run(command, input=bitcode, check=True, capture_output=True).stdout.decode()


def defined_in(bitcode) -> set[str]:
    pattern = r"^(?:define [^@]*@([\w.]+)\(|@(\w[\w.]*) = (?!private|external))"
    return {a or b for a, b in re.findall(pattern, ir(bitcode), re.MULTILINE)}


def body_of(bitcode, name: str) -> str:
    return re.search(rf"^define [^@]*@{name}\(.*?^}}", ir(bitcode), re.MULTILINE | re.DOTALL)[0]


def names(annotations) -> list[str]:
    return sorted(annotation.name for annotation in annotations)


CLASHES = {
    "h.h": """
        static inline int same(int x) { static const int t[2] = {1, 2}; return t[x] + "ab"[x]; }
        static inline int differs(void) { return LEVEL; }
        static inline int counts(void) { static int n; return n++; }
        inline int c99(void) { return 4; }
        """,
    "a.c": """
        #define LEVEL 1
        #include "h.h"
        static int helper(void) { return 1; }
        static void unused(void) {}
        static int tentative;
        int f(void) { { static int n; n++; } static int n; return helper() + c99() + n; }
        """,
    "b.c": """
        #define LEVEL 2
        #include "h.h"
        static int helper(void) { return 2; }
        static int f(void) { return helper(); }
        int labelled(void) __asm__("other_name");
        int labelled(void) { return f() + same(0); }
        """,
}


def test_ids_are_the_symbols_of_the_bitcode(tmp_path):
    program = read(tmp_path, CLASHES)
    ids = [symbol.id for symbol in [*program.functions, *program.globals]]
    assert sorted(ids) == sorted(defined_in(program.bitcode))
    assert set(ids) == {
        *("f", "f.b", "f.n", "f.n.2", "helper.a", "helper.b", "unused", "tentative", "c99"),
        *("same", "same.t", "differs.a", "differs.b", "other_name"),
        *("counts.a", "counts.b", "counts.n.a", "counts.n.b"),
    }
    assert function(program, "other_name").references == ["f.b", "same"]
    assert [call.callee for call in function(program, "f").calls] == ["helper.a", "c99"]


def test_reading_twice_gives_the_same_bytes(tmp_path):
    first = read(tmp_path, CLASHES)
    bitcode = first.bitcode
    second = read(tmp_path, CLASHES)
    assert msgspec.json.encode(first) == msgspec.json.encode(second)
    assert bitcode == second.bitcode


def test_debug_information_names_files_as_locations_do(tmp_path):
    files = {
        "x y/a.c": '#include "../h.h"\nint f(void) { return g(); }',
        "h.h": "// g\nint g(void) {\n return 1; }",
    }
    program = read(tmp_path, files)
    place = function(program, "g").location
    assert (place.file, place.line, place.column) == (str(tmp_path / "in/h.h"), 2, 5)
    assert f'filename: "{place.file}"' in ir(program.bitcode)
    assert re.search(r'DISubprogram\(name: "g".* line: 2,', ir(program.bitcode))


def test_annotations_merge_over_declarations_and_units(tmp_path):
    program = read(
        tmp_path,
        {
            "a.c": """
                #include <split.h>
                struct key;
                SPLIT_ENTRY int f(SPLIT_CHOSEN("any") SPLIT_LEN(n * 2, 8 + 8) const char *in,
                                  unsigned n, SPLIT_OUT char out[4], struct key *k);
                extern SPLIT_SECRET int root;
                """,
            "b.c": """
                #include <split.h>
                struct key;
                int f(const char *, unsigned, char *, SPLIT_HANDLE struct key *);
                SPLIT_TA int f(const char *in, unsigned n, char *out, struct key *k) { return 0; }
                int root;
                """,
            "c.c": "#include <split.h>\nstruct SPLIT_PUBLIC key { SPLIT_SECRET int x; };",
        },
    )
    f = function(program, "f")
    data, _, out, key = f.parameters
    assert (f.defined, f.unit, names(f.annotations)) == (True, 1, ["entry", "ta"])
    assert {(a.name, a.text, a.number) for a in data.annotations} == {
        ("chosen", "any", None),
        ("len", "n * 2", 16),
    }
    assert (out.type.category, out.type.count, names(out.annotations)) == ("array", 4, ["out"])
    assert (names(key.annotations), names(key.type.element.annotations)) == (["handle"], ["public"])
    assert names(program.globals[0].annotations) == ["secret"]


def test_types_have_the_targets_layout_and_end(tmp_path):
    program = read(
        tmp_path,
        """
        typedef struct node { char c; unsigned low : 3, high : 9; struct node *next;
                              union { long l; short s[2]; }; } node;
        void f(const node *n) {}
        """,
    )
    node = function(program, "f").parameters[0].type.element
    assert (node.name, node.size, node.align, node.const) == ("node", 24, 8, True)
    assert [(f.name, f.offset, f.bits) for f in node.fields] == [
        ("c", 0, None), ("low", 1, (8, 3)), ("high", 1, (11, 9)), ("next", 8, None), ("", 16, None),
    ]  # fmt: skip
    assert not node.fields[0].type.signed
    assert (node.fields[3].type.element.size, node.fields[3].type.element.fields) == (24, [])
    assert sorted(named.name for named in program.types) == ["node", "struct node"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("int f(void) { return 1 }", r"a\.c:2:23: expected ';'"),
        ('#include "gone.h"', r"a\.c:2:10: 'gone.h' file not found"),
        ("int f(void) { return g(); }", r"a\.c:2:22: call to undeclared function 'g'"),
        ("SPLIT_ENTRY int x;", r"a\.c:2:1: `SPLIT_ENTRY` means nothing here: .* a function"),
        ("SPLIT_SECRET int f(void);", "`SPLIT_SECRET` means nothing here"),
        ("typedef SPLIT_SECRET int word;", "`SPLIT_SECRET` means nothing here"),
        ("void f(void) { SPLIT_OUT int x; }", "`SPLIT_OUT` means nothing here"),
        ("void f(void (*g)(SPLIT_SECRET int));", "`SPLIT_SECRET` means nothing here"),
        ("SPLIT_SECRET struct key { int x; };", r"a\.c:2:1: .* attached to nothing"),
        ("int f(int x) { return (SPLIT_SECRET int)x; }", "attached to nothing"),
        ("SPLIT_HOST;", "nothing"),
        ("int key = 1; extern SPLIT_SECRET int key;", r"a\.c:2:21: .* attached to nothing"),
        ("void f(SPLIT_LEN(n, -1) char *p, int n);", "maximum of `SPLIT_LEN`"),
        ("__attribute__((constructor)) void f(void) {}", "constructors .* not supported"),
    ],
)
def test_bad_source_gives_one_message(tmp_path, source, message):
    with pytest.raises(UsageError) as caught:
        read(tmp_path, f"#include <split.h>\n{source}\n")
    assert re.search(message, one_line(caught.value))
    assert "\n" not in one_line(caught.value)


def test_a_type_that_doubles_at_every_level_is_refused_only_where_it_is_used(tmp_path):
    levels = "".join(f"struct s{n + 1} {{ struct s{n} a, b; }};" for n in range(40))
    declared = f"struct s0 {{ char c; }}; {levels} void f(struct s40 *s)"
    left, right = read(tmp_path, f"{declared};").functions[0].parameters[0].type.element.fields
    assert left.type.fields is right.type.fields
    with pytest.raises(UsageError, match="more than 10000 nested fields"):
        read(tmp_path, f"{declared} {{}}")


def test_a_type_that_nests_too_deeply_is_refused(tmp_path):
    levels = "".join(f"struct s{n + 1} {{ struct s{n} a; }};" for n in range(100))
    with pytest.raises(UsageError, match="nested more than 64 deep"):
        read(tmp_path, "struct s0 { char c; };" + levels)


def test_a_long_chain_of_branches_is_read(tmp_path):
    chain = " else ".join(f"if (x == {n}) return {n};" for n in range(600))
    (function,) = read(tmp_path, f"int f(int x) {{ {chain} return 0; }}").functions
    assert len(function.failures) == 601


def test_the_front_end_keeps_to_the_limit_on_memory(tmp_path, monkeypatch):
    monkeypatch.setenv("PARTITIONER_MEBIBYTES", "256")
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(30))
    with pytest.raises(UsageError, match="limit of 256 MiB"):
        read(tmp_path, f"#define M0 1,\n{doubling}char many[] = {{M30}};")


def test_a_duplicate_definition_names_both_places(tmp_path):
    with pytest.raises(UsageError, match=r"b\.c:2: `f` is defined twice: .*a\.c:1"):
        read(tmp_path, {"a.c": "void f(void) {}", "b.c": "// b\nvoid f(void) {}"})


def test_a_missing_source_and_a_bad_flag_are_named(tmp_path):
    with pytest.raises(UsageError, match=r"cannot read .*gone\.c: No such file"):
        frontend.read([Source(str(tmp_path / "gone.c"))])
    with pytest.raises(UsageError, match="-fno-such-flag"):
        read(tmp_path, "int x;", flags=["-fno-such-flag"])


def test_a_strong_definition_wins_over_a_weak_one(tmp_path):
    files = {
        "a.c": "__attribute__((weak)) int f(void) { return 1; }",
        "b.c": "int f(void) { return 2; }",
    }
    program = read(tmp_path, files)
    assert function(program, "f").unit == 1
    assert "ret i32 2" in body_of(program.bitcode, "f")


def test_a_secret_in_a_constant_expression_is_named_as_the_cause(tmp_path):
    source = "#include <split.h>\nSPLIT_SECRET const int pin = 7;\nconst int copy = pin;"
    with pytest.raises(UsageError) as caught:
        read(tmp_path, source)
    assert "a secret is no constant" in caught.value.diagnostic.fix


def test_reads_of_secret_constants_are_not_folded(tmp_path):
    program = read(
        tmp_path,
        """
        #include <split.h>
        SPLIT_SECRET static const int scalar = 1234;
        SPLIT_SECRET const char table[2] = {1, 2};
        static const struct { SPLIT_SECRET int part; } record[1] = {{1234}};
        static const int named = 1234;
        int a(void) { return scalar; }
        int b(void) { if (table[0]) return 1; return 0; }
        int c(void) { if (record[0].part) return 1; return 0; }
        int d(void) { SPLIT_SECRET const int local = 1234; return local; }
        int e(void) { return named; }
        """,
    )
    assert "ret i32 1234" in body_of(program.bitcode, "e")
    program = frontend.with_secrets(program, [SecretObject("named", program.globals[3].location)])
    optimised = frontend.optimised_bitcode(program, ["-O2"])
    for name in "abcde":
        assert "ret i32 1234" not in body_of(program.bitcode, name)
        assert "load" in body_of(program.bitcode, name)
    for name in "abce":
        assert "load" in body_of(optimised, name)


def test_optimised_bitcode_keeps_the_ids_that_are_asked_for(tmp_path):
    program = read(tmp_path, CLASHES)
    optimised = frontend.optimised_bitcode(program, ["-O2"], keep=["helper.b"])
    assert {"f", "helper.b", "f.n"} <= defined_in(optimised)
    assert not {"helper.a", "unused"} & defined_in(optimised)
    assert "alloca" not in ir(optimised) and "DILocation" in ir(optimised)


def test_intrinsics_are_inlined_and_the_users_functions_are_not(tmp_path):
    program = read(
        tmp_path,
        """
        #include <arm_neon.h>
        static inline __attribute__((always_inline)) int16x8_t twice(int16x8_t v)
        { return vaddq_s16(v, v); }
        void f(int16_t *p) { vst1q_s16(p, twice(vld1q_s16(p))); }
        """,
    )
    assert defined_in(program.bitcode) == {f.id for f in program.functions} == {"f", "twice"}
    assert "@twice" in body_of(program.bitcode, "f")


def test_questions_about_a_unit(tmp_path):
    files = {
        "a.c": "#define COUNT 3\n#define hash(x) lib_hash(x, COUNT)\nenum { LOW = -2 }; int v;",
        "b.c": "#define COUNT 4\ntypedef struct { long a[COUNT]; } key;",
    }
    program = read(tmp_path, files)
    questions = ["COUNT", "LOW * 2", "sizeof(key)", "COUNTT", "v", "1.5", "1) + (2", "1 +", "-1ul"]
    assert frontend.evaluate(program, questions) == [3, -4, 32, *[None] * 5, 2**64 - 1]
    assert frontend.evaluate(program, ["COUNT"], unit=1) == [4]
    assert frontend.find_type(program, "key[2]").size == 64
    assert frontend.find_type(program, "keys") is None
    assert frontend.expand(program, "hash(a)") == "lib_hash(a, 3)"
    assert frontend.expand(program, "plain") is None


def test_a_linked_source_finds_headers_beside_the_link(tmp_path):
    write(tmp_path, {"real/a.c": '#include "n.h"\nint a[N];', "link/n.h": "#define N 3"})
    (tmp_path / "link/a.c").symlink_to(tmp_path / "real/a.c")
    program = frontend.read([Source(str(tmp_path / "link/a.c"))])
    assert program.globals[0].type.count == 3


BODY = """
    #define TWO(x) x++; x++
    #define CHECK(c) if (!(c)) goto out
    #define BUMP() (total += 1)
    #define SAME(x) x
    #define renamed real_name
    int renamed(int, int);
    int f(int n, const char in[4]) {
        int total = 0, *p = &total, (*g)(int, int) = renamed;
        struct local { int x; } hidden;
        const char copy[sizeof n] = {0}, vla_source = 1;
        TWO(n);
        if (n) { BUMP(); } else return n;
        CHECK(SAME(n));
        for (int i = 0; i < n; i++) { char vla[n]; *p += renamed(i, in[0]); }
        if (total < 0) return total;
    out:
        return -1;
    }
    """


@pytest.fixture(scope="module")
def body(tmp_path_factory):
    return function(read(tmp_path_factory.mktemp("body"), BODY), "f")


def test_statements_never_split_an_expansion(body):
    statements = body.statements[3:]
    assert [(s.kind, s.jumps, len(s.children)) for s in statements] == [
        ("macro", [], 0),
        ("if", ["return"], 2),
        ("if", ["goto"], 0),
        ("loop", [], 0),
        ("if", ["return"], 1),
        ("label", ["label", "return"], 0),
    ]
    assert [text(s.range) for s in statements[:3:2]] == ["TWO(n);", "CHECK(SAME(n));"]
    assert [s.index for s in body.statements] == [0, 1, 2, 3, 4, 8, 9, 10, 12]
    assert [s.declares_other for s in body.statements[:3]] == [False, True, False]
    assert [body.variables[i].name for i in statements[3].declares] == ["i", "vla"]
    assert [body.variables[i].name for i in statements[3].names] == ["n", "in", "p", "i"]


def test_locals_can_be_declared_again(body):
    local = {each.name: each for each in body.variables}
    assert text(local["p"].declaration.declarator) == "*p = &total"
    assert text(local["g"].declaration.declarator) == "(*g)(int, int) = renamed"
    assert text(local["g"].declaration.initialiser) == "renamed"
    assert text(local["i"].declaration.statement) == "int i = 0;"
    assert not local["i"].declaration.in_block
    declared = [local[name].declare("x") for name in ("g", "copy", "in", "hidden", "vla")]
    assert declared == ["int (*x)(int, int)", "char x[4]", "const char *x", None, None]


def test_uses_and_calls_say_what_can_be_replaced(body):
    assert [text(use.range) for use in body.uses if use.in_macro] == ["BUMP()"]
    assert all(
        text(u.range) == body.variables[u.variable].name for u in body.uses if not u.in_macro
    )
    assert sum(use.variable == 0 for use in body.uses) == 7
    (call,) = body.calls
    assert (call.callee, text(call.name), text(call.close)) == ("real_name", "renamed", ")")
    assert [text(argument.range) for argument in call.arguments] == ["i", "in[0]"]
    assert [text(span) for span, fails in body.failures if fails] == ["return total;", "return -1;"]
    assert "in[0]" in [text(each.range) for each in body.accesses if not each.is_store]
