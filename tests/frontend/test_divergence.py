"""C that GCC and Clang read differently is refused, and its plain neighbours are not."""

import subprocess

import pytest

from partitioner import pipeline
from tests.support import sources

HEAD = """#include <split.h>
#include <stdint.h>
struct fields { uint64_t n : 40; int64_t s : 40; uint64_t small : 20, full : 64; unsigned m : 3; };
"""


def messages(folder, body, before=""):
    entry = "SPLIT_ENTRY uint64_t f(uint64_t x, int i) { struct fields c = {x, x, x, x, x};"
    (folder / "service.c").write_text(f"{HEAD}{before}\n{entry}\n{body} }}\n")
    return [each.message for each in pipeline.load(folder / "service.c").findings]


DIFFERENT = [
    "c.n + 1", "c.n * 3u", "c.n << 30", "~c.n", "-c.n", "(c.n >> 8) << 20", "(c.n & 0xff) - 256",
    "c.n == -1", "c.n | i", "c.n + c.small", "(i ? c.n : 0) + 1", "c.n++ + 1",
    "c.s * 0x7fffffff * 512", "({ i++; c.n; }) + 1", "c.n = (c.n + 1) >> 1",
]  # fmt: skip
ALIKE = [
    "c.n", "c.n >> 8", "c.n & 0xff", "c.n + x", "(uint64_t)c.n + 1", "c.n + 1ull", "c.n > 7",
    "c.n += 5", "c.n = c.n + 1", "c.small + 1", "c.full + 1", "c.s < i", "c.n ^ (uint8_t)i",
    "c.n + c.full", "c.n = c.n + i + 1", "(c.n + 1) & 0xffff", "(uint32_t)~c.n",
]  # fmt: skip


@pytest.mark.parametrize("value", DIFFERENT + ALIKE)
def test_a_wide_bit_field_is_refused_where_the_compilers_disagree(value, tmp_path):
    refused = any("over 32 bits" in each for each in messages(tmp_path, f"return {value};"))
    assert refused == (value in DIFFERENT)

    start = "int main(void) { volatile uint64_t x = -1; volatile int i = -1;"
    start += "struct fields c = {x, x, x, x, x};"
    show = f'__builtin_printf("%llx", (unsigned long long)({value})); }}'
    (tmp_path / "main.c").write_text(HEAD.replace("#include <split.h>", "") + start + show)
    printed = set()
    for compiler in ("gcc", "clang-19"):
        subprocess.run([compiler, "-w", "-fwrapv", "main.c"], cwd=tmp_path, check=True)
        printed.add(subprocess.check_output([tmp_path / "a.out"]))
    assert len(printed) == 1 + refused


PAIR = "struct pair { uint8_t a; uint32_t b; };"
SIZE = "return sizeof(struct pair);"
ORDER = '__attribute__((scalar_storage_order("big-endian")))'


@pytest.mark.parametrize(
    ("before", "body", "cause"),
    [
        ("", "return _Generic(c.m, unsigned: 1, default: 2);", "`_Generic`"),
        ("", "return _Generic((unsigned)c.m, unsigned: 1, default: 2);", None),
        ("struct three { char a[3]; };", "return sizeof(_Atomic struct three);", "`_Atomic`"),
        ("struct four { int a; };", "return sizeof(_Atomic struct four);", None),
        (f"#define ONE 1\n#pragma pack(push, ONE)\n{PAIR}\n#pragma pack(pop)", SIZE, "macro"),
        (f'#define ONE 1\n_Pragma("pack(ONE)")\n{PAIR}\n_Pragma("pack()")', SIZE, "macro"),
        (f"#pragma pack(push, label, 1)\n{PAIR}\n#pragma pack(pop, label)", SIZE, None),
        (f"#define push(x)\n#pragma pack(push, 1)\n{PAIR}", f"push(x) {SIZE}", None),
        (f"#define ONE 1\n#define DO(x) _Pragma(#x)\nDO(pack(ONE))\n{PAIR}", SIZE, "macro"),
        (f'_Pragma("scalar_storage_order big-endian")\n{PAIR}', SIZE, "scalar_storage_order"),
        (f"struct {ORDER} pair {{ int a; }};", SIZE, "scalar_storage_order"),
        (f"#pragma scalar_storage_order big-endian\n{PAIR}", SIZE, "scalar_storage_order"),
        (f"struct {ORDER} unused {{ int a; }};\n{PAIR}", SIZE, None),
        ('#pragma GCC optimize ("O3", "no-wrapv")', "return x;", "no-wrapv"),
        ('__attribute__((optimize("-fstrict-aliasing")))', "return x;", "strict-aliasing"),
        ('__attribute__((optimize("no-strict-aliasing")))', "return x;", None),
        ("static uint64_t unused(struct fields c) { return c.n + 1; }", "return x;", None),
    ],
)
def test_other_differences(before, body, cause, tmp_path):
    found = messages(tmp_path, body, before)
    assert [cause in each for each in found] == ([True] if cause else []), found


def test_the_version_of_c_is_the_one_that_was_read(tmp_path):
    text = "int f(void) { return __STDC_VERSION__ == 199901L; }\n"
    program = sources.read(tmp_path, text, ["-std=c99"])
    assert sources.run(tmp_path, sources.emit(program, ["f"])) == 1
