"""The bound on a 32-bit TA's stack, and its registers after a guard."""

import re
import subprocess
import sys

import pytest

from partitioner import pipeline
from partitioner.base.files import PACKAGE
from partitioner.model.target import ARMV7
from tests.support.built import compiled

PREFIX = ARMV7.cross_prefix
ENTRY = ".syntax unified; .thumb; .global TA_EntryPoint; .type TA_EntryPoint, %function\n"
# It saves at the declassification, and jumps out if it cannot.
GUARDED = """#include <split.h>
static unsigned count;
SPLIT_ENTRY int check(SPLIT_SECRET SPLIT_CHOSEN("a test") const unsigned char pin[2])
{
    int wrong = pin[0] != pin[1];
    count++;
    SPLIT_DECLASSIFY(&wrong, sizeof(wrong), "the verdict");
    return wrong;
}"""


def measured(folder, name, text):
    (folder / name).write_text(text)
    options = ["-O1", "-mfpu=neon", "-fstack-usage", "-ffunction-sections", "-c", "-o", "unit.o"]
    subprocess.run([f"{PREFIX}gcc", *options, name], cwd=folder, check=True)
    script = PACKAGE / "optee/runtime/ta/measure_stack.py"
    command = [sys.executable, script, f"{PREFIX}objdump", "1", "0", ".", "unit.o"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("code", "needed"),
    [
        ("sub sp, sp, #8192", 8192),
        ("subw sp, sp, #4001", 4001),
        ("mov r4, sp; sub r4, r4, #8192; bic r4, r4, #31; mov sp, r4", 8192 + 31),
        (".rept 20; vpush {d0-d15}; push {r0-r12}; .endr", 20 * (128 + 52)),
    ],
)
def test_a_frame_of_assembly_is_counted(tmp_path, code, needed):
    done = measured(tmp_path, "unit.S", f"{ENTRY}TA_EntryPoint: {code}; bx lr\n")
    assert int(done.stdout.split()[-1]) >= needed


def test_a_frame_whose_size_is_in_a_register_is_refused(tmp_path):
    done = measured(tmp_path, "unit.S", f"{ENTRY}TA_EntryPoint: sub sp, sp, r0; bx lr\n")
    assert (done.returncode, "no fixed size" in done.stderr) == (1, True)


def test_records_that_are_passed_by_value_are_counted(tmp_path):
    step = "__attribute__((noipa)) int f{}(struct big b) {{ return f{}(b) + 1; }}\n"
    text = "struct big { int words[5]; };\nint f40(struct big b);\n"
    text += "".join(step.format(n, n + 1) for n in reversed(range(40)))
    text += "__attribute__((noipa)) int f40(struct big b) { return b.words[4]; }\n"
    text += "int TA_EntryPoint(void) { return f0((struct big){{0}}) + 1; }\n"
    assert int(measured(tmp_path, "unit.c", text).stdout.split()[-1]) >= 40 * 32


def test_a_guarded_call_restores_the_vector_registers_that_a_jump_skips(tmp_path):
    (tmp_path / "s.c").write_text(GUARDED)
    (tmp_path / "s.split").write_text('service s; sources "s.c"; persistent count; storage rpmb;')
    elf = compiled(pipeline.load(tmp_path / "s.split", ta_target="armv7"), tmp_path).elf
    command = [f"{PREFIX}objdump", "--disassemble=split_guard_call_check", elf]
    assert re.search(r"vpop\s+\{d8-d15\}", subprocess.check_output(command, text=True))
