"""Each spec in examples/libraries passes the gate, and gives on the board what its library does."""

import re
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from partitioner.base import cache
from partitioner.board.debian import RELEASE, Archive
from partitioner.spec import loader, sources
from tests.support.services import ROOT, partitioner

SPECS = sorted((ROOT / "examples/libraries").glob("*.split"))
PROGRAMS = Path(__file__).with_name("programs")
MOST_LINES = 40
# Its numbers are not constant-time, and it takes minutes, so CI leaves it out.
BIG_NUMBERS = ROOT / "examples/libraries/mbedtls_ecdsa.split"
# It branches on whether a scalar is too large.
TIMING_WAIVERS = {"mbedtls_p256": ["scalar_from_bytes"]}


def fetch(package):
    """The specs find a source package in build/libraries."""

    def fill(folder):
        with tempfile.TemporaryDirectory() as scratch:
            Archive(Path(scratch), sources=True).unpack_source(package, folder / package)

    unpacked = cache.once(cache.root() / "libraries" / f"{RELEASE}-{package}", fill) / package
    (ROOT / "build/libraries").mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        (ROOT / "build/libraries" / package).symlink_to(unpacked)


@pytest.mark.parametrize("spec", sorted({*SPECS} - {BIG_NUMBERS}), ids=lambda path: path.stem)
def test_the_spec_is_short_and_waives_only_true_findings(spec):
    text = spec.read_text()
    assert len(text.splitlines()) <= MOST_LINES
    assert not re.search(r"\b(export|bounds_ok|external)\b", text)
    assert re.findall(r"\btiming_ok.*\) (.*);", text) == TIMING_WAIVERS.get(spec.stem, [])


@pytest.mark.parametrize("spec", SPECS, ids=lambda path: path.stem)
def test_it_equals_the_library_on_the_board(spec, request, services, tmp_path):
    if not request.config.getoption("--libraries"):
        pytest.skip("`make libraries` runs it")
    fetch(re.search(r"build/libraries/(\w+)", spec.read_text())[1])
    done = partitioner("build", spec, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr

    built, originals = services.build(spec), sources.collect(loader.load(spec), None)
    flags = [*originals[0].flags, "-O2", "-w", "-ffunction-sections", "-fdata-sections"]
    flags.append(f"-I{ROOT / 'annotations'}")  # for the marks, which do nothing here
    compiler = built.compiled.toolchain.host_compiler
    objects = [tmp_path / f"{number}.o" for number in range(len(originals))]
    for source, output in zip(originals, objects, strict=True):
        subprocess.run([compiler, *flags, "-c", source.path, "-o", output], check=True)
    program = built.link(
        [PROGRAMS / f"{spec.stem}.c", *objects],
        tmp_path / "compare",
        flags=[*flags, "-Wl,--gc-sections"],
    )
    board = request.getfixturevalue("board")
    board.install(built.ta)
    board.put("/bin/compare", program)
    assert board.run("compare").check() == b"40 rounds agree\n"
