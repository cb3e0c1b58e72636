"""On random instructions and inputs, the engine computes what the processor does."""

import random

import pytest

from partitioner import pipeline
from partitioner.analyzer import engine, targets
from partitioner.compare import linking
from partitioner.emulator.machine import Machine
from partitioner.model import target

STATEMENTS, LENGTH = 150, 6
CONDITIONS = ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"]
# R is a register, S a shift, N its amount, and C a condition. X and W have one width.
BOTH = [
    *(f"{name} R, R, R" for name in ["adc", "adcs", "sbc", "sbcs", "mul"]),
    *(f"{name} R, R, R, S N" for name in ["add", "adds", "sub", "subs", "and", "orr", "eor"]),
    *(f"{name} R, R, #{{n}}" for name in ["add", "subs", "lsl", "lsr", "asr", "ror"]),
    *(f"{name} R, R" for name in ["mov", "mvn", "cmp", "cmn", "rev", "clz"]),
    *["bic R, R, R", "orn R, R, R", "ubfx R, R, #3, #9", "sbfx R, R, #20, #12"],
]
FORMS = {
    "aarch64": [
        *BOTH,
        *(f"{name} R, R, R" for name in ["ands", "bics", "eon", "lsl", "lsr", "asr", "ror"]),
        *(f"{name} R, R" for name in ["neg", "negs", "ngc", "ngcs", "tst"]),
        *(f"{name} R, R, R, C" for name in ["csel", "csinc", "csinv", "csneg"]),
        *(f"{name} R, R, C" for name in ["cinc", "cinv", "cneg"]),
        *["cset R, C", "csetm R, C", "madd R, R, R, R", "msub R, R, R, R"],
        *["umull X, W, W", "smull X, W, W", "sxtw X, W", "sxtb R, W", "uxth W, W"],
    ],
    "armv7": [
        *BOTH,
        *(f"{name} %0, %1, R, R" for name in ["umull", "smull", "umlal", "smlal", "umaal"]),
        *["rsb R, R, R", "rsbs R, R, #0", "mla R, R, R, R", "mls R, R, R, R", "add R, R"],
        *["sxtb R, R", "uxth R, R", "eor R, R"],
    ],
}


def instruction(chance, machine):
    size = "" if machine.word == 4 else chance.choice("wx")
    words = {
        "R": lambda: f"%{size}{chance.randrange(3)}",
        "X": lambda: f"%x{chance.randrange(3)}",
        "W": lambda: f"%w{chance.randrange(3)}",
        "S": lambda: chance.choice(["lsl", "lsr", "asr"]),
        "N": lambda: f"#{chance.randrange(1, 32)}",
        "C": lambda: chance.choice(CONDITIONS),
    }
    form = chance.choice(FORMS[machine.name]).format(n=chance.randrange(1, 32))
    return "".join(words[letter]() if letter in words else letter for letter in form)


def function(number, chance, machine):
    top = 1 << 8 * machine.word
    values = (chance.choice([0, 1, top - 1, top // 2, chance.randrange(top)]) for _ in "abc")
    text = "; ".join(["cmp %0, %1", *(instruction(chance, machine) for _ in range(LENGTH))])
    inputs = ", ".join(f"{value}UL" for value in values)
    return (
        f"unsigned long f{number}(void) {{ unsigned long v[] = {{{inputs}}};"
        f'__asm__("{text}; adc %2, %2, %2" : "+r"(v[0]), "+r"(v[1]), "+r"(v[2]) : : "cc");'
        "return v[0] + 3 * v[1] + 5 * v[2]; }\n"
    )


@pytest.mark.parametrize("machine", [target.AARCH64, target.ARMV7], ids=lambda each: each.name)
def test_known_inputs_give_the_results_of_the_processor(machine, tmp_path):
    if not (compiler := targets.compiler_for(machine)):
        pytest.skip(f"there is no compiler for {machine.name}")
    chance, names = random.Random(machine.name), [f"f{n}" for n in range(STATEMENTS)]
    functions = "".join(function(number, chance, machine) for number in range(STATEMENTS))
    compiled = linking.compile_text(compiler, functions, ["-O1"], "the statements")
    processor = Machine(linking.link(compiler, [compiled], names, None).image)
    results = {name: processor.call(name) % 256**machine.word for name in names}
    results["f0"] ^= 1  # the planted fault

    # An entry overruns unless the engine knows that the result is the same.
    entries = (
        f"SPLIT_ENTRY void {name}_is(SPLIT_OUT char o[1]) {{ o[{name}() != {result}UL] = 0; }}\n"
        for name, result in results.items()
    )
    (tmp_path / "a.c").write_text(f"#include <split.h>\n{functions}{''.join(entries)}")
    declared = pipeline.declare(tmp_path / "a.c", ta_target=machine.name)
    findings = engine.analyse(declared.program, declared.interface).findings
    lines = functions.splitlines()
    assert {each.entry for each in findings} == {"f0_is"}, [
        (each.message, lines[int(each.entry[1:-3])]) for each in findings[1:4]
    ]
