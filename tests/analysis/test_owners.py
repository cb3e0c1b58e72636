"""Structs that own an array: what a spec may say of them, and random programs that use them."""

import os
import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from partitioner import pipeline
from partitioner.analyzer import engine
from partitioner.base import llvm
from partitioner.base.errors import InputError
from tests.support.services import ROOT

PROGRAMS = Path(__file__).with_name("programs")
HEADERS = f'#include "{PROGRAMS}/common.h"\n#include "{PROGRAMS}/number.h"\n'
OWNER = "owner number.limbs[count];"


def declare(folder, code, spec=OWNER):
    (folder / "a.c").write_text(HEADERS + code)
    (folder / "a.split").write_text(f'service a; sources "a.c";\n{spec}')
    return pipeline.declare(folder / "a.split")


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("owner number;", "expected a struct, its pointer and its count"),
        ("owner number.limbs;", "expected a struct, its pointer and its count"),
        ("owner numbr.limbs[count];", "no type `numbr`"),
        ("owner limb.limbs[count];", "not a struct"),
        ("owner number.limb[count];", "no member `limb`"),
        ("owner number.limbs[count + 1];", "no member `count \\+ 1`"),
        ("owner number.sign[count];", "not a pointer to integers"),
        ("owner number.limbs[limbs];", "not a whole integer"),
        ("owner number.limbs[count], number.limbs[sign];", "already has another count"),
    ],
)
def test_a_wrong_statement_is_explained(tmp_path, statement, message):
    with pytest.raises(InputError, match=message):
        declare(tmp_path, "typedef int limb;", statement)


SAFE = [
    "grow({a}, {n});",
    "if (multiply({a}, {b}, {c})) return;",
    "for (int i = 0; i < 3; i++) if (multiply({a}, {b}, {c})) return;",
    "drop({a});",
    "if ({n} < ({a})->count) ({a})->limbs[{n}] = in[5];",
    "if (({a})->count) ({a})->limbs[({a})->count - 1] = MIXED;",
    "if (({a})->count) memset(({a})->limbs, 0, ({a})->count * 4);",
    "if (({a})->count >= ({b})->count && ({b})->count)\n"
    "    memmove(({a})->limbs, ({b})->limbs, ({b})->count * 4);",
    "if (({a})->count) p = ({a})->limbs;",
    "for (size_t i = 0; i < ({a})->count; i++) out[1] ^= (uint8_t)({a})->limbs[i];",
    "out[2] = (uint8_t)({a})->count;",
    "*p += 1;",
    "out[3] = (uint8_t)*p;",
]
RISKY = [
    "({a})->limbs[{n}] = 1;",
    "({a})->count++;",
    "({a})->count = ({b})->count;",
    "({a})->limbs = ({b})->limbs;",
    "({a})->limbs = NULL;",
    "free(({a})->limbs);",
    "*{a} = *{b};",
    "if (({a})->count) memset(({a})->limbs, 0, ({a})->count * 4 - 4);",
]
DRIVER = """
#include <stdio.h>
void entropy(uint8_t *out, size_t size) { memset(out, 0, size); }
int main(void)
{
    for (unsigned seed = 0; seed < 300; seed++) {
        uint8_t in[16], outs[2][16] = {{0}};
        srand(seed);
        for (int i = 0; i < 16; i++)
            in[i] = rand() % 3 ? rand() % 8 : 0;
        for (int run = 0; run < 2; run++)
            f(outs[run], &(key){.secret = {3 + run, 5}}, in);
        if (memcmp(outs[0], outs[1], 16))
            return puts("the output depends on the key"), 1;
    }
}
"""


def program(rng):
    def statement():
        numbers = {name: rng.choice(["&x", "&all[0]", "&all[1]"]) for name in "abc"}
        text = rng.choice(RISKY if rng.random() < 0.15 else SAFE)
        text = text.format(n=f"in[{rng.randrange(4)}]", **numbers)
        return f"if (in[{rng.randrange(6, 9)}]) {{ {text} }}" if rng.random() < 0.25 else text

    body = "\n".join(statement() for _ in range(rng.randrange(4, 10)))
    return f"""SPLIT_ENTRY void f(OUT, KEY, CHOSEN) {{
uint32_t spare = 0, *p = &spare;
number all[2];
NUMBER(x, in[0]);
clear(&all[0]);
clear(&all[1]);
if (grow(&all[0], in[1])) return;
{body}
if (x.count) out[0] = (uint8_t)x.limbs[x.count - 1];
}}
"""


def misbehaves(folder, code):
    (folder / "run.c").write_text(HEADERS + code + DRIVER)
    flags = ["-w", "-fsanitize=address", f"-I{ROOT / 'annotations'}"]
    subprocess.run([llvm.CLANG, *flags, "run.c", "-o", "run"], cwd=folder, check=True)
    quiet = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0:symbolize=0"}
    return subprocess.run([folder / "run"], env=quiet, capture_output=True).returncode != 0


@pytest.mark.stress
def test_no_accepted_program_overruns_or_leaks(tmp_path, stress):
    seen = Counter()
    for seed in range(300 if stress else 30):
        code = program(random.Random(seed))
        declared = declare(tmp_path, code)
        accepted = not engine.analyse(declared.program, declared.interface).findings
        faulty = misbehaves(tmp_path, code)
        assert not (accepted and faulty), f"seed {seed}:\n{code}"
        seen["accepted" if accepted else "faulty" if faulty else "refused though it ran well"] += 1
    print(dict(seen))
    assert min(seen["accepted"], seen["faulty"]) >= seen.total() / 6
