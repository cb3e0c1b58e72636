"""The fuzzer, which starts from the spec's examples."""

import re
import subprocess

import pytest

from partitioner import pipeline
from partitioner.simulator import fuzz
from tests.simulator.test_fuzzing import successes
from tests.support.services import ROOT


@pytest.mark.stress
def test_every_command_succeeds_and_none_breaks_the_ta(services, stress, tmp_path):
    examples = pipeline.declare(ROOT / "spec/identity.split").interface.examples
    simulated = services.simulate("identity", fuzzing=True)
    fuzzer = fuzz.build_fuzzer(simulated, examples)
    corpus = fuzz.seed_corpus(simulated.service, tmp_path / "corpus", examples)
    limit = ["-max_total_time=600"] if stress else ["-runs=100", "-seed=1"]
    done = subprocess.run(
        [fuzzer, *fuzz.OPTIONS, *limit, corpus], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-5000:]
    reached = successes(done.stderr)
    print(re.findall(r"Done \d+ runs.*", done.stderr), reached)
    # The seeds alone reach these, so this does not depend on the machine's speed.
    assert [name for name in reached if not reached[name]] in ([], ["split_close"])
