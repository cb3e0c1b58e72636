"""Verification refuses what signing did not make."""

import random

import pytest

from tests.perk import builds, forgeries, model, records


@pytest.fixture
def record(scheme):
    return records.with_party_0_hidden(scheme)


def test_each_malformed_encoding(library, scheme, record):
    cases = [("unchanged", record, {0}), *forgeries.malformed(scheme, record)]
    assert forgeries.misjudged(library, cases) == []


@pytest.mark.stress
def test_a_changed_bit(run_folder, scheme, record, stress):
    each = (10 if scheme.ranked else 100) if stress else (1 if scheme.ranked else 4)
    cases = list(forgeries.changed_bits(scheme, record, each))
    assert forgeries.misjudged(builds.library(run_folder, "portable", scheme), cases) == []


def test_a_changed_secret_key_signs_in_vain(run_folder):
    library = builds.library(run_folder, "portable", model.FAST)
    record = records.with_party_0_hidden(model.FAST)
    keys = [forgeries.flipped(record, "sk", bit).sk for bit in (0, 127, 128, 700)]
    signed = library.ask(("sign", sk, record.msg, record.sign_random) for sk in keys)
    verdicts = library.ask(("verify", sig, record.pk, record.msg) for _, sig in signed)
    assert verdicts == [(forgeries.MISMATCH,)] * len(keys)


def test_noise(library, record):
    draw, size = random.Random(3).randbytes, len(record.sig)
    noise = [bytes(size), b"\xff" * size, *(draw(size) for _ in range(10))]
    verdicts = library.ask(("verify", sig, record.pk, record.msg) for sig in noise)
    assert (0,) not in verdicts
