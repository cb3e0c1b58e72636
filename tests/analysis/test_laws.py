"""Builds and runs the C++ tests of the engine's lattice, which are in engine/."""

from collections import defaultdict

import pytest

from partitioner.base import files, llvm, process

LAWS = (
    "join is an upper bound",
    "join is commutative",
    "join is associative",
    "join is idempotent",
    "join taints what may differ",
    "widen covers join",
    "widen ends",
    "assume only narrows",
    "assume keeps what takes the edge",
    "a transfer covers its results",
    "a transfer covers its addresses",
    "a transfer labels what depends on a secret",
    "a number covers its value",
)


@pytest.fixture
def counterexamples(tmp_path):
    """For each law, by planted fault. The real operations have the empty name."""
    compilers = [
        f"-DCMAKE_C_COMPILER={llvm.CLANG}",
        f"-DCMAKE_CXX_COMPILER={llvm.named('clang++')}",
    ]
    configure = ["cmake", "-G", "Ninja", "-S", files.PACKAGE / "analyzer", "-B", tmp_path]
    process.call([*configure, *compilers], "configure the tests")
    process.call(["cmake", "--build", tmp_path, "--target", "engine-laws"], "build the tests")
    done = process.attempt([tmp_path / "engine-laws"], "run the tests")
    assert done.returncode == 0
    found = defaultdict(dict)
    for line in done.stdout.splitlines():
        law, fault, counterexample = line.split("\t")
        found[law][fault] = counterexample
    return found


# One test, so that parallel workers do not each build the program.
def test_each_law_holds_and_catches_its_planted_faults(counterexamples):
    assert set(counterexamples) == set(LAWS)
    for law, runs in counterexamples.items():
        assert runs.pop("") == "", f"it is not so that {law}"
        assert runs, f"no fault is planted against: {law}"
        assert [fault for fault, found in runs.items() if not found] == [], law
