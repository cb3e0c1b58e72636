"""Random programs near their bounds: none that is accepted may overrun, dangle or leak."""

import os
import random
import subprocess
from collections import defaultdict

import pytest

from partitioner import pipeline
from partitioner.analyzer import engine
from partitioner.base.files import annotations_dir

ENTRIES = 100
HEADER = """\
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
typedef struct { uint8_t name[8], gap[8], secret[8], end[8]; } key;
SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
SPLIT_ENTRY void make(SPLIT_NEW key *k, SPLIT_CHOSEN("any") const uint8_t in[8])
{ memcpy(k->name, in, 8); entropy(k->secret, 8); }
#define ANY SPLIT_CHOSEN("any")
#define PARAMETERS SPLIT_OUT uint8_t out[8], SPLIT_HANDLE const key *k, \\
    SPLIT_HANDLE const key *other, ANY SPLIT_LEN(n, 12) const uint8_t *in, size_t n, \\
    ANY size_t a, ANY int b
"""
# Each program runs in a process of its own, with its buffers at their real sizes and the gaps
# between members poisoned. It fails if a sanitizer stops it, or if two secrets give two outputs.
DRIVER = """
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
void entropy(uint8_t *out, size_t size) { memset(out, 0, size); }
void __asan_on_error(void) { _exit(1); }
static key *keyed(int secret) {
    key *k = calloc(1, sizeof *k);
    memcpy(k->name, "\\1\\7\\10\\11\\0\\377\\3\\4", 8);
    memset(k->secret, secret, 8);
    ASAN_POISON_MEMORY_REGION(k->gap, 8);
    ASAN_POISON_MEMORY_REGION(k->end, 8);
    return k;
}
static int differs(int (*f)(PARAMETERS)) {
    static const long edges[] = {0, 1, 2, 3, 4, 6, 7, 8, 9, 12, 255, 256, -1, -2, -8};
    key *keys[] = {keyed(0x11), keyed(0xee), keyed(0x5a)};
    uint8_t *outs[] = {malloc(8), malloc(8)};
    for (size_t n = 0; n <= 12; n++) {
        uint8_t *in = (uint8_t *)malloc(n + !n);
        ASAN_POISON_MEMORY_REGION(in, !n);
        for (int i = 0; i < 15 * 15; i++) {
            int status[2];
            for (size_t j = 0; j < n; j++) in[j] = edges[(i + j) % 15];
            for (int s = 0; s < 2; s++) {
                memset(outs[s], 0, 8);
                key *other = keys[(i + n) % 2 ? s : 2];
                status[s] = f(outs[s], keys[s], other, in, n, edges[i / 15], edges[i % 15]);
            }
            if (status[0] != status[1] || (!status[0] && memcmp(outs[0], outs[1], 8))) return 1;
        }
    }
    return 0;
}
int main(void) {
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        int status;
        if (!fork()) _exit(differs(all[i]));
        wait(&status);
        if (status) dprintf(1, "f%zu\\n", i);
    }
}
"""


class Writer:
    """Each piece is right, or has one slip of the kind that people make."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, *choices):
        return self.random.choice(choices)

    def slip(self, right, *wrong):
        return self.pick(*wrong) if self.random.random() < 0.17 else right

    def index(self):
        number = self.pick("a", "n", "(size_t)b", "k->name[2]", "a + n", "a - 1", "n / 2 + a")
        kind = self.pick("size_t", "size_t", "uint8_t", "uint32_t", "int", "int8_t")
        low = self.slip("i < 0 || ", "") if kind.startswith("int") else ""
        check = self.pick(
            f"if ({low}i {self.slip('>=', '>')} 8) return 1;",
            f"i &= {self.slip(7, 15, 8)};",
            f"i = (size_t)i % {self.slip(8, 9)};",
            f"i = {low}i > 7 ? {self.slip(7, 8)} : i;",
            f"int bad = {low}i > {self.slip(7, 8)}; if (b == 3) bad = {self.slip(1, 0)}; "
            "if (bad) return 2;",
        )
        use = self.pick(
            "out[0] ^= k->name[i];", "t[i] = 1;", "out[i] = t[7 - i];", "t[0] = 1 << i;"
        )
        return f"{kind} i = {number}; {check} {use}"

    def copy(self):
        check = self.slip(
            self.pick("a > 8 || n > 8 - a", "a > 8 || a + n > 8", "a + n < a || a + n > 8"),
            "a + n > 8",
            "a > 8 || n > 8",
            "n > 8 - a",
        )
        use = self.pick(
            "memcpy(out, k->name + a, n);",
            "memcpy(t + a, in, n);",
            "for (size_t i = 0; i < n; i++) out[a + i] = in[i];",
        )
        return f"if ({check}) return 1; {use}"

    def loop(self):
        step = self.pick(2, 3, 4)
        return self.pick(
            f"for (size_t i = 0; i {self.slip('<', '<=')} n; i++) t[i & 7] ^= in[i];",
            f"for (size_t i = n; i > 0; i--) t[0] ^= in[i{self.slip(' - 1', '')}];",
            f"for (const uint8_t *p = in; p != in + n; p++) t[1] += p[{self.slip(0, 1, -1)}];",
            f"const uint8_t *p = in; size_t left = n; while (left >= {step}) "
            f"{{ t[2] ^= p[{self.slip(step - 1, step)}]; p += {step}; left -= {step}; }}",
            "size_t used = 0; for (size_t i = 0; i < n; i++) { t[used++] = in[i]; "
            f"if (used == {self.slip(8, 9)}) used = 0; }}",
            "size_t kept = 0; for (size_t i = 0; i < n; i++) "
            f"if (in[i] != 1 && kept {self.slip('<', '<=')} 8) out[kept++] = in[i];",
            f"if (n < 1 || in[0] {self.slip('>=', '>')} n) return 1; out[1] = in[in[0]];",
            f"if ({self.slip('b != 0', 'b != 1')}) t[3] = (uint8_t)(a / (size_t)b);",
        )

    def lifetime(self):
        return self.pick(
            f"uint8_t *p = malloc(n + {self.slip(1, 0)}); if (!p) return 3; memcpy(p, in, n); "
            f"p[n] = 1; {self.slip('out[2] = p[0]; free(p);', 'free(p); out[2] = p[0];')}",
            f"uint8_t *p = b > 2 ? t : NULL; if ({self.slip('b > 2', 'b > 1')}) out[3] = *p;",
            "uint8_t *p = t; { uint8_t own[2] = {1, 2}; if (a == 3) p = own; out[4] = p[1]; "
            f"{self.slip('p = t;', '')} }} out[5] = p[0];",
            "uint8_t *p = calloc(1, 4); if (!p) return 3; if (a == 2) free(p); "
            f"if (a != {self.slip(2, 1)}) {{ out[6] = p[3]; free(p); }}",
        )

    def secret(self):
        return self.pick(
            f"out[7] = (k == other ? other->{self.slip('name', 'secret')} : k->name)[1];",
            f"memcpy(t, k->secret, 8); memset(t, 0, {self.slip(8, 7)}); out[7] = t[7];",
            "uint8_t s = 0; if (b == 4) s = k->secret[0]; "
            f"if (b == {self.slip(4, 3)}) s = 0; out[7] = s;",
        )

    def entry(self, name):
        kinds = [
            self.index,
            self.index,
            self.copy,
            self.loop,
            self.loop,
            self.lifetime,
            self.secret,
        ]
        pieces = (self.pick(*kinds)() for _ in range(self.random.randint(2, 4)))
        body = "".join(f"{{ {piece} }}\n" for piece in pieces)
        return f"SPLIT_ENTRY int {name}(PARAMETERS) {{\nuint8_t t[8] = {{0}};\n{body}return 0; }}\n"


def judge(path, seed):
    """For each program: its text, the rules that refuse it, and whether it goes wrong."""
    writer = Writer(seed)
    bodies = {f"f{i}": writer.entry(f"f{i}") for i in range(ENTRIES)}
    source = HEADER + "".join(bodies.values())
    path.write_text(source)
    declared = pipeline.declare(path)
    rules = defaultdict(set)
    for finding in engine.analyse(declared.program, declared.interface).findings:
        rules[finding.entry].add(finding.rule)

    table = f"static int (*const all[])(PARAMETERS) = {{{', '.join(bodies)}}};"
    path.write_text(source + table + DRIVER)
    flags = ["-w", "-fwrapv", "-fsanitize=address,shift-exponent", "-fno-sanitize-recover=all"]
    program = path.with_suffix("")
    subprocess.run(["cc", *flags, f"-I{annotations_dir()}", path, "-o", program], check=True)
    options = "detect_leaks=0:symbolize=0:handle_segv=0:handle_sigfpe=0:quarantine_size_mb=1"
    environment = os.environ | {"ASAN_OPTIONS": options}
    done = subprocess.run([program], env=environment, capture_output=True, text=True, check=True)
    wrong = set(done.stdout.split())
    return [(body, rules[name], name in wrong) for name, body in bodies.items()]


@pytest.mark.stress
def test_accepted_programs_neither_overrun_nor_leak(tmp_path, stress):
    seeds = range(100 if stress else 3)
    programs = [each for seed in seeds for each in judge(tmp_path / f"random{seed}.c", seed)]

    assert [body for body, rules, wrong in programs if wrong and not rules] == []
    accepted = sum(not rules for _, rules, _ in programs)
    assert len(programs) / 3 <= accepted <= 2 * len(programs) / 3
    # Without any one of these rules, some program that goes wrong would have been accepted.
    alone = {rule for _, rules, wrong in programs if wrong and len(rules) == 1 for rule in rules}
    assert alone >= {"out-of-bounds", "dangling-pointer", "secret-leak"}
