"""Each construct of real C must slice into code that builds cleanly and does the same."""

import random
from textwrap import dedent

import pytest

from partitioner.analyzer import frontend
from partitioner.base.errors import UsageError
from partitioner.base.source import Range
from partitioner.model.program import Source
from partitioner.rewrite import paths
from partitioner.rewrite.edits import Addition, Excerpt, Replace
from partitioner.rewrite.index import Index
from partitioner.rewrite.slice import emitted_unit, reachable
from tests.support.sources import emit, function, read, run, write

# In each project f() returns 7, all that says "gone" must go, and all that says "kept" must stay.
PROJECTS = {
    "functions, globals, types and their comments": """
        /* kept: Copyright */
        #include <stdio.h> /* gone */
        #include <stdint.h>

        /* kept: the size */
        #define KEPT 3
        /* gone with its macro */
        #define GONE 4 /* gone too */
        typedef struct { int gone; } gone_t; // gone
        enum kept_e { ONE = 1 };
        struct kept_s;
        struct kept_s { uint8_t x; }; // kept
        static int gone_helper(gone_t *);
        static int kept_helper(void);
        int gone_global = GONE;

        /*
         * gone
         */
        static int gone_helper(gone_t *g) { return puts("") + g->gone; }
        int gone(void) { return gone_helper(0); }

        // kept, first line
        // kept, second line
        int f(void) { struct kept_s s = {KEPT}; /* kept */ return s.x + ONE + kept_helper(); }
        static int kept_helper(void) { return 3; }
        """,
    "conditionals": """
        #define GONE_LEVEL 2
        #if GONE_LEVEL == 1
        #error gone, and it's unbalanced
        #elif GONE_LEVEL == 2 /* gone,
                                 in two lines */
        #  ifdef GONE
        #    define N 1
        #  else
        #    define N 7
        #  endif
        #else
        int gone;
        #endif
        #if 1
        #else
        gone
        #endif
        int f(void)
        {
        #if defined(GONE) || \\
            GONE_LEVEL > 5
            return 1; /* gone */
        #endif
            return N; /* kept */
        }
        """,
    "empty files and their includes": {
        "a.c": '#include "gone.h"\n#include "via.h"\nint f(void) { return (int)sizeof(kept) + 6; }',
        "gone.h": "#pragma once\n#include <stdint.h>\nint gone(void);",
        "via.h": '#ifndef VIA_H\n#define VIA_H\n#include "types.h"\n#endif',
        "types.h": "#pragma once\n#include <stdint.h>\ntypedef uint8_t kept;",
        "gone.c": '#include "gone.h"\n#include "types.h"\nint gone(void) { return 1; }',
    },
    "a header that differs between units": {
        "h.h": """
            #ifndef KEPT_H
            #define KEPT_H
            #ifdef KEPT_WIDE
            typedef long word;
            #elif 0
            typedef int gone;
            #else
            typedef char word;
            #endif
            #endif
            """,
        "a.c": '#define KEPT_WIDE\n#include "h.h"\nint g(void);\n'
        "int f(void) { return (int)sizeof(word) - g(); }",
        "b.c": '#include "h.h"\n#include "h.h"\nint g(void) { return sizeof(word); }',
    },
    "a template that is included twice": {
        "t.h": "static int NAME(void) {\n#if BIG\nreturn 5;\n#else\nreturn 2;\n#endif\n}\n"
        "#undef NAME\n#undef BIG",
        "a.c": '#define NAME big\n#define BIG 1\n#include "t.h"\n'
        '#define NAME small\n#define BIG 0\n#include "t.h"\n'
        "int f(void) { return big() + small(); }",
    },
    "includes inside declarations": {
        "list.def": "/* kept */\nITEM(A)\nITEM(B)\n",
        "values.inc": "KEPT_FIRST,\n#ifdef GONE\n9,\n#endif\nsizeof(kept_t),\n",
        "step.inc": "total += kept_step();\n",
        "gone.inc": "1, 2\n",
        "a.c": """
            #define ITEM(name) name,
            enum {
            #include "list.def"
            };
            #define KEPT_FIRST 2
            typedef char kept_t[3];
            static const int table[] = {
            #include "values.inc"
            };
            const int gone[] = {
            #include "gone.inc"
            };
            static int kept_step(void) { return 1; }
            int f(void) {
                int total = table[0] + table[1] + B;
            #include "step.inc"
                return total;
            }
            """,
    },
    "files of one name, in other folders, with spaces": {
        "my lib/one/util.c": '#include "../com mon.h"\n#include "util.h"\n'
        "static int same(void) { return N; }\nint f(void) { return same() + g(); }",
        "my lib/one/util.h": "#define N 3",
        "my lib/two/util.c": '#include "../com mon.h"\n#include "util.h"\n'
        "static int same(void) { return N; }\nint g(void) { return same(); }",
        "my lib/two/util.h": "#define N 4",
        "my lib/com mon.h": "int g(void);",
    },
    "a computed include": {
        "a.c": '#define GONE_CONFIG "kept.h"\n#include GONE_CONFIG\nint f(void) { return N; }',
        "kept.h": "#define N 7",
    },
    "functions that macros make or rename": """
        #define KEPT_SPACE(name) lib_##name
        #define kept KEPT_SPACE(kept)
        #define gone KEPT_SPACE(gone)
        #define MAKE(name, n) static int name(void) { return n; }
        #define PAIR(name) static int name##_a(void) { return 1; } \\
                           static int name##_b(void) { return 2; }
        #define CONTRACT(x)
        #define EXPORT
        EXPORT int kept(void) CONTRACT(kept: true);
        EXPORT int gone(void) CONTRACT(gone: true);
        MAKE(kept_made, 2)
        MAKE(gone_made, 3);
        PAIR(both)
        EXPORT int gone(void) { return gone_made() + both_b(); }
        EXPORT int kept(void) CONTRACT(kept) { return 4; }
        int f(void) { return kept() + kept_made() + both_a(); }
        """,
    "several declarators": """
        #define GONE 9
        static int gone_a = GONE, *kept_p, gone_b[2] = {1, 2},
            kept_n __attribute__((aligned(8))) = 4, gone_c;
        typedef struct { int x; } gone_t, *gone_p, kept_t;
        int gone_f(void), kept_f(void);
        int gone_f(void) { return gone_a + gone_b[0] + gone_c; }
        int kept_f(void) { return !kept_p; }
        int f(void) { kept_t v = {2}; return kept_n + v.x + kept_f(); }
        """,
    "a header's static that one unit no longer uses": {
        "h.h": "static int kept(void) { return 3; }\nstatic inline int gone(void) { return 1; }",
        "a.c": '#include "h.h"\nint g(void);\nint f(void) { return kept() + g(); }',
        "b.c": '#include "h.h"\nint g(void) { return 4; }\nint gone_b(void) { return kept(); }',
    },
    "C99 inline": {
        "h.h": "inline int kept(void) { return 7; }",
        "a.c": '#include "h.h"\nint f(void) { return kept(); }',
        "b.c": '#include "h.h"\nextern inline int kept(void);',
    },
    "tables of pointers, aliases and cleanups": """
        static int kept_one(void) { return 3; }
        static int (*const table[])(void) = {kept_one};
        int kept_real(void) { return 4; }
        int other(void) __attribute__((alias("kept_real")));
        static void kept_cleanup(int *p) { *p = 0; }
        int f(void) { int n __attribute__((cleanup(kept_cleanup))) = table[0]();
                      return n + other(); }
        """,
    "macros that are defined in a function, undefined or redefined": """
        #include <limits.h>
        int gone(void) {
        #define KEPT 2
        #define GONE 1
            return GONE;
        }
        #undef GONE
        static int first(void) { return KEPT + (CHAR_BIT == 8); }
        #undef KEPT
        #define KEPT 4
        #undef INT_MAX
        int f(void) { int INT_MAX = first(); return INT_MAX + KEPT; }
        """,
    "pragmas and assertions": {
        "pack.h": "#pragma pack(push, 1)",
        "a.c": """
            #include "pack.h"
            struct a { char c; int i; };
            #pragma pack(pop)
            _Pragma("pack(push, 1)")
            struct gone { int i; };
            struct b { char c[2]; };
            _Pragma("pack(pop)")
            #pragma clang diagnostic ignored "-Wcomma"
            _Static_assert(sizeof(struct a) == 5, "kept");
            _Static_assert(sizeof(struct gone) == 4, "gone");
            int f(void) { return sizeof(struct a) + sizeof(struct b); }
            """,
    },
    "macros that only a system header reads": """
        #define _GNU_SOURCE /* kept */
        #define NDEBUG /* kept */
        #include <assert.h>
        #include <string.h>
        int f(void) { const char *s = "1234567"; assert(0); return (int)(strchrnul(s, 'x') - s); }
        """,
    "text that looks like something else": r"""
        const char *gone = "/* \" #if 0";
        static const char kept[] = "// */ '";
        // gone \
        #define STILL_A_COMMENT
        int gone_too = '"';
        int f(void) { return sizeof kept - 1; }
        """,
}


def lines_with(word: str, texts) -> list[str]:
    return [line.strip() for body in texts for line in body.splitlines() if word in line.lower()]


@pytest.mark.parametrize("name", PROJECTS)
def test_project(tmp_path, name):
    files = PROJECTS[name] if isinstance(PROJECTS[name], dict) else {"a.c": PROJECTS[name]}
    half = emit(read(tmp_path, files), ["f"])
    emitted = "\n".join([*half.files, *half.files.values()])
    assert lines_with("gone", [emitted]) == []
    for line in lines_with("kept", files.values()):
        assert "gone" in line.lower() or line in emitted
    assert str(tmp_path) not in emitted
    assert run(tmp_path, half) == 7


ANNOTATED = """\
/* Caf\u00e9 */
#include <split.h>
#include <stdio.h>

#define API SPLIT_ENTRY
#define SIZE \\
\t4

typedef struct {
\tSPLIT_SECRET char bytes[SIZE];
} key SPLIT_PUBLIC;

// Not needed.
int g(void) { return puts(""); }

API SPLIT_TIMING_OK("a) b")
int f(SPLIT_CHOSEN("one "
\t\t   "two") SPLIT_LEN(n, 8) char *p, int n, SPLIT_HANDLE key *k)
{
\tSPLIT_DECLASSIFY(p, n, "why");
\treturn p[n] + k->bytes[0];
}
"""

STRIPPED = """\
/* Caf\u00e9 */
#include "split.h"

#define API
#define SIZE \\
\t4

typedef struct {
\tchar bytes[SIZE];
} key;

API int f(char *p, int n, key *k)
{
\tSPLIT_DECLASSIFY(p, n, "why");
\treturn p[n] + k->bytes[0];
}
"""


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_exact_text_whatever_the_line_ends(tmp_path, start, newline):
    program = read(tmp_path, {"a.c": start + ANNOTATED.replace("\n", newline).encode()})
    assert emit(program, ["f"]).files == {"a.c": STRIPPED}


def test_parameters_stay_aligned_when_an_annotation_goes(tmp_path):
    source = "#include <split.h>\nSPLIT_ENTRY int f(int a,\n\t\t  int b)\n{\n\treturn a + b;\n}\n"
    assert emit(read(tmp_path, {"a.c": source.encode()}), ["f"]).files == {
        "a.c": "int f(int a,\n      int b)\n{\n\treturn a + b;\n}\n"
    }


def test_bytes_that_are_not_utf8_survive(tmp_path):
    source = b'/* \xe9\xa0\x85 */\nint f(void) { return sizeof "\xff\xfe\x85\xa0\xe9\xe9"; }\n'
    half = emit(read(tmp_path, {"a.c": source}), ["f"])
    assert half.files["a.c"].encode(errors="surrogateescape") == source
    assert run(tmp_path, half) == 7


def test_flags_become_text(tmp_path):
    files = {
        "src/a.c": "/* Licence */\n#include <api.h>\nint f(void) { return ADD(N, FORCED); }",
        "include/api.h": "#if GONE\nint f(void);\n#endif",
        "include/forced.h": "#define FORCED 4",
    }
    include = tmp_path / "in/include"
    flags = [
        "-DN=3",
        "-DGONE",
        "-DADD(a,b)=a + b",
        f"-I{include}",
        "-include",
        f"{include}/forced.h",
    ]
    half = emit(read(tmp_path, files, flags), ["f"])
    assert half.files["src/a.c"].startswith(
        "/* Licence */\n\n#define ADD(a,b) a + b\n#define N 3\n"
    )
    assert "GONE" not in "".join(half.files.values())
    assert run(tmp_path, half) == 7


def test_an_included_c_file_is_not_a_unit(tmp_path):
    files = {
        "all.c": '#include "a.c"\n#include "b.c"',
        "a.c": "int f(void) { return 7; }",
        "b.c": "int g;",
    }
    program = read(tmp_path, files, units=["all.c"])
    half = emit(program, ["f"])
    assert (half.units, list(half.files)) == (["all.c"], ["a.c", "all.c"])
    assert emitted_unit(Index(program), "f") == "all.c"
    assert run(tmp_path, half) == 7


def test_one_file_compiled_in_two_ways(tmp_path):
    write(tmp_path, {"a.c": "int NAME(void) {\n#if N > 3\nreturn N;\n#else\nreturn 3;\n#endif\n}"})
    ways = [("-DNAME=f", "-DN=4"), ("-DNAME=g", "-DN=1")]
    program = frontend.read([Source(str(tmp_path / "a.c"), flags) for flags in ways])
    assert run(tmp_path, emit(program, ["f", "g"]), "f() + g()", "int f(void), g(void);") == 7


def test_an_external_function_is_only_declared(tmp_path):
    files = {
        "a.c": "static int gone(void) { return 1; }\nint near(void)\n{ return gone(); }\n"
        "int far(void);\nint f(void) { return near() + far(); }",
        "b.c": "int far(void) { return 1; }",
    }
    program = read(tmp_path, files)
    assert reachable(Index(program), ["f"], external=["near", "far"]) == {"f", "near", "far"}
    half = emit(program, ["f"], external=["near", "far"])
    assert half.units == ["a.c"] and "int near(void);" in half.files["a.c"]
    bodies = "int f(void); int near(void) { return 3; } int far(void) { return 4; }"
    assert run(tmp_path, half, prelude=bodies) == 7


EDITED = """
    #define OLD 1
    #define BASE 2
    #define SPELLED (BASE + 1)
    typedef int word;
    static int slow(void) { return OLD; }
    static int shared(void) { return BASE; }

    /* Adds. */
    static int inner(void)
    {
    #if 1
        return slow() + shared();
    #endif
    }

    int f(void) { return inner(); }
    """


def test_a_clone_stands_in_for_its_original(tmp_path):
    program = read(tmp_path, EDITED)
    inner, f = function(program, "inner"), function(program, "f")
    changes = [
        Replace(inner.calls[0].range, "(word)2 + SPELLED"),
    ]
    edits = [
        Addition("fast", "inner", ["static int fast(void)\n", Excerpt(inner.body, changes)]),
        Addition("idle", "inner", "int idle;"),
        Replace(f.calls[0].name, "fast", ["fast"]),
    ]
    assert reachable(Index(program), ["f"], edits) == {"f", "fast", "shared"}
    half = emit(program, ["f"], edits)
    assert not [
        word for word in ("OLD", "slow", "inner", "idle", "#if") if word in half.files["a.c"]
    ]
    assert run(tmp_path, half) == 7


def test_an_addition_goes_above_the_comment_of_its_neighbour(tmp_path):
    edits = [Addition("g", "inner", "int g(void);", before=True)]
    half = emit(read(tmp_path, EDITED), ["f", "g"], edits)
    assert "int g(void);\n\n/* Adds. */\nstatic int inner" in half.files["a.c"]


def test_edits_that_cross_are_an_error(tmp_path):
    program = read(tmp_path, EDITED)
    file, start = function(program, "f").body.file, function(program, "f").body.start
    edits = [Replace(Range(file, start + shift, start + shift + 4), "") for shift in (0, 2)]
    with pytest.raises(ValueError, match="overlap"):
        emit(program, ["f"], edits)


def test_a_source_that_changed_since_it_was_read_is_refused(tmp_path):
    program = read(tmp_path, "int f(void) { return 7; }")
    write(tmp_path / "in", {"a.c": "int f(void) { return 8; }"})
    with pytest.raises(UsageError, match=r"a\.c changed"):
        emit(program, ["f"])


def test_an_include_that_finds_two_files_is_refused(tmp_path):
    files = {
        "h.h": "#include NAME",
        "x.h": "#define X 3",
        "y.h": "#define Y 4",
        "a.c": '#define NAME "x.h"\n#include "h.h"\n#undef NAME\n#define NAME "y.h"\n'
        '#include "h.h"\nint f(void) { return X + Y; }',
    }
    with pytest.raises(UsageError, match=r"h\.h:1: this #include finds different files"):
        emit(read(tmp_path, files), ["f"])


def test_paths_leave_the_machines_folders_out():
    files = [
        "/home/me/app/src/a b.c",
        "/home/me/app/src/a_b.c",
        "/opt/lib/src/x/-y.h",
        "/opt/lib/src/z.h",
    ]
    names = paths.assign(files, loose=[])
    assert [names[file] for file in files] == [
        "app/src/a_b_2.c", "app/src/a_b.c", "lib/src/x/_y.h", "lib/src/z.h",
    ]  # fmt: skip


def random_project(seed: int) -> tuple[dict[str, str], int, set[int]]:
    """A graph of definitions spread over files, the value of its root, and the nodes it uses."""
    rng = random.Random(seed)
    files = {f"{name}.h": "" for name in "pq"} | {f"{name}.c": '#include "q.h"\n' for name in "abc"}
    nodes: list[tuple[str, int, set[int], bool]] = []
    for number in range(30):
        header, unit, name = "pq"[number // 15] + ".h", rng.choice("abc") + ".c", f"node_{number}_"
        form = rng.choice(["macro", "enum", "type", "global", "function", "inline"])
        constant = form not in ("function", "inline")
        usable = [node for node in nodes if node[3] or not constant]
        inputs = rng.sample(usable, min(len(usable), rng.randrange(3)))
        value = 1 + sum(node[1] for node in inputs)
        body = " + ".join(["1", *(node[0] for node in inputs)])
        declaration, definition, use = {
            "macro": (f"#define {name} ({body})", "", name),
            "enum": (f"enum {{ {name} = {body} }};", "", name),
            "type": (f"typedef char {name}[{body}];", "", f"(int)sizeof({name})"),
            "global": (f"extern int {name};", f"int {name} = {body};", name),
            "function": (
                f"int {name}(void);",
                f"int {name}(void) {{ return {body}; }}",
                f"{name}()",
            ),
            "inline": (f"static inline int {name}(void) {{ return {body}; }}", "", f"{name}()"),
        }[form]
        wrapper = rng.choice(["{}", "#if 0\ndead\n#else\n{}\n#endif", "#ifndef DEAD\n{}\n#endif"])
        for file, line in ((header, declaration), (unit, definition)):
            if line:
                files[file] += wrapper.format(f"/* {name} */\n{line}") + "\n" * rng.randint(1, 2)
        used = {number}.union(*(node[2] for node in inputs))
        nodes.append((use, value, used, constant and form != "global"))
    roots = rng.sample(nodes, 3)
    files["a.c"] += f"int f(void) {{ return {' + '.join(node[0] for node in roots)}; }}\n"
    files["p.h"] = f"#ifndef P_H\n#define P_H\n{files['p.h']}#endif\n"
    files["q.h"] = f'#pragma once\n#include "p.h"\n{files["q.h"]}'
    return files, sum(node[1] for node in roots), set().union(*(node[2] for node in roots))


@pytest.mark.parametrize("seed", range(8))
def test_a_random_project_keeps_exactly_what_it_uses(tmp_path, seed):
    files, value, used = random_project(seed)
    half = emit(read(tmp_path, files), ["f"])
    emitted = "".join(half.files.values())
    assert {number for number in range(30) if f"node_{number}_" in emitted} == used
    assert "dead" not in emitted.lower()
    assert run(tmp_path, half) == value
    again = emit(read(tmp_path / "again", half.files), ["f"])
    assert again.files == {name: dedent(body) for name, body in half.files.items()}
