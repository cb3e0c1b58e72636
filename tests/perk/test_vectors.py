"""Known answers, from the unsplit code."""

from tests.perk import model, records


def test_the_published_records(library, scheme, shared):
    records.check(library, records.published(shared, scheme))


def test_the_model_gives_a_published_record(scheme, shared):
    record = records.published(shared, scheme)[0]
    assert model.keygen(record.pk_seed, record.sk_seed) == (record.pk, record.sk)
    assert scheme.sign(record.sk, record.msg, record.sign_random) == record.sig
