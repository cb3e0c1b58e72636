"""The committed assembly, emulated: its results against FIPS 203, and its traces."""

import random
import struct
from pathlib import Path

import pytest

from partitioner.ct.compilers import Cell, build
from partitioner.ct.functions import Bench, Secret

JASMIN = Path(__file__).resolve().parents[2] / "src/jasmin"
Q = 3329
DIFFERS = {
    f"jasmin_{level}__differ": size for level, size in [(512, 768), (768, 1088), (1024, 1568)]
}
FILES = {"x86-64": "x86-64.S", "cortex-m4": "cortex-m4.S", "aarch64": "twins.c"}


@pytest.fixture(scope="module", params=FILES)
def bench(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    return Bench(build(Cell(request.param, "clang"), [JASMIN / FILES[request.param]], folder))


def pack(coefficients):
    return struct.pack("<256h", *coefficients)


def nearest(numerator, denominator):
    return (2 * numerator + denominator) // (2 * denominator)


def in_place(bench, kernel, d, values):
    padded = [*values, *[0] * (-len(values) % 256)]
    results = []
    for at in range(0, len(padded), 256):
        _, [f] = bench.call(kernel, pack(padded[at : at + 256]), d)
        results += struct.unpack("<256h", f)
    return results[: len(values)]


@pytest.mark.parametrize("d", range(1, 12))
def test_compression_of_every_value(bench, d):
    words = range(-(2**15), 2**15)
    expected = [nearest(x << d, Q) % 2**d for x in range(Q)]
    assert in_place(bench, "jasmin_compress", d, words) == [expected[x % Q] for x in words]
    assert in_place(bench, "jasmin_decompress", d, range(2**d)) == [
        nearest(Q * y, 2**d) for y in range(2**d)
    ]


def test_messages_of_every_byte(bench):
    for first in range(0, 256, 32):
        m = bytes(range(first, first + 32))
        f = pack([byte >> j & 1 for byte in m for j in range(8)])
        assert bench.call("jasmin_decode_message", b"\xaa" * 512, m)[1] == [f, m]
        assert bench.call("jasmin_encode_message", b"\xaa" * 32, f)[1] == [m, f]


@pytest.mark.parametrize(("kernel", "size"), DIFFERS.items())
def test_comparison_reads_its_own_length(bench, kernel, size):
    a = random.Random(size).randbytes(size + 1)
    for at in (0, 1, size // 2, size - 1, size):
        for change in (0, 1, 0x80, 0xFF):
            b = a[:at] + bytes([a[at] ^ change]) + a[at + 1 :]
            assert bench.call(kernel, a, b)[0] == (0xFF if change and at < size else 0)


def test_conditional_move(bench):
    old, new = random.Random(1).randbytes(32), random.Random(2).randbytes(32)
    assert bench.call("jasmin_move_if", old, new, 0)[1] == [old, new]
    assert bench.call("jasmin_move_if", old, new, 0xFF)[1] == [new, new]


@pytest.mark.parametrize("d", range(1, 12))
def test_traces_of_compression(bench, d):
    assert bench.leaks("jasmin_compress", Secret(512), d) == []
    assert bench.leaks("jasmin_decompress", Secret(512), d) == []


def test_traces_of_the_other_kernels(bench):
    assert bench.leaks("jasmin_encode_message", bytes(32), Secret(512)) == []
    assert bench.leaks("jasmin_decode_message", bytes(512), Secret(32)) == []
    mask = Secret(values=[b"\0", b"\xff"], by_value=True)
    assert bench.leaks("jasmin_move_if", Secret(32), Secret(32), mask) == []
    for kernel, size in DIFFERS.items():
        # The runs with all zeros and all ones compare equal ciphertexts.
        assert bench.leaks(kernel, Secret(size), Secret(size)) == []


@pytest.mark.parametrize(
    ("target", "leak", "rule"),
    [
        ("x86-64", "testb $1, (%rdi); jz 1f; nop; 1:", "secret-branch"),
        ("x86-64", "movzbl (%rdi), %eax; movb (%rdi,%rax), %al", "secret-index"),
        ("x86-64", "movl (%rdi), %eax; xorl %edx, %edx; divl %esi", "secret-division"),
        ("cortex-m4", "ldrb r2, [r0]; cbz r2, 1f; nop; nop; 1:", "secret-branch"),
        ("cortex-m4", "ldrb r2, [r0]; ldrb r2, [r0, r2]", "secret-index"),
        ("cortex-m4", "ldr r2, [r0]; udiv r2, r2, r1", "secret-division"),
    ],
)
def test_a_leak_planted_in_the_assembly_is_caught(tmp_path, target, leak, rule):
    label = "\njasmin_compress:\n"
    faulty = tmp_path / "faulty.S"
    faulty.write_text((JASMIN / FILES[target]).read_text().replace(label, f"{label}{leak}\n"))
    bench = Bench(build(Cell(target, "clang"), [faulty], tmp_path))
    assert {found.rule for found in bench.leaks("jasmin_compress", Secret(512), 4)} == {rule}
