"""Random programs: whatever the analysis accepts must give one output for every secret."""

import ctypes
import random
import subprocess

import pytest

from partitioner import pipeline
from partitioner.analyzer import engine
from partitioner.base.files import annotations_dir

ENTRIES = 150
HEADER = """\
#include <split.h>
#include <stdint.h>
#include <string.h>
typedef struct { uint8_t open[4], closed[4]; } key;
typedef struct { uint8_t a[4], b[4]; union { uint32_t w; uint8_t c[4]; }; } work;
SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
SPLIT_ENTRY void make(SPLIT_NEW key *k, SPLIT_CHOSEN("any") const uint8_t in[4])
{ memcpy(k->open, in, 4); entropy(k->closed, 4); }
#define WAIVED SPLIT_TIMING_OK("only flows are tested")
WAIVED static void fold(uint8_t *to, const uint8_t *from)
{ for (int i = 0; i < 40; i++) to[i & 1] = (uint8_t)(to[i & 1] * 3 + from[i & 1]); }
WAIVED static void clear_if(uint8_t *to, const uint8_t *from)
{ uint8_t busy[2] = {1, 2}; fold(busy, busy); if (from[0] & 1) return; to[1] = 0; }
WAIVED static void find(uint8_t *to, const uint8_t *from)
{ uint8_t i = 0; while (i < 3 && from[i] & 1) i++; to[0] = i; }
static void (*const helpers[4])(uint8_t *, const uint8_t *) = {fold, clear_if, find, fold};
"""


class Writer:
    """Writes C that is free of undefined behaviour and always ends."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.labels = 0

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def array(self):
        return self.pick("s.a", "s.b", "s.c", "p", "out")

    def source(self):
        return self.pick(self.array, self.array, self.array, "in", "in", "k->open", "k->closed")

    def index(self):
        return self.pick("0", "1", "2", "3", "0", "1", lambda: f"({self.value(0)}) & 3")

    def place(self):
        return self.pick("x", "y", "s.w", *[lambda: f"{self.array()}[{self.index()}]"] * 2)

    def value(self, depth=2):
        if depth == 0 or self.random.random() < 0.4:
            byte = f"(uint32_t){self.source()}[{self.random.randrange(4)}]"
            return self.pick("x", "y", "s.w", "0u", "1u", "0xff00u", "255u", byte, byte, byte)
        a, b = self.value(depth - 1), self.value(depth - 1)
        by = self.pick(1, 4, 8, 12, 16, 24)
        return self.pick(
            *[f"(uint32_t)({a} {self.pick('+', '-', '*', '&', '|', '^', '<', '==')} {b})"] * 4,
            f"({a} {self.pick('<<', '>>')} {by})",
            f"(({a} >> {by}) & {self.pick(15, 255, 4095)})",
            f"(uint32_t)((int32_t)({a} << {by}) >> {self.pick(8, 20, 28)})",
            f"({self.test()} ? {a} : {b})",
        )

    def test(self):
        def bit():
            return f"({self.value(0)} & {self.pick(1, 2)})"

        return self.pick(bit, bit, lambda: f"({bit()} {self.pick('&&', '||')} {bit()})")

    def statement(self, depth, in_loop):
        simple = [
            *[lambda: f"t = {self.value()}; {self.place()} = t;"] * 4,
            lambda: f"{self.pick('x', 'y')}++;",
            lambda: f"p = {self.pick('s.a', 's.b', 'out')};",
            lambda: f"memmove({self.array()}, {self.source()}, {self.index()});",
            lambda: f"memset({self.array()}, 0, {self.pick('4', self.index)});",
            lambda: f"helpers[{self.index()}]({self.array()}, {self.source()});",
            lambda: f"if {self.test()} {self.pick('return;', 'goto end;')}",
        ]
        if in_loop:
            simple += [lambda: f"if {self.test()} {self.pick('break;', 'continue;')}"] * 3
        if depth == 0 or self.random.random() < 0.55:
            return self.pick(*simple)

        def block(loop=in_loop):
            return self.block(depth - 1, loop)

        self.labels += 1
        name, count = f"again{self.labels}", f"n{depth}"
        return self.pick(
            lambda: f"if {self.test()} {block()}",
            lambda: f"if {self.test()} {block()} else {block()}",
            lambda: f"for ({count} = 0; {count} < ({self.index()}); {count}++) {block(True)}",
            lambda: f"{count} = 0; do {block(True)} while (++{count} < 4 && {self.test()});",
            lambda: f"switch ({self.index()}) {{ case 0: {block()} case 1: {block()} break; }}",
            lambda: (
                f"{count} = 0; if {self.test()} goto in_{name}; {name}: {block()} "
                f"in_{name}: {block()} if ({self.test()} && ++{count} < 3) goto {name};"
            ),
        )

    def block(self, depth, in_loop=False):
        count = self.random.randint(1, 3)
        return "{\n" + "\n".join(self.statement(depth, in_loop) for _ in range(count)) + "\n}"

    def entry(self, name):
        return (
            f"SPLIT_ENTRY WAIVED void {name}(SPLIT_OUT uint8_t out[4], SPLIT_HANDLE const key *k,\n"
            'SPLIT_CHOSEN("any") const uint8_t in[4]) {\n'
            "uint32_t x = 0, y = 1, t, n1, n2; work s = {0}; uint8_t *p = s.a;\n"
            f"{self.block(2)}\n{self.block(2)}\nend:\nout[3] = (uint8_t){self.value(0)};\n}}\n"
        )


def leaks(function, draw):
    for _ in range(60):
        request, label = draw.randbytes(4), draw.randbytes(4)
        outputs = set()
        for _ in range(6):
            out = ctypes.create_string_buffer(4)
            function(out, label + draw.randbytes(4), request)
            outputs.add(out.raw)
        if len(outputs) > 1:
            return True
    return False


@pytest.mark.stress
def test_accepted_programs_do_not_depend_on_the_secret(tmp_path, stress):
    seeds = range(40 if stress else 2)
    counts = [check(tmp_path / f"random{seed}.c", seed) for seed in seeds]
    leaking, accepted = map(sum, zip(*counts, strict=True))
    # The test means something only if many programs leak, and the analysis only if many pass.
    assert leaking > ENTRIES * len(seeds) / 10
    assert accepted > (ENTRIES * len(seeds) - leaking) / 2


def check(path, seed):
    writer = Writer(seed)
    bodies = {f"f{i}": writer.entry(f"f{i}") for i in range(ENTRIES)}
    path.write_text(HEADER + "".join(bodies.values()))
    declared = pipeline.declare(path)
    analysis = engine.analyse(declared.program, declared.interface)
    assert {finding.rule for finding in analysis.findings} == {"secret-leak"}
    accepted = {
        entry.name
        for entry in analysis.entries
        if not any(span.label.secret for span in entry.parameters.get("out", []))
    }

    library = path.with_suffix(".so")
    flags = ["-w", "-shared", "-fPIC", "-Dentropy=getentropy", f"-I{annotations_dir()}"]
    subprocess.run(["cc", *flags, path, "-o", library], check=True)
    compiled, draw = ctypes.CDLL(str(library)), random.Random(seed)
    leaking = {name for name in bodies if leaks(compiled[name], draw)}

    assert [bodies[name] for name in leaking & accepted] == []
    return len(leaking), len(accepted & bodies.keys())
