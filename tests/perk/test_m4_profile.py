"""The profile of PERK on Cortex-M4 agrees with what the scheme must do, and with QEMU."""

import pytest

from services.perk.m4 import compare, firmware
from services.perk.m4.compare import DRAWING, KECCAK, SORT
from tests.profile.replay import both_counts

ROUNDS, PARTIES = 30, 32
SIGNING_IN_C = 583_354_751  # instructions, with the portable Keccak at -O2
PUBLISHED = {"fast-3": {"keccak": 45.7, "sort": 28.7}, "short-3": {"keccak": 42.5, "sort": 27.5}}


@pytest.fixture(scope="module")
def fast():
    return compare.measure("fast-3", runs=1)


@pytest.mark.parametrize("level", compare.LEVELS)
def test_verification_does_all_the_schemes_work(fast, level):
    made = {name: compare.calls(fast[level], "verify", name) for name in (KECCAK, SORT, DRAWING)}
    opened = ROUNDS * (PARTIES - 1)
    assert made[SORT] - made[DRAWING] == opened
    # Party 0 draws no permutation, and about one draw in 22 is repeated.
    assert opened - ROUNDS <= made[DRAWING] <= 1.1 * opened
    tree, commitments = ROUNDS * (PARTIES - 2), ROUNDS * (PARTIES + 1)
    transcripts = (32 * commitments + 2 * 79 * ROUNDS * PARTIES) / 136
    matrix = 2 * 79 * (35 + 3) / 168
    expected = tree + commitments + opened + made[DRAWING] + transcripts + matrix
    assert made[KECCAK] == pytest.approx(expected, rel=0.005)


@pytest.mark.parametrize("name", [KECCAK, SORT])
@pytest.mark.parametrize("phase", ["sign", "verify", "overall"])
def test_sampling_finds_the_exact_share(fast, phase, name):
    profile = fast["O2"]
    taken = compare.phase_of(profile, phase)["instructions"] / compare.PERIOD
    assert compare.samples(profile, phase) == pytest.approx(taken, abs=3)
    exact = compare.exact_share(profile, phase, name)
    assert compare.sampled_share(profile, phase, name) == pytest.approx(exact, abs=0.5)


@pytest.mark.parametrize("level", compare.LEVELS)
def test_a_permutation_takes_at_most_10_000_instructions(fast, level):
    assert compare.cost_of_a_call(fast[level], KECCAK) <= 10_000
    assert compare.instructions(fast[level], "overall", "keccak_permute") == 0


def test_signing_costs_about_a_third_of_what_it_does_in_c(fast):
    assert compare.phase_of(fast["O2"], "sign")["instructions"] <= 0.35 * SIGNING_IN_C


@pytest.mark.parametrize("name", firmware.SETS)
def test_the_shares_are_within_8_points_of_the_published(fast, name, monkeypatch):
    monkeypatch.setattr(compare, "LEVELS", ["O2"])
    measured = fast if name == "fast-3" else compare.measure(name, runs=1)
    shares = compare.figures({name: measured})["shares"]
    assert shares == {name: pytest.approx(PUBLISHED[name], abs=8)}
    overall = measured["O2"]["overall"]
    for spot, function in ("keccak", KECCAK), ("sort", SORT):
        counted = sum(measured["O2"]["with_callees"][phase][function] for phase in compare.PHASES)
        assert shares[name][spot] == round(100 * counted / overall["instructions"], 2)


def test_the_breakdown_takes_out_the_sorts_that_apply(fast):
    keccak, sort, drawing = (
        compare.instructions(fast["O2"], "overall", name) for name in (KECCAK, SORT, DRAWING)
    )
    whole = fast["O2"]["overall"]["instructions"]
    left = whole - sort + drawing
    _, *rows = compare.breakdown_rows({"fast-3": fast})
    parts = drawing / whole, (sort - drawing) / whole, keccak / left, drawing / left
    assert [share for _, share in rows] == [f"{100 * part:.1f}" for part in parts]


def test_the_stack_is_what_the_firmware_uses(fast):
    stack = fast["O2"]["overall"]["stack_bytes"]
    assert stack == pytest.approx(fast["firmware"]["stack"], abs=512)
    assert stack < fast["O2"]["ram"]["total"] <= firmware.RAM_BYTES


def test_the_tables_set_our_shares_beside_the_published(fast):
    profile = fast["O2"]
    share = 100 * sum(profile["with_callees"][phase][KECCAK] for phase in compare.PHASES)
    share /= sum(entry["instructions"] for entry in profile["entries"].values())
    tables = compare.tables(dict.fromkeys(firmware.SETS, fast))
    assert f"| overall | Keccak-f[1600] | 45.7 / 42.5 | {share:.1f} / {share:.1f} |" in tables


def test_qemu_counts_the_same_verification(monkeypatch, capsys, tmp_path):
    arguments = firmware.spec("fast-3"), "--ta-target", firmware.READ_FOR
    ours, qemu = both_counts(monkeypatch, capsys, tmp_path, "verify", *arguments)
    assert ours == qemu
    assert min(ours[SORT], ours[KECCAK]) > 10_000_000
