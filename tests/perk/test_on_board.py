"""Both parameter sets on the board: the known answers, and the shipped services."""

import uuid
from pathlib import Path

import pytest

from tests.perk import builds, forgeries, model, records
from tests.support.requests import Program

HERE = Path(__file__).parent
ERROR_ARGUMENT = 2
THUMB = "target ta armv7; target host aarch64; use thumb;"


def installed(board, built, source, scheme, folder):
    board.install(built.ta)
    board.put("/bin/perk", built.link([HERE / source], folder / "perk", flags=scheme.defines))
    return Program(lambda data: board.run("perk", stdin=data, timeout=1800).check())


@pytest.fixture
def kat(services, board, tmp_path, scheme, backend, stress):
    if backend == "portable" and not stress:
        pytest.skip("`make stress` runs the portable back end on the board")
    # A TA stays loaded, so each build needs a UUID of its own.
    spec, identity = tmp_path / "kat.split", uuid.uuid5(uuid.NAMESPACE_OID, scheme.name + backend)
    choice = THUMB if backend == "armv7" else f"use {backend};"
    spec.write_text(f'service kat extends "{HERE}/kat.split"; uuid "{identity}"; {choice}')
    return installed(board, services.build(spec, *scheme.defines), "kat_host.c", scheme, tmp_path)


@pytest.mark.stress
def test_known_answers_through_the_ta(kat, scheme, request):
    records.check(kat, [records.with_party_0_hidden(scheme)])
    try:
        shared = request.getfixturevalue("shared")
    except pytest.skip.Exception:
        pytest.skip("the model's record passed; the published ones need PARTITIONER_SHARED")
    records.check(kat, records.published(shared, scheme))


@pytest.fixture
def shipped(services, generated, board, tmp_path, scheme):
    built = services.build(builds.spec(scheme))
    return installed(board, built, "service_host.c", scheme, tmp_path)


def test_a_stored_key_signs_in_a_later_session(shipped, scheme, run_folder):
    [(_, pk)] = shipped.ask([("keygen",)])
    messages = [b"", bytes(4096)] if scheme.ranked else [b"", b"", bytes(4096)]
    *signed, too_long = shipped.ask(("sign", message) for message in [*messages, bytes(4097)])
    assert too_long == (ERROR_ARGUMENT,)
    assert {loaded for _, loaded, _ in signed} == {pk}
    assert len({signature[:32] for *_, signature in signed}) == len(messages)  # fresh salts

    requests = [("verify", s, pk, m) for (*_, s), m in zip(signed, messages, strict=True)]
    for verifier in (shipped, builds.library(run_folder, "portable", scheme)):
        assert verifier.ask(requests) == [(0,)] * len(messages)


def test_the_host_library_refuses_forgeries(shipped, scheme):
    record = records.with_party_0_hidden(scheme)
    cases = list(forgeries.malformed(scheme, record))
    if scheme is model.FAST:
        cases += forgeries.changed_bits(scheme, record, 1)
    else:
        parts = ("sig", "pk", "msg")
        cases += [(p, forgeries.flipped(record, p, 0), {forgeries.MISMATCH}) for p in parts]
    assert forgeries.misjudged(shipped, cases) == []
