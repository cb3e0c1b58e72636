"""Each shipped service behaves as its unsplit source does."""

import pytest

from partitioner import pipeline
from partitioner.placement.confined import confined
from tests.placement.expectations import placed_whole
from tests.support import differential
from tests.support.differential import adapters
from tests.support.services import ROOT

QUICK = "mlkem512-passive"  # it has both cuts and a cache
SPECS = sorted(ROOT.glob("spec/*.split"))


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
    assert all(successes[name] for name in plain)

    # What calls the TEE has no unsplit build, so it is compared with --whole.
    if len(plain) < len(entries):
        files = adapters.emit(placed_whole(service))
        whole = adapters.build_simulated(interface, files, tmp_path / "whole")
        names = [each.name for each in entries]
        successes = differential.compare(interface, (whole, split), calls=calls, entries=names)
        assert sum(bool(successes[name]) for name in names) > len(plain)
