"""Services written at random behave as their unsplit source does."""

import shutil

import pytest

from partitioner import pipeline, recheck
from tests.placement import random_programs
from tests.placement.expectations import PROGRAMS
from tests.support import differential
from tests.support.differential import adapters


def check(seed, host, folder):
    shutil.copy(PROGRAMS / "common.h", folder)
    spec, source = folder / "dice.split", folder / "dice.c"
    spec.write_text(f'service dice; host {host}; sources "dice.c";')
    texts = random_programs.entries(seed, count=16, pins=host == "passive")
    while True:
        source.write_text(random_programs.source(texts))
        service = pipeline.load(spec)
        if not service.findings:
            break
        # A program that leaks, or whose pin cannot be honoured, is rightly refused.
        refused = {finding.entry for finding in service.findings}
        assert refused <= texts.keys()
        texts = {name: text for name, text in texts.items() if name not in refused}
    files = adapters.emit(service)
    assert recheck.check(service, files, folder).verdict == "clean"
    programs = adapters.build_both(service, folder, files)
    differential.compare(service.interface, programs, calls=1000, seed=seed)
    return service.halves.plan.entries


@pytest.mark.stress
@pytest.mark.parametrize("host", ["active", "passive"])
def test_random_services_behave_as_their_source(host, tmp_path_factory, stress):
    plans = [
        plan
        for seed in range(25 if stress else 1)
        for plan in check(seed, host, tmp_path_factory.mktemp("dice"))
    ]
    assert sum(len(plan.parts) > 1 for plan in plans) >= 2
    assert sum(bool(plan.hoists) for plan in plans) >= 2
    if host == "active":
        assert all(sum(part.side == "ta" for part in plan.parts) <= 1 for plan in plans)
