"""A stored length that a proof relies on is checked when it is loaded."""

import os
import struct
import subprocess
from pathlib import Path

import pytest

from partitioner import pipeline
from partitioner.analyzer import engine
from partitioner.base import cache
from partitioner.base.errors import UsageError
from partitioner.glue import released, text
from partitioner.model import wire
from partitioner.model.interface import Release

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


@pytest.mark.parametrize(("write", "read"), [("jot", "recall"), ("pin", "pinned")])
def test_what_would_overrun_reaches_a_migration_that_takes_it(run, disk, write, read):
    run("roomy", write, "ninebytes")
    stored = disk.read()
    assert run("heedless", read) == "LENGTHS_ERROR_CORRUPT"
    assert disk.read() == stored
    assert run("clamping", read) == run("tight", read) == "ninebyte"


def test_format_1_reaches_that_migration_too(run, disk):
    run("roomy", "jot", "")
    [name] = [name for name in disk.read() if name.endswith(b"one")]
    note = struct.pack("<32sHxxI", b"ninebytes", 9, 24)
    disk.write({name: b"SPLT" + struct.pack("<III", 1, text.tag("kind note"), len(note)) + note})
    assert run("clamping", "recall") == "ninebyte"


def test_generate_compares_the_limits_of_a_release(services):
    def check(version, release):
        now, was = (services.generate(SPEC, "--backend", each) for each in (version, release))
        released.check(wire.load(now), [Release(str(was / "service.json"), None)])

    for version in ("tight", "heedless"):
        with pytest.raises(UsageError, match="strand") as refusal:
            check(version, "roomy")
        assert refusal.value.diagnostic.notes == [
            f"{field} may be 0 to 24, and now loads only if 0 to 8"
            for field in ("the global `lines.size`", "in `note`, `size`")
        ]
    # A shorter text is another signature, which is found only after the data has passed.
    for version, release in (("clamping", "roomy"), ("roomy", "tight")):
        with pytest.raises(UsageError, match="break the library"):
            check(version, release)
