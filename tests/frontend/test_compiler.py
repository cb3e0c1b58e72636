"""What C leaves to the compiler is read as the TA's compiler will build it, or is refused."""

import json
import os
import shutil
from pathlib import Path

import pytest

from partitioner import commands, optee, pipeline
from partitioner.analyzer import frontend
from tests.support import sources
from tests.support.built import compiled

HEAD = "#include <split.h>\n#include <stdint.h>\n#include <string.h>\n"


def holds(folder, condition, flags=()):
    text = f"#include <stdlib.h>\n#if {condition}\nint yes;\n#endif\n#include <stdio.h>\nint x;\n"
    return "yes" in sources.read(folder, text, flags).global_by_id


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("defined(__clang__) || defined(__llvm__) || defined(__has_warning)", False),
        ("__GNUC__ > 4 && __GNUC_PREREQ(8, 1) && defined(__OPTIMIZE__)", True),
        ("__has_builtin(__builtin_bswap32) && __has_attribute(noipa)", True),
        ("__has_builtin(__builtin_rotateleft32) || __has_attribute(ext_vector_type)", False),
        ("__has_builtin(__builtin_shuffle)", False),  # Clang could not read its use
    ],
)
def test_conditions_are_resolved_for_gcc(condition, expected, tmp_path):
    assert holds(tmp_path, condition) == expected


def test_the_level_is_that_of_the_ta(tmp_path):
    assert holds(tmp_path, "defined(__OPTIMIZE_SIZE__)", ["-Os"])
    assert not holds(tmp_path, "defined(__OPTIMIZE__)", ["-O0"])


def test_a_spec_s_constants_are_those_of_the_source(tmp_path):
    program = sources.read(tmp_path, "#ifdef __clang__\n#define N 1\n#else\n#define N 2\n#endif\n")
    assert frontend.evaluate(program, ["N"]) == [2]


def test_clang_s_branch_is_taken_where_it_cannot_read_the_other(tmp_path):
    text = "#ifdef __clang__\nint f(void) { return 1; }\n#else\n_Decimal32 only_gcc;\n#endif\n"
    program = sources.read(tmp_path, text)
    assert (program.compiler, sources.run(tmp_path, sources.emit(program, ["f"]))) == (None, 1)


def annotate(folder, capsys, text):
    (folder / "service.c").write_text(HEAD + text)
    status = commands.main(["--annotate", str(folder / "service.c"), "--format", "json"])
    return status, json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("before", "value", "cause"),
    [
        ("", "__builtin_bitreverse32(x)", "__builtin_bitreverse32"),
        ("#include <sys/stat.h>", "x + S_IRUSR", "sys/stat.h"),
        ("typedef int pair __attribute__((ext_vector_type(2)));", "sizeof(pair)", "ext_vector"),
    ],
)
def test_annotate_refuses_what_would_not_build(before, value, cause, tmp_path, capsys):
    text = f"{before}\nSPLIT_ENTRY SPLIT_TA uint32_t f(uint32_t x) {{ return {value}; }}\n"
    status, answer = annotate(tmp_path, capsys, text)
    [finding] = answer["findings"]
    assert (status, finding["rule"], finding["line"]) == (1, "unsupported", 4 if before else 5)
    assert "the TA would not build" in finding["message"]
    assert cause in finding["message"]


def test_annotate_refuses_what_the_assembler_would(tmp_path, capsys):
    rotate = '__asm__("ror %w0, %w0, %1" : "+r"(x) : "r"(x));'
    text = f"SPLIT_ENTRY SPLIT_TA uint32_t f(uint32_t x) {{ {rotate} return x; }}\n"
    [finding] = annotate(tmp_path, capsys, text)[1]["findings"]
    assert "the assembler says: operand mismatch" in finding["message"]
    assert annotate(tmp_path, capsys, text.replace("%1", "%w1"))[0] == 0


@pytest.mark.parametrize(
    "text",
    [
        "#define LEN SPLIT_LEN\n"
        "SPLIT_ENTRY uint8_t f(SPLIT_IN LEN(n, 16) const uint8_t *in, size_t n)"
        "{ return n ? *in : 0; }",
        "SPLIT_ENTRY SPLIT_TA uint32_t f(uint32_t service_error, uint32_t service_session)"
        "{ return service_error + service_session; }",
    ],
    ids=["an alias of an annotation", "parameters with the names of the library's types"],
)
def test_what_annotate_accepts_builds(text, tmp_path, capsys):
    assert annotate(tmp_path, capsys, text + "\n")[0] == 0
    assert compiled(pipeline.load(tmp_path / "service.c"), tmp_path).static_library.is_file()


FRAME = """SPLIT_ENTRY SPLIT_TA uint8_t f(uint8_t n)
{{
    const size_t size = {size};
    volatile uint8_t bytes[size];
    bytes[n % size] = n;
    return bytes[n % size] = 0;
}}
"""


def test_annotate_refuses_a_stack_with_no_bound(tmp_path, capsys):
    source = FRAME.format(size="n + 1ull").replace("uint8_t n", "uint32_t n")
    status, answer = annotate(tmp_path, capsys, source)
    finding = answer["findings"][0]
    assert (status, finding["rule"], finding["line"]) == (1, "unsupported", 7)
    assert "nothing keeps this array within" in finding["message"]


@pytest.mark.parametrize(("size", "most"), [("3200", 3200), ("40 * n + 1u", 10201)])
def test_the_stack_holds_a_variable_length_array(size, most, tmp_path, capsys):
    assert annotate(tmp_path, capsys, FRAME.format(size=size))[0] == 0
    built = compiled(pipeline.load(tmp_path / "service.c"), tmp_path)
    assert int((built.ta_folder / "split_stack.h").read_text().split()[-1]) > most


NESTED = """
static void fill(unsigned levels, size_t size)
{
    volatile uint8_t bytes[size];
    for (size_t i = 0; i < size; i++) bytes[i] = 1;
    if (levels) fill(levels - 1, size);
}
SPLIT_ENTRY SPLIT_TA void f(void) { fill(0, 2000); fill(2, 1000); fill(0, 2000); fill(0, 10); }
"""


def test_variable_length_arrays_add_up_along_calls_and_not_across_them(tmp_path, capsys):
    assert annotate(tmp_path, capsys, NESTED)[0] == 0
    assert 3000 <= pipeline.load(tmp_path / "service.c").analysis.array_bytes <= 3200


ORDERS = """
typedef struct { uint8_t bytes[8]; uint32_t at, other; } stream;
static uint32_t count;
static uint32_t tick(void) { return ++count; }
static uint8_t next(stream *s) { uint8_t *p = s->bytes; p[0]++; return (uint8_t)s->at++; }
static uint8_t peek(stream *s) { return s->bytes[0]; }
static uint32_t add(uint32_t a, uint32_t b) { return a + b; }
SPLIT_ENTRY uint32_t f(void)
{
    stream s = {0}, t = {0};
    uint32_t n = 0;
    n += count + tick(); /* error */
    s.bytes[s.at & 7] = next(&s); /* error */
    n += s.bytes[0] ^ next(&s); /* error */
    t.bytes[next(&s) & 7] = next(&s); /* error */
    t.bytes[n & 7] = (uint8_t)n++; /* error */
    n += next(&s) << 8 | next(&s); /* warning */
    n += add(s.at, next(&s)); /* warning */
    n += s.other + next(&s) + next(&t);
    n += peek(&s) + peek(&s) + s.bytes[1];
    n += next(&s) && next(&s);
    s.bytes[0] = next(&s);
    s.at += next(&s);
    n += sizeof(next(&s)) + s.at;
    return n + (t.bytes[0] = 1) + t.bytes[1];
}
"""


def test_an_order_of_evaluation_that_matters_is_reported(tmp_path):
    (tmp_path / "service.c").write_text(HEAD + ORDERS)
    service = pipeline.load(tmp_path / "service.c")
    lines = enumerate((HEAD + ORDERS).splitlines(), 1)
    expected = {(number, line.split()[-2]) for number, line in lines if line.endswith("*/")}
    assert {(each.line, each.level) for each in service.findings + service.warnings} == expected


def test_the_output_does_not_tell_where_the_sources_lie(tmp_path):
    programs, outputs = Path(__file__).parents[1] / "compare/programs", []
    for folder in (tmp_path / "one", tmp_path / "deeper/two"):
        shutil.copytree(programs, folder)
        outputs.append(optee.emit(pipeline.load(folder / "outside.split")).files)
    assert outputs[0] == outputs[1]
    assert not any(os.fspath(tmp_path) in text for text in outputs[0].values())
