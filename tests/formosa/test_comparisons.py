"""The bridge to the TA: the kernels that run on AArch64 against the proved ones."""

import platform
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
MLKEM, JASMIN = ROOT / "src/mlkem", ROOT / "src/jasmin"
NATIVE = ["gcc"]
AARCH64 = ["aarch64-linux-gnu-gcc", "-static", "-mstrict-align"]
KERNELS = [JASMIN / "x86-64.S", JASMIN / "cortex-m4.S", JASMIN / "twins.c", "-DMLKEM_JASMIN"]

CIPHERTEXT_BYTES = 1568
CALLS = (
    11 * 2**16  # compress
    + sum(2**d for d in range(1, 12))  # decompress
    + 2 * 2**8  # encode and decode
    + 2 * 2**16  # move_if
    + 32 * 256
    + (CIPHERTEXT_BYTES - 32) * 9  # differ
)

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64", reason="the proved kernels run natively on x86-64 only"
)


def driver(folder, compiler, *extra):
    sources = [Path(__file__).with_name("compare.c")]
    sources += [*MLKEM.glob("*_poly.c"), MLKEM / "bytes.c"]
    flags = ["-O2", "-Wall", "-Werror", "-DMLKEM_SET=1024", "-I", MLKEM, "-I", ROOT / "annotations"]
    program = folder / "compare"
    subprocess.run([*compiler, *flags, *sources, *extra, "-o", program], check=True)
    return [program] if compiler is NATIVE else ["qemu-aarch64", "-cpu", "cortex-a53", program]


@pytest.fixture(scope="module")
def proved(tmp_path_factory):
    command = driver(tmp_path_factory.mktemp("proved"), NATIVE, *KERNELS)
    return subprocess.run([*command, "record"], capture_output=True, check=True).stdout


def compare(command, proved):
    done = subprocess.run([*command, "compare"], input=proved, capture_output=True, check=False)
    return done.returncode, (done.stdout + done.stderr).decode()


@pytest.mark.parametrize(
    ("compiler", "extra"),
    [
        pytest.param(AARCH64, [], id="neon"),
        pytest.param(NATIVE, ["-DMLKEM_PORTABLE"], id="portable"),
        pytest.param(AARCH64, KERNELS, id="twins"),
    ],
)
def test_every_value_in_every_lane(tmp_path, proved, compiler, extra):
    assert compare(driver(tmp_path, compiler, *extra), proved) == (0, f"{CALLS} calls agree\n")


def test_a_fault_for_one_value_in_one_lane_is_caught(tmp_path, proved):
    status, said = compare(driver(tmp_path, NATIVE, "-DPLANTED_FAULT"), proved)
    assert status == 1
    assert said.startswith("compress(10) differs")
