"""Each shipped service behaves as its unsplit source does."""

import json

import pytest

from partitioner import pipeline
from partitioner.placement.confined import confined
from tests.placement.expectations import placed_whole
from tests.support import differential
from tests.support.differential import adapters
from tests.support.services import ROOT, partitioner

QUICK = "mlkem512-passive"  # it has both cuts and a cache
GUIDED = ROOT / "spec/identity.split"  # most of its entries accept no guessed input
SPECS = sorted(set(ROOT.glob("spec/*.split")) - {GUIDED})


@pytest.mark.stress
@pytest.mark.parametrize("spec", SPECS, ids=lambda path: path.stem)
def test_service_behaves_as_its_source(spec, tmp_path, stress):
    if not stress and spec.stem != QUICK:
        pytest.skip("`make stress` runs it")
    service = pipeline.load(spec, backend="portable")
    program, interface = service.program, service.interface
    unsplit, split = adapters.build_both(service, tmp_path)

    stateful = {each.name for each in interface.externals if each.stateful}
    stores = {each.name for each in service.analysis.entries if stateful & set(each.functions)}
    entries = [each for each in interface.entries if not each.callers and each.name not in stores]
    needs_tee = confined(program, interface)
    plain = [each.name for each in entries if each.function not in needs_tee]
    calls = (200 if stress else 20) * len(entries)
    successes = differential.compare(interface, (unsplit, split), calls=calls, entries=plain)
    print(successes)
    assert [name for name in plain if not successes[name]] == []

    # What calls the TEE has no unsplit build, so it is compared with --whole.
    if len(plain) < len(entries):
        files = adapters.emit(placed_whole(service))
        whole = adapters.build_simulated(interface, files, tmp_path / "whole")
        names = [each.name for each in entries]
        successes = differential.compare(interface, (whole, split), calls=calls, entries=names)
        assert sum(bool(successes[name]) for name in names) > len(plain)


@pytest.mark.stress
def test_a_service_with_examples_passes_the_checks_before_signing(tmp_path, stress):
    if not stress:
        pytest.skip("`make stress` runs it")
    done = partitioner("build", GUIDED, "-o", tmp_path / "generated", "--build-dir", tmp_path)
    assert done.returncode == 0, done.stderr
    # An entry that never succeeded would make it "incomplete".
    assert json.loads((tmp_path / "report.json").read_text())["verdict"]["result"] == "passed"
