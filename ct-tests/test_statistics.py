"""dudect's verdicts, on made-up times: nothing here depends on a clock."""

import ctypes
import random

import builds
import device_times
import dudect_runner
import pytest
import timing
from kyber_py.ml_kem import ML_KEM_768


@pytest.mark.parametrize(
    ("control", "t", "expected"),
    [
        (500, 2, "pass"),
        (3, 2, "inconclusive"),
        (500, 40, "leak"),
        (500, float("nan"), "inconclusive"),
    ],
)
def test_dudect_passes_only_if_its_control_is_detected(control, t, expected):
    assert dudect_runner.verdict(control, {"subject": t}) == expected


@pytest.mark.parametrize(("shift", "detected"), [(0, False), (20, True)])
def test_a_shift_is_found_under_outliers(shift, detected):
    generator = random.Random(1)

    def times(mean):
        noise = (100_000 * (generator.random() < 0.02) for _ in range(5000))
        return [round(generator.gauss(mean, 30)) + outlier for outlier in noise]

    t = device_times.max_t(times(1000), times(1000 + shift))
    assert (t > dudect_runner.THRESHOLD) == detected


@pytest.mark.parametrize("backend", ["portable", "neon"])
def test_the_timed_code_decapsulates(backend):
    library = ctypes.CDLL(str(builds.native_ours(backend)))
    _, dk = ML_KEM_768.key_derive(bytes(64))
    for ciphertexts in timing.input_classes()["decapsulate"]:
        secret = ctypes.create_string_buffer(32)
        library.decapsulate(secret, ciphertexts[0])
        assert secret.raw == ML_KEM_768.decaps(dk, ciphertexts[0])
