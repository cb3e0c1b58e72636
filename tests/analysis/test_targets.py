"""The engine takes widths and calling conventions from the IR, so verdicts hold on any target."""

from pathlib import Path

import pytest

from partitioner.analyzer import engine, frontend
from partitioner.model import target
from partitioner.model.program import Source
from partitioner.spec import loader
from partitioner.spec.merge import merge

HERE = Path(__file__).parent
OF_64 = ("neon", "assembly")
PORTABLE = sorted(path for path in (HERE / "programs").glob("*.c") if path.stem not in OF_64)


def declare(path, machine):
    headers = "-nostdlibinc", f"-isystem{HERE / 'freestanding'}"
    flags = (*machine.bare_flags, *headers, "-fforce-enable-int128")
    program = frontend.read([Source(str(path), flags)], machine)
    return program, merge(program, loader.implied(path, None))[0]


def verdicts(analysis):
    findings = [(each.rule, each.entry, each.line) for each in analysis.findings]
    return sorted(findings), {note.location.line for note in analysis.zeroed}


@pytest.mark.parametrize("path", PORTABLE, ids=lambda path: path.stem)
def test_32_bits_give_the_verdicts_of_64(path):
    narrow, wide = (engine.analyse(*declare(path, each)) for each in (target.ARMV7, target.AARCH64))
    assert verdicts(narrow) == verdicts(wide)


def test_a_pointer_loop_is_clean_on_32_bits_and_its_overrun_is_not():
    analysis = engine.analyse(*declare(HERE / "programs/pointers.c", target.ARMV7))
    refused = {finding.entry for finding in analysis.findings}
    reached = {entry.name for entry in analysis.entries if entry.reached}
    assert {"forwards", "backwards", "differences", "by_value"} <= reached - refused
    assert {"one_too_far", "long_difference", "callee_wipes_its_copy"} <= refused


def test_optimised_32_bit_code_is_checked_for_timing():
    program, interface = declare(HERE / "programs/pointers.c", target.ARMV7)
    bitcode = frontend.optimised_bitcode(program, ["-O2"])
    findings = engine.analyse(program, interface, optimised=bitcode).findings
    assert [(each.rule, each.function) for each in findings] == [("secret-index", "by_closed")]

    program, interface = declare(HERE / "programs/timing.c", target.ARMV7)
    bitcode = frontend.optimised_bitcode(program, ["-O2"])
    rules = {each.rule for each in engine.analyse(program, interface, optimised=bitcode).findings}
    assert rules == {"secret-branch", "secret-index", "secret-division"}
