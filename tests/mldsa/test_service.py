"""ML-DSA through a generated TA on the board."""

import uuid
from pathlib import Path

import pytest

from bench.trusted import stack_bytes
from tests.mldsa import vectors
from tests.support.requests import Program

HERE = Path(__file__).parent
BUILDS = [(level, backend, 80) for backend in ("neon", "portable") for level in vectors.MODELS]
QUICK = [(65, "neon", 50), (44, "portable", 0)]


@pytest.mark.stress
@pytest.mark.parametrize(("level", "backend", "cache"), [*QUICK, *BUILDS, (65, "neon", 0)])
def test_on_the_board(services, board, tmp_path, shared_if_any, stress, level, backend, cache):
    if (level, backend, cache) not in QUICK and not stress:
        pytest.skip("`make stress` runs this build")
    define, spec = f"-DMLDSA_SET={level}", tmp_path / "dsa.split"
    # A TA stays loaded, so each build needs a UUID of its own.
    identity = uuid.uuid5(uuid.NAMESPACE_OID, f"mldsa{level}{backend}{cache}")
    spec.write_text(f"""service dsa extends "{HERE}/dsa.split"; uuid "{identity}";
                        use {backend}; kind key {{ cache {cache} * 1024; }}""")
    built = services.build(spec, define)
    board.install(built.ta)
    flags = [define, f"-I{HERE.parents[1]}/annotations"]
    board.put("/bin/dsa", built.link([HERE / "dsa_host.c"], tmp_path / "dsa", flags=flags))
    program = Program(lambda data: board.run("dsa", stdin=data, timeout=900).check())

    cases = list(vectors.from_model(level, 1))
    cases += (
        list(vectors.acvp(shared_if_any, level))[:: 1 if stress else 7] if shared_if_any else []
    )
    assert vectors.wrong_answers(program, cases) == []

    mu = bytes(range(64))
    [(_, pk, first, second)] = program.ask([("stored", mu)])
    assert first != second, "signing is hedged"
    for signature in (first, second):
        vectors.PUBLIC_KEYS[level].from_public_bytes(pk).verify_mu(signature, mu)

    if (level, cache) == (65, 50):
        # The matrix and the vectors are 47 KiB, so they must be in the cache.
        assert stack_bytes(built.compiled) <= 40 * 1024
