"""Known answers, from the unsplit code."""

import pytest

from tests.perk import builds, model, records


def test_the_published_records(library, scheme, shared):
    records.check(library, records.published(shared, scheme))


def test_the_model_gives_a_published_record(scheme, shared):
    record = records.published(shared, scheme)[0]
    assert model.keygen(record.pk_seed, record.sk_seed) == (record.pk, record.sk)
    assert scheme.sign(record.sk, record.msg, record.sign_random) == record.sig


@pytest.mark.stress
def test_the_models_records(library, scheme, stress):
    more = [records.modelled(scheme, seed, seed * 7) for seed in range(10 * stress)]
    records.check(library, [records.with_party_0_hidden(scheme), *more])


def test_messages_that_end_around_a_block(run_folder, backend):
    """After the salt, 104 bytes fill a block of SHA3-256. With the key, 92 fill two."""
    sizes = (0, 92, 103, 104, 105, 4096)
    library = builds.library(run_folder, backend, model.FAST)
    records.check(library, [records.modelled(model.FAST, size, size) for size in sizes])


def test_a_matrix_that_ends_with_a_block_skips_nothing(run_folder, backend):
    """No published record has such a key."""
    record = records.with_party_0_hidden(model.FAST)
    stream = model.Stream(record.pk_seed)
    stream.elements(model.M * model.N)
    assert stream.at % 168 == 0
    records.check(builds.library(run_folder, backend, model.FAST), [record])
