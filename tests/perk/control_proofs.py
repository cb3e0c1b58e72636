"""The interface proofs must catch faults in PERK's glue. `make proofs` runs this."""

import pytest
from mutants import Mutant
from run import is_caught

from partitioner import pipeline
from tests.perk import builds, model

MUTANTS = [
    Mutant("a longer message", "run_sign", "> max_message", "> max_message + 1", "lengths"),
    Mutant("no wipe", "run_sign", "split_wipe(frame, fixed_bytes); return", "return", "wiped"),
]


@pytest.fixture(scope="module")
def subject(tmp_path_factory):
    service = pipeline.load(builds.spec(model.FAST), backend="portable")
    return service, pipeline.generate(service, tmp_path_factory.mktemp("perk") / "generated")


@pytest.mark.parametrize("mutant", MUTANTS, ids=lambda mutant: mutant.name)
def test_a_fault_fails_the_claim_that_it_breaks(subject, mutant):
    assert is_caught(*subject, mutant)
