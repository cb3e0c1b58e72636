"""The known answers, through a generated TA on the board."""

import uuid
from pathlib import Path

import pytest

from tests.mlkem import vectors
from tests.support.requests import Program

HERE = Path(__file__).parent


@pytest.mark.stress
@pytest.mark.parametrize("backend", ["neon", "portable"])
@pytest.mark.parametrize("level", vectors.MODELS)
def test_known_answers(services, board, tmp_path, shared_if_any, stress, level, backend):
    if (level, backend) != (768, "neon") and not stress:
        pytest.skip("`make stress` runs this pair")
    define = f"-DMLKEM_SET={level}"
    # A TA stays loaded, so each build needs a UUID of its own.
    spec, identity = tmp_path / "kat.split", uuid.uuid5(uuid.NAMESPACE_OID, f"{level}{backend}")
    spec.write_text(f'service kat extends "{HERE}/kat.split"; uuid "{identity}"; use {backend};')
    built = services.build(spec, define)
    board.install(built.ta)
    board.put("/bin/kat", built.link([HERE / "kat_host.c"], tmp_path / "kat", flags=[define]))
    program = Program(lambda data: board.run("kat", stdin=data, timeout=900).check())

    cases = list(vectors.from_model(level, 2))
    if shared_if_any:
        cases += vectors.acvp(shared_if_any, level)
        cases += list(vectors.cctv(shared_if_any, level))[: None if stress else 20]
    assert vectors.wrong_answers(program, cases) == []
