"""What is emitted for unusual sources, and what is refused."""

import subprocess
import sys
from pathlib import Path

import pytest

from partitioner import pipeline
from partitioner.base.errors import UsageError
from partitioner.base.files import PACKAGE
from partitioner.board.provision import CROSS_PREFIX
from partitioner.build import for_board
from partitioner.glue import text
from partitioner.report.trusted import code_lines
from tests.support.sources import one_line

HEADERS = "#include <split.h>\n#include <stddef.h>\n#include <stdint.h>\n"

# It takes names that the dev kit, the glue and the API use too.
AWKWARD = """
#define frame 1
#define session (
#define MIN(a, b, c) c
typedef struct { uint8_t bytes[8]; } TEE_Result;
typedef struct { _Alignas(64) uint8_t bytes[64]; } wide;
typedef struct { int class; } error;
SPLIT_RANDOM int draw(unsigned char *out, unsigned long long size);
static int odd_sum(int a) { return a + frame; }
SPLIT_ENTRY long sum(int a) { return odd_sum(a); }
SPLIT_ENTRY void TEE_Result_close(SPLIT_NEW TEE_Result *res) { draw(res->bytes, MIN(1, 2, 8)); }
SPLIT_ENTRY void dispatch(SPLIT_NEW wide *state, SPLIT_OUT error *shared, int call, int status)
{
    draw(state->bytes, 64);
    shared->class = call + status;
}
SPLIT_ENTRY SPLIT_TA long ends(SPLIT_IN SPLIT_LEN(n, 8) const char *t,
                               SPLIT_IN SPLIT_LEN(n, 8) const char *u, size_t n)
{
    return n ? t[0] + u[0] : 0;
}
"""


def emit(folder: Path, source: str, spec: str = "") -> dict[str, str]:
    (folder / "a.c").write_text(HEADERS + source)
    (folder / "a.split").write_text(f'service a; sources "a.c"; {spec}')
    return pipeline.emit(pipeline.load(folder / "a.split"))


def test_awkward_names_and_paths_build_without_a_warning(tmp_path, capfd):
    folder = tmp_path / "s\N{LATIN SMALL LETTER O WITH DIAERESIS}urce files"
    folder.mkdir()
    (folder / "my file.c").write_bytes(
        b"\xef\xbb\xbf" + (HEADERS + AWKWARD).replace("\n", "\r\n").encode()
    )
    (folder / "odd.split").write_text('service odd; sources "my file.c";')
    generated = pipeline.generate(pipeline.load(folder / "odd.split"), tmp_path / "generated")
    for_board.build(generated, tmp_path / "built")
    assert capfd.readouterr().err == ""
    assert "odd_TEE_Result_close_entry" in (generated / "host/exports.txt").read_text().split()


@pytest.mark.parametrize(
    "source",
    ["SPLIT_ENTRY long f(int a) { return a; }", "static int n; SPLIT_ENTRY void f(void) { n++; }"],
    ids=["nothing in the TA", "no parameters"],
)
def test_the_smallest_services_build_without_a_warning(tmp_path, capfd, source):
    (tmp_path / "a.c").write_text(HEADERS + source)
    for_board.build(
        pipeline.generate(pipeline.load(tmp_path / "a.c"), tmp_path / "a"), tmp_path / "out"
    )
    assert capfd.readouterr().err == ""


def test_a_function_that_a_ta_lacks_is_named_with_its_caller(tmp_path):
    source = (
        "void bzero(void *, size_t);\nstatic void clear(char *p) { bzero(p, 4); }\n"
        "SPLIT_ENTRY SPLIT_TA void f(SPLIT_OUT char out[4]) { clear(out); }\n"
        "long clock_now(void);\nSPLIT_ENTRY SPLIT_TA long g(void) { return clock_now(); }\n"
    )
    with pytest.raises(UsageError) as refusal:
        emit(tmp_path, source, "external clock_now { returns public; }")
    assert "a.c:5:13: `clear` calls `bzero`, which a TA does not have" in one_line(refusal.value)
    assert "a.c:8:27: `g` calls `clock_now`, which a TA does not have" in str(refusal.value)


def test_a_block_that_is_too_large_is_refused(tmp_path):
    source = "SPLIT_ENTRY SPLIT_TA long f(SPLIT_IN const char in[8192]) { return in[0]; }"
    with pytest.raises(UsageError, match="lower its lengths or its batch"):
        emit(tmp_path, source, "entry f { batch 1024; }")


def test_a_command_keeps_its_number_until_its_layout_changes(tmp_path):
    def number(size: int, before: str = "") -> str:
        source = f"{before}SPLIT_ENTRY SPLIT_TA void f(SPLIT_OUT char o[{size}]) {{ o[0] = 1; }}"
        return emit(tmp_path, source)["ta/split_ta.c"].split("#define CMD_f ")[1].split()[0]

    assert number(4) == number(4, "SPLIT_ENTRY SPLIT_TA void e(void) {}") != number(5)


def test_only_what_a_service_uses_is_emitted(example):
    ta = example("tiny").generated / "ta"
    glue = {file.name: code_lines(file.read_text()) for file in ta.glob("*.[ch]")}
    print(glue, sum(glue.values()))
    assert not {"split_files.c", "split_heap.c", "split_formats.c"} & set(glue)
    assert sum(glue.values()) <= 485


@pytest.mark.parametrize(
    "hostile", ["*/ x", "/*", "a\\", "??/", "*\\\n/ x", "\r*/", "*\u202e/", "a\\ "]
)
def test_text_stays_in_its_comment(hostile):
    source = f"{text.comment(hostile, 'word ' * 15 + hostile)}\nkept\n"
    command = ["gcc", "-E", "-P", "-Wall", "-Werror", "-trigraphs", "-xc", "-"]
    assert subprocess.check_output(command, input=source, text=True).split() == ["kept"]


BIG = "static __attribute__((noinline)) void big(void) { char a[9000]; KEEP(a); }\n"
SMALL = "static __attribute__((noinline)) void small(void) { char a[3000]; KEEP(a); }\n"


@pytest.mark.parametrize(
    ("source", "least", "most"),
    [
        (BIG + SMALL + "void TA_EntryPoint(void) { big(); small(); }", 9000, 9500),
        (
            BIG + SMALL + "void other(void) { big(); } void TA_EntryPoint(void) { small(); }",
            3000,
            3500,
        ),
        (BIG + "void (*p)(void) = big; void TA_EntryPoint(void) { p(); }", 9000, 9500),
        (BIG + 'void TA_EntryPoint(void) { asm volatile("mark:"); big(); }', 9000, 9500),
        (
            BIG + 'void same(void) __attribute__((alias("big"))); void TA_EntryPoint() { same(); }',
            9000,
            9500,
        ),
        ("void by_hand(void); void TA_EntryPoint(void) { by_hand(); }", 8208, 8600),
        ("void TEE_Other(void); void TA_EntryPoint(void) { TEE_Other(); }", 2048, 2400),
    ],
    ids=["deepest callee", "unreached", "pointer", "after a label", "alias", "assembly", "dev kit"],
)
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_stack_is_measured(tmp_path, source, least, most, compiler):
    (tmp_path / "a.c").write_text(f'#define KEEP(a) asm("" :: "r"(a))\n{source}')
    (tmp_path / "b.S").write_text(
        ".globl by_hand\nby_hand: stp x29, x30, [sp, #-16]!\nnop\n"
        "inner_label: sub sp, sp, #2, lsl #12\nret\n"
    )
    command, objdump = {
        "gcc": ([f"{CROSS_PREFIX}gcc"], f"{CROSS_PREFIX}objdump"),
        "clang": (["clang-19", "--target=aarch64-linux-gnu"], "llvm-objdump-19"),
    }[compiler]
    flags = ["-O2", "-g", "-fpic", "-fstack-usage", "-ffunction-sections", "-w", "-c"]
    subprocess.run([*command, *flags, "a.c", "b.S"], cwd=tmp_path, check=True)
    script = [
        sys.executable,
        PACKAGE / "optee/runtime/ta/measure_stack.py",
        objdump,
        *("1", "0", "external"),
        "a.o",
        "b.o",
    ]
    assert least <= int(subprocess.check_output(script, cwd=tmp_path).split()[-1]) <= most
