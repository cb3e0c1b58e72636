"""Eva on ordinary code, and on faults that are planted after the analysis has passed it."""

from functools import cache
from pathlib import Path

import pytest

from partitioner import pipeline
from partitioner.prove import checks, frama, secrecy
from tests.prove.tools import needs_frama_c
from tests.support.services import plant

pytestmark = needs_frama_c

SERVICES = Path(__file__).parent / "services"
MIGRATIONS = ["split_migrate_key_key_from_1", "split_migrate_globals_state_from_1"]
load = cache(pipeline.load)


def check(tmp_path, name, entries=(), fault=None, skipped=("interface",)):
    service = load(SERVICES / name)
    space = frama.Workspace(pipeline.generate(service, tmp_path / "generated"), tmp_path)
    if fault:
        plant(tmp_path / f"ta/src/{Path(name).stem}.c", *fault)
    return checks.run(space, service, skipped=skipped, entries=entries)


@pytest.mark.stress
def test_ordinary_code_passes(tmp_path, stress):
    quick = ["make", "as_status", "as_bool", "as_long", "as_enum", "as_struct", "on_heap", "mask"]
    found = check(tmp_path, "ordinary.c", *([(), None, ()] if stress else [quick]))
    assert found.passed, found
    assert found.proved_by_invariant["safety"] >= len(quick)


@pytest.mark.stress
def test_migrations_pass_and_so_does_an_index_that_restore_checks(tmp_path, stress):
    found = check(tmp_path, "upgraded.split", () if stress else MIGRATIONS)
    assert found.passed, found
    assert found.proved_by_invariant["safety"] >= len(MIGRATIONS)


def test_a_migration_that_makes_a_secret_public_fails(tmp_path):
    fault = ("old->spare", "old->pin")
    found = check(tmp_path, "upgraded.split", MIGRATIONS[:1], fault, ("interface", "safety"))
    assert [goal.claim for goal in found.unproved] == [secrecy.SINKS["split_leak_object"]]


@pytest.mark.stress
@pytest.mark.parametrize(
    ("name", "entry", "fault"),
    [
        ("ordinary.c", "name", (r"size > sizeof\(k->label.name\)", "size > 200")),
        ("upgraded.split", "port", (r">= sizeof\(ports\)", "> sizeof(ports)")),
    ],
)
def test_a_kept_integer_that_is_not_bounded_is_an_alarm(tmp_path, stress, name, entry, fault):
    if not stress:
        pytest.skip("`make stress` runs it")
    assert check(tmp_path, name, [entry], fault, ("interface", "secrecy")).alarms


def test_a_pointer_that_outlives_a_call_is_not_covered(tmp_path):
    fault = ("static uint8_t level;", "static uint8_t level, *kept;")
    found = check(tmp_path, "upgraded.split", fault=fault)
    assert not found.passed
    assert all("`kept` holds a pointer" in goal.claim for goal in found.unproved)
