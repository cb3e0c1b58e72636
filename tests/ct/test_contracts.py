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
