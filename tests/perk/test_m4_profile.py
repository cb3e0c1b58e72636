"""The profile of PERK on Cortex-M4 agrees with what the scheme must do, and with QEMU."""

import pytest

from services.perk.m4 import compare, firmware
from services.perk.m4.compare import DRAWING, KECCAK, SORT
from tests.profile.replay import both_counts

ROUNDS, PARTIES = 30, 32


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
    ours, qemu = both_counts(monkeypatch, capsys, tmp_path, "verify", firmware.spec("fast-3"))
    assert ours == qemu
    assert ours[SORT] > 10_000_000
