"""The macros of split.h, with no spec."""

import random

import pytest

from partitioner.base.errors import InputError, UsageError
from partitioner.base.source import Location
from partitioner.spec import lengths
from partitioner.spec.names import Names


def test_defaults_and_sizes(declare):
    declared = declare("""
        typedef struct { uint16_t id; SPLIT_SECRET uint8_t pin[6]; } record;
        SPLIT_ENTRY SPLIT_RELEASE("a verdict") _Bool f(
            int scalar, record value, SPLIT_OUT uint32_t *one, SPLIT_IN const uint16_t grid[2][3],
            SPLIT_SECRET const uint8_t key[4], SPLIT_CHOSEN("a") const record two[2],
            SPLIT_CHOSEN("b") SPLIT_RELEASE("c") SPLIT_LEN(n, 10) uint32_t *text, size_t n)
        { return 0; }""")
    (entry,) = declared.interface.entries
    assert [(p.flow, p.size, p.secret, bool(p.chosen)) for p in entry.parameters] == [
        ("in", 4, [], False),
        ("in", 8, [(2, 8)], False),
        ("out", 4, [], False),
        ("in", 12, [], False),
        ("in", 4, [(0, 4)], False),
        ("in", 16, [(2, 8), (10, 16)], True),
        ("inout", 40, [], True),
        ("in", 8, [], True),
    ]
    assert (entry.result.release, entry.result_is_status) == ("a verdict", False)
    assert declared.warnings == []


def test_secrets_are_listed_where_they_are_defined(declare):
    interface = declare("""extern SPLIT_SECRET int a;
        static void helper(SPLIT_SECRET int b);
        int a;
        static void helper(int b) { SPLIT_SECRET int c = b; static SPLIT_SECRET int d; }
        SPLIT_ENTRY void f(SPLIT_SECRET int e) { helper(e); }""").interface
    found = [(secret.name, secret.location.line) for secret in interface.secrets]
    assert found == [("a", 6), ("b", 7), ("c", 7), ("d", 7)]


def test_kinds_are_named_by_their_types(declare):
    interface = declare("""
        typedef struct tag { int x; } key;
        typedef SPLIT_PUBLIC struct { int y; } peer;
        typedef uint8_t seed[32];
        SPLIT_ENTRY void f(SPLIT_NEW struct tag *a, SPLIT_NEW peer *b,
                           SPLIT_NEW SPLIT_SECRET seed c,
                           SPLIT_HANDLE const key *d) {}""").interface
    assert [p.kind for p in interface.entries[0].parameters] == ["key", "peer", "seed", "key"]
    assert [(k.size, k.public, k.secret) for k in interface.kinds] == [
        (4, False, []),
        (4, True, []),
        (32, False, [(0, 32)]),
    ]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("uint8_t *p", "has no annotation"),
        ("SPLIT_LEN(n, 4) const uint8_t *p, size_t n", "has no annotation"),
        ("SPLIT_IN const void *p", "size of `p` is unknown"),
        ("SPLIT_IN const uint8_t p[]", "size of `p` is unknown"),
        ("SPLIT_IN const uint8_t *p, size_t size", "size of `p` is unknown"),
        ("SPLIT_IN const struct opaque *p", "is incomplete"),
        ("SPLIT_IN const struct { int n; int rest[]; } *p", "flexible array"),
        ("SPLIT_IN const struct { struct { char *s; } in[2]; } *p", "`p.in[0].s` holds an address"),
        ("SPLIT_OUT uint8_t **p", "holds an address"),
        ("SPLIT_IN void (*p)(void)", "holds an address"),
        ("SPLIT_IN const uint8_t p[1 << 25]", "over the limit"),
        ("SPLIT_OUT const uint8_t p[4]", "points to `const`"),
        ("SPLIT_OUT int p", "passed by value"),
        ("SPLIT_IN SPLIT_OUT int *p", "both `SPLIT_IN` and `SPLIT_OUT`"),
        ('SPLIT_IN SPLIT_CHOSEN("x") int p', "cannot be both"),
        ("SPLIT_SECRET SPLIT_OUT int *p", "cannot be both"),
        ("SPLIT_NEW uint8_t p[32]", "no struct or typedef name"),
        ("SPLIT_NEW struct opaque *p", "cannot allocate"),
        ("SPLIT_NEW int **p", "must point to the object itself"),
        ("SPLIT_ENTRY int p", "means nothing here"),
        ("SPLIT_LEN(n, 4) int p, int n", "not a pointer"),
        ("SPLIT_IN SPLIT_LEN(sise, 4) const int *p, int size", "did you mean `size`?"),
        ("SPLIT_IN SPLIT_LEN(n, 0) const int *p, int n", "at least 1"),
        ("SPLIT_IN SPLIT_LEN(8, 4) const int *p", "not from 0 to 4"),
        ("SPLIT_IN SPLIT_LEN(8 / n, 8) const int *p, int n", "cannot use `8 / n`"),
        ("SPLIT_IN SPLIT_LEN(n++, 8) const int *p, int n", "cannot use"),
        ("SPLIT_IN SPLIT_LEN(n, 8) const int *p, float n", "not an integer"),
        ("SPLIT_IN SPLIT_LEN(n, 8) const int *p, SPLIT_SECRET int n", "lengths are public"),
        ("SPLIT_IN SPLIT_LEN(n, 8) const int *p, size_t *n", "the entry sets its length"),
        ("SPLIT_OUT SPLIT_LEN(n, 8) int *p, SPLIT_IN size_t *n", "only an output"),
        ("int p, ...", "variable number of arguments"),
    ],
)
def test_bad_parameters_are_refused(declare, parameters, message):
    with pytest.raises(InputError) as raised:
        declare(f"SPLIT_ENTRY void f({parameters}) {{}}")
    assert message in str(raised.value)
    assert raised.value.diagnostic.location.line == 4


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("void f(void) {}", "has no entries"),
        ("SPLIT_ENTRY void f(void);", "no source defines it"),
        ("SPLIT_ENTRY char *f(void) { return 0; }", "returns an address"),
        ('SPLIT_ENTRY SPLIT_RELEASE("x") void f(void) {}', "no result to release"),
        ("SPLIT_ENTRY SPLIT_HOST SPLIT_TA void f(void) {}", "pinned to both sides"),
        ("SPLIT_SECRET int f(void) { return 0; }", "means nothing here"),
        ("SPLIT_OUT int g;", "means nothing here"),
        ("struct s { SPLIT_PUBLIC int x; };", "means nothing here"),
        ("SPLIT_RANDOM int r(void); SPLIT_ENTRY void e(void) {}", "type of an entropy source"),
    ],
)
def test_misplaced_macros_are_refused(declare, code, message):
    with pytest.raises(UsageError, match=message):
        declare(code)


def test_likely_mistakes_are_warned_of(declare):
    warnings = declare("""typedef struct { int x; } key;
        void forgotten(SPLIT_OUT int *p) {}
        SPLIT_ENTRY void f(SPLIT_HANDLE key *k, SPLIT_CHOSEN("") int n, SPLIT_OUT uint8_t *p) {}
        """).warnings
    expected = ["`forgotten` is not an entry", "reason is empty", "single byte", "no entry makes"]
    assert len(warnings) == len(expected)
    assert all(text in warning.message for text, warning in zip(expected, warnings, strict=True))


def test_a_reduced_length_has_the_value_of_the_original(declare):
    program = declare("enum { E = 3 }; SPLIT_ENTRY void f(size_t n, size_t lambda) {}").program
    names, here = Names(program), Location("test.c", 1)
    function = next(function for function in program.functions if function.name == "f")
    reduced = lengths.parse("(size_t)lambda * sizeof(int) + E", here, function, names)
    assert str(reduced) == "(lambda * 4) + 3"

    generator = random.Random(1)
    steps = ["+ n", "+ 7", "* 3", "/ 5", "% 9", "<< 2", ">> 1", "& 15", "& ~7", "* (2 + 4 / 3)"]
    for _ in range(200):
        text = "n"
        for step in generator.choices(steps, k=3):
            text = f"({text} {step})"
        reduced = str(lengths.parse(text, here, function, names))
        values = {"n": generator.randrange(5000)}
        assert eval(reduced.replace("/", "//"), values) == eval(text.replace("/", "//"), values)
