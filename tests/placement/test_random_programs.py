"""Programs written at random behave as their unsplit source does."""

import shutil

import pytest

from partitioner import compare, pipeline, recheck
from partitioner.base.files import read_tree
from tests.placement import random_programs
from tests.placement.expectations import PROGRAMS
from tests.support.built import compiled

IN_ONE_SERVICE = 50
SPARE = 4  # a few may be refused, and one more service would cost more than these
SHARDS, IN_A_SHARD = 10, 250  # for each host, in the long form
# The conversions are meant, and nothing reads the debug information.
QUIET = 'flags ta "-w -g0"; flags host "-w";'


def pytest_generate_tests(metafunc):
    metafunc.parametrize("shard", range(SHARDS if metafunc.config.getoption("--stress") else 1))


def check(seed, host, folder):
    """Gives the plans of the programs that were compared."""
    shutil.copy(PROGRAMS / "common.h", folder)
    spec, source = folder / "dice.split", folder / "dice.c"
    spec.write_text(f'service dice; host {host}; sources "dice.c"; {QUIET}')
    texts = random_programs.entries(seed, count=IN_ONE_SERVICE + SPARE, pins=host == "passive")
    while True:
        source.write_text(random_programs.source(texts))
        service = pipeline.load(spec)
        # A program that leaks, or whose pin cannot be honoured, is rightly refused.
        refused = {finding.entry for finding in service.findings}
        assert refused <= texts.keys()
        if not refused:
            break
        texts = {name: text for name, text in texts.items() if name not in refused}
    built = compiled(service, folder)
    assert recheck.check(service, read_tree(built.generated), folder / "again").verdict == "clean"
    comparison = compare.check(service, built)
    assert not comparison.rejects, (seed, *map(str, comparison.findings), *comparison.failures)
    assert len(comparison.gaps) < len(texts) / 10
    return [plan for plan in service.halves.plan.entries if plan.name in texts]


@pytest.mark.stress
@pytest.mark.parametrize("host", ["active", "passive"])
def test_random_programs_behave_as_their_source(host, shard, tmp_path_factory, stress, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-g0")  # for the host library
    plans, seed = [], 0
    while len(plans) < (IN_A_SHARD if stress else IN_ONE_SERVICE):
        plans += check(f"{host} {shard} {seed}", host, tmp_path_factory.mktemp("dice"))
        seed += 1
    cut = [plan for plan in plans if len(plan.parts) > 1]
    cached = [plan for plan in plans if plan.hoists]
    assert min(len(cut), len(cached)) >= len(plans) / 5
    assert sum(bool(len(plan.parts) > 1 or plan.hoists) for plan in plans) >= len(plans) / 2
    if host == "active":
        assert all(sum(part.side == "ta" for part in plan.parts) <= 1 for plan in plans)
