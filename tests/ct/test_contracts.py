"""Which of the shipped externals are replaced by their contracts."""

import pytest

from partitioner import pipeline
from partitioner.ct.compilers import Cell
from partitioner.ct.subject import Subject
from partitioner.emulator import contracts
from partitioner.emulator.image import Image
from partitioner.emulator.listing import Listing
from partitioner.emulator.machine import Machine
from partitioner.emulator.tee import Secrets, State, Tee
from tests.mlkem.test_tee_crypto import DIGEST, FORGED, INVALID, check_signature
from tests.support.services import ROOT

SPEC = ROOT / "tests/mlkem/tee.split"


@pytest.fixture(scope="module")
def service():
    return pipeline.load(SPEC)


@pytest.mark.parametrize("cell", [None, Cell("cortex-m4")], ids=str)
def test_each_shipped_external_needs_the_tee(cell, service, services, tmp_path):
    subject = Subject(service, services.generate(SPEC), tmp_path)
    image = subject.rebuilt(cell) if cell else Image(services.build(SPEC).compiled.elf)
    used = [each for each in service.interface.externals if each.name in image.symbols]
    assert {"split_p256_lift", "split_unique_key"} < {each.name for each in used}
    tee = Tee(Machine(image), State(Secrets("reference")))
    assert contracts.needing_the_tee(used, Listing(image), tee) == used


@pytest.mark.parametrize("fill", [None, b"\0", b"\xff"])
def test_ecdsa_gives_true_results_whatever_the_secrets(fill, service, services):
    machine = Machine(Image(services.build(SPEC).compiled.elf))
    tee = Tee(machine, State(Secrets("a world", fill)))
    tee.computes = True
    contracts.install(service.interface.externals, machine, tee)
    scalar, point, signature, again, zeros = (machine.allocate(bytes(64)) for _ in range(5))
    digest = machine.allocate(DIGEST)

    def status(verb, *arguments):
        return (-(-machine.call(f"split_p256_{verb}", *arguments) % 2**32),)

    assert status("keygen", scalar, point) == (0,)
    assert (
        status("sign", signature, scalar, digest) == status("sign", again, scalar, digest) == (0,)
    )
    assert machine.read(signature, 64) == machine.read(again, 64)
    check_signature(machine.read(signature, 64), machine.read(point, 64), DIGEST)
    assert status("verify", signature, point, digest) == (0,)
    assert (
        status("verify", signature, point, zeros)
        == status("verify", zeros, point, digest)
        == FORGED
    )
    assert (
        status("verify", signature, zeros, digest)
        == status("sign", again, zeros, digest)
        == INVALID
    )
