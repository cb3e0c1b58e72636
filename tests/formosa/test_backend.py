"""A service generated with the Jasmin back end. Encaps runs in its host, decaps in its TA."""

import platform
import subprocess
from pathlib import Path

import pytest
from kyber_py.ml_kem import ML_KEM_512

from partitioner.board import run_script

SERVICE = ("mlkem512-custody", "--backend", "jasmin")
EXCHANGE = Path(__file__).with_name("exchange.c")


def assert_agrees(output):
    c, sent, received = map(bytes.fromhex, output.split())
    _, dk = ML_KEM_512.key_derive(bytes(64))
    assert sent == received == ML_KEM_512.decaps(dk, c)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="Jasmin has no target for this machine")
def test_the_simulator_runs_the_proved_assembly(services, tmp_path):
    program = services.simulate(*SERVICE).link([EXCHANGE], tmp_path / "exchange")
    assert_agrees(subprocess.check_output([program], cwd=tmp_path, text=True))
    symbols = subprocess.check_output(["nm", program], text=True)
    # A label that only Jasmin's output has, once for each half.
    assert symbols.count("Ljasmin_compress$1\n") == 2


def test_the_board_runs_the_twins(services, tmp_path):
    built = services.build(*SERVICE)
    program = built.link([EXCHANGE], tmp_path / "exchange")
    # A board of its own: the shared one may hold another build under this UUID.
    said = run_script("exchange", tas=[built.ta], files={"/bin/exchange": program}).check()
    assert_agrees(said.decode())
