"""The profiler's counts for Cortex-M4 equal QEMU's, function by function."""

from pathlib import Path

import pytest

from partitioner.emulator.listing import Listing
from tests.profile.replay import both_counts
from tests.support.services import ROOT

KNOWN = Path(__file__).with_name("services") / "known.split"


@pytest.mark.parametrize("build", [("--compiler", "gcc"), ("--compiler", "clang", "--level", "Os")])
def test_mlkem_decapsulation(build, monkeypatch, capsys, tmp_path):
    service = ROOT / "spec/mlkem512-core.split"
    ours, qemu = both_counts(monkeypatch, capsys, tmp_path, "decaps", service, *build)
    assert ours == qemu
    assert len(ours) > 20


def test_a_planted_miscount_is_seen(monkeypatch, capsys, tmp_path):
    decode = Listing._decode

    def without_it_instructions(self, stretch):
        kept = []
        for instruction in decode(self, stretch):
            if instruction.mnemonic == "ite":
                kept[-1] = kept[-1]._replace(size=kept[-1].size + instruction.size)
            else:
                kept.append(instruction)
        return kept

    monkeypatch.setattr(Listing, "_decode", without_it_instructions)
    ours, qemu = both_counts(monkeypatch, capsys, tmp_path, "in_host", KNOWN)
    assert (ours["spin"], qemu["spin"]) == (4 * 5000 + 1, 5 * 5000 + 1)
