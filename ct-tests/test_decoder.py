"""Our compression, as AArch64 machine code, against FIPS 203 on every input."""

import struct

import builds
import pytest
import study
from builds import N, Q

from partitioner.ct.functions import Secret

WIDTHS = [1, 4, 5, 10, 11]


@pytest.fixture(scope="module", params=["portable", "neon"])
def ours(request):
    return builds.emulated_ours(request.param)


def apply(bench, function, values, d):
    results = []
    for first in range(0, len(values), N):
        chunk = list(values[first : first + N])
        _, (output,) = bench.call(function, builds.polynomial(chunk + [0] * (N - len(chunk))), d)
        results += struct.unpack(f"<{N}h", output)[: len(chunk)]
    return results


def rounded(numerator, denominator):
    return (2 * numerator + denominator) // (2 * denominator)


@pytest.mark.parametrize("d", WIDTHS)
def test_compression_is_equation_4_7(ours, d):
    values = range(-(2**15), 2**15)
    expected = [rounded(x % Q << d, Q) % 2**d for x in values]
    assert apply(ours, "mlkem_poly_compress", values, d) == expected


@pytest.mark.parametrize("d", WIDTHS)
def test_decompression_is_equation_4_8(ours, d):
    values = range(2**d)
    assert apply(ours, "mlkem_poly_decompress", values, d) == [rounded(Q * y, 2**d) for y in values]


def test_decoder_has_one_trace_for_every_t(ours):
    inputs = study.ALL_T + [builds.polynomial(c) for c in study.PUBLISHED.values()]
    assert ours.leaks("decode_message", bytes(32), Secret(values=inputs)) == []


@pytest.mark.parametrize("name", ["kyberslash1", "float_division"])
def test_the_other_decoders_give_the_same_bits_and_vary_in_the_model(ours, name):
    bench = builds.emulated(name, [builds.HERE / "controls" / f"{name}.c"], "Os")
    decoder = study.Decoder(name, name, bench, builds.BUILD)
    for first in range(0, Q, N):
        t = builds.polynomial(x % Q for x in range(first, first + N))
        assert bench.call(name, bytes(32), t)[1] == ours.call("decode_message", bytes(32), t)[1]
    assert len(set(decoder.model_of_all_t())) > 1
