"""A stored length that a proof relies on is checked when it is loaded."""

import os
import subprocess
from pathlib import Path

import pytest

from partitioner import pipeline
from partitioner.analyzer import engine
from partitioner.base import cache

HERE = Path(__file__).parent
SPEC = HERE / "services/lengths.split"


@pytest.fixture
def run(services, disk, run_folder):
    def run(version, *arguments):
        def fill(folder):
            built = services.simulate(SPEC, "--backend", version)
            built.link([HERE / "clients/lengths.c"], folder / "client")

        client = cache.once(run_folder / f"lengths-{version}", fill) / "client"
        environment = os.environ | {"PARTITIONER_STORAGE": str(disk.path)}
        return subprocess.check_output([client, *arguments], env=environment, text=True).strip()

    return run


def test_only_the_ranges_that_proofs_need_are_checked():
    declared = pipeline.declare(SPEC)
    analysis = engine.analyse(declared.program, declared.interface)
    assert not analysis.findings
    found = {(each.owner, each.name): (each.least, each.most) for each in analysis.stored_ranges}
    assert found == {("note", "size"): (0, 24), ("lines", "size"): (0, 24)}

    unchecked = engine.analyse(declared.program, declared.interface, checked=[])
    assert {(each.rule, each.entry) for each in unchecked.findings} >= {
        ("out-of-bounds", "recall"),
        ("out-of-bounds", "pinned"),
    }


@pytest.mark.parametrize(("write", "read"), [("jot", "recall"), ("pin", "pinned")])
def test_what_would_overrun_is_refused_and_kept(run, disk, write, read):
    run("roomy", write, "ninebytes")
    stored = disk.read()
    assert run("tight", read) == "LENGTHS_ERROR_CORRUPT"
    assert disk.read() == stored
    assert run("roomy", read) == "ninebytes"


@pytest.mark.parametrize(("write", "read"), [("jot", "recall"), ("pin", "pinned")])
def test_what_fits_loads_in_the_next_version(run, write, read):
    run("roomy", write, "eight...")
    assert run("tight", read) == "eight..."
