"""The tracer, on planted leaks, for each processor."""

import shutil
from pathlib import Path

import pytest

from partitioner.base.errors import UsageError
from partitioner.ct.compilers import Cell, build
from partitioner.ct.functions import Bench, Secret
from partitioner.ct.tracer import Tracer
from partitioner.emulator.image import Image
from partitioner.emulator.listing import Listing
from partitioner.emulator.machine import Machine, Stuck
from tests.support.services import ROOT

ROUTINES = Path(__file__).with_name("routines.c")
KNOWN = bytes([13] * 32)
CELLS = [
    Cell("aarch64", "gcc", "Os"),
    Cell("aarch64", "clang", "O2"),
    Cell("x86-64", "gcc", "O0"),
    Cell("armv7", "clang", "Os"),
    Cell("cortex-m4", "gcc", "O2"),
]
LEAKS = {
    "branches": "secret-branch",
    "indexes": "secret-index",
    "stores": "secret-index",
    "divides": "secret-division",
    "divides_by": "secret-division",
    "divides_high_half": "secret-division",
    "divides_floats": "secret-division",
    "compares": "secret-branch",
    "copies_from": "secret-index",
    "declassifies_another_byte": "secret-index",
    "leaks_after_waived": "secret-index",
}


def built(cell, sources, folder, flags=()):
    if cell.target in ("armv7", "cortex-m4") and not shutil.which("arm-none-eabi-gcc"):
        pytest.skip("32-bit Arm needs gcc-arm-none-eabi; `make ct` runs this test")
    return build(cell, sources, folder, [f"-I{ROOT / 'annotations'}", *flags])


@pytest.fixture(scope="module", params=CELLS, ids=str)
def bench(request, tmp_path_factory):
    return Bench(built(request.param, [ROUTINES], tmp_path_factory.mktemp("ct")), ["waived"])


@pytest.mark.parametrize(("function", "rule"), LEAKS.items())
def test_leak_is_found_on_its_line(bench, function, rule):
    leaks = bench.leaks(function, KNOWN, Secret(values=[KNOWN * 2, bytes(64), b"\x7f" * 64]))
    lines = ROUTINES.read_text().splitlines()
    assert {leak.frames[0].function for leak in leaks} == {function}
    assert rule in {leak.rule for leak in leaks}
    for line in {leak.frames[0].line for leak in leaks}:
        # GCC puts the last instruction of a `return` on the closing brace.
        assert "/* leak */" in lines[line - 2 if lines[line - 1] == "}" else line - 1]


@pytest.mark.parametrize("function", ["divides_known", "declassifies", "calls_waived"])
def test_safe_code_is_clean(bench, function):
    assert bench.leaks(function, KNOWN, Secret(64)) == []


@pytest.mark.parametrize("cell", CELLS, ids=str)
def test_mark_on_a_path_not_taken_declassifies_nothing(cell, tmp_path):
    # On 32-bit Arm a branch over nothing is dropped, so only the nop keeps the condition.
    flags = ["-DSPLIT_MARK_WITH_NOP"] * (cell.target in ("armv7", "cortex-m4"))
    bench = Bench(built(cell, [ROUTINES], tmp_path, flags))
    leaks = bench.leaks("declassifies_on_another_path", KNOWN, Secret(64))
    assert [leak.rule for leak in leaks] == ["secret-index"]


def test_fault_is_not_a_pass(bench):
    with pytest.raises(Stuck, match="faults"):
        bench.leaks("faults", KNOWN, Secret(64))


def test_endless_loop_is_stopped(bench):
    machine = Machine(bench.listing.image)
    tracer = Tracer(machine, Listing(machine.image), lambda _: True, max_blocks=1000)
    buffer = machine.allocate(KNOWN)
    with pytest.raises(Stuck, match="1,000 blocks"):
        tracer.record(lambda: machine.call("never_returns", buffer, buffer + 1))


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_mark_adds_no_instruction(compiler, tmp_path):
    source = tmp_path / "mark.c"
    source.write_text('void f(char *p, unsigned long n) { SPLIT_DECLASSIFY(p, n, "why"); }\n')
    image = build(Cell("aarch64", compiler), [source], tmp_path)
    assert image.symbol("f").size == 4
    assert any(label.name.startswith("split.declassify.") for label in image.labels)


@pytest.mark.parametrize("target", ["armv7", "cortex-m4"])
def test_access_in_an_it_block_leaves_later_code_alone(target, tmp_path):
    source = tmp_path / "it.s"
    source.write_text(
        ".syntax unified; .thumb; .global f; .type f, %function\n"
        "f: movs r2, #0; itte eq; ldreq r3, [r0]; streq r3, [r0, #4]; movne r2, #9\n"
        "cmp r2, #5; b 1f\n1: adds r2, #1; adds r2, #1; adds r2, #1; mov r0, r2; bx lr\n"
    )
    bench = Bench(built(Cell(target), [source], tmp_path))
    assert bench.call("f", b"abcdefgh") == (3, [b"abcdabcd"])


@pytest.mark.parametrize("content", [b"", b"not an ELF file", b"\x7fELF\x02\x01\x01" + bytes(20)])
def test_bad_elf_is_refused(content, tmp_path):
    (tmp_path / "bad.elf").write_bytes(content)
    with pytest.raises(UsageError, match=r"bad\.elf"):
        Image(tmp_path / "bad.elf")


def test_division_in_an_it_block_is_seen(tmp_path):
    source = tmp_path / "it.s"
    source.write_text(
        ".syntax unified; .thumb; .global f; .type f, %function\n"
        "f: cmp r1, #0; itt ne; addne r0, #1; udivne r0, r0, r1; bx lr\n"
    )
    bench = Bench(built(Cell("cortex-m4"), [source], tmp_path))
    assert [leak.rule for leak in bench.leaks("f", Secret(4, by_value=True), 7)] == [
        "secret-division"
    ]
