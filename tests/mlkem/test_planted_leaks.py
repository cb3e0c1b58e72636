"""A leak planted in the source stops the shipped service from being generated."""

import re
import shutil

import pytest

from tests.support.services import ROOT, partitioner


@pytest.mark.parametrize(
    ("file", "before", "planted", "rule"),
    [
        ("mlkem.c", "\tSPLIT_DECLASSIFY(&t,", "t.p[0].c[0] = s.p[0].c[0];", "secret-leak"),
        (
            "pke.c",
            "\tmlkem_poly_decode(&term, m, 1);",
            "if (*m & 1) *term.c = 0;",
            "secret-branch",
        ),
        ("pke.c", "\tmlkem_poly_compress(&c->v, 1);", "c->v.c[0] /= MLKEM_Q;", "secret-division"),
    ],
)
def test_generation_stops(tmp_path, file, before, planted, rule):
    for folder in ("src", "spec", "services/keys"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    source = tmp_path / "src/mlkem" / file
    head, found, tail = source.read_text().partition(before)
    assert found
    source.write_text(f"{head}{planted}\n{found}{tail}")
    line = head.count("\n") + 1

    done = partitioner("generate", "spec/mlkem768.split", "-o", "out", cwd=tmp_path)
    assert done.returncode == 1
    assert set(re.findall(r"^error\[([\w-]+)\]", done.stderr, re.MULTILINE)) == {rule}
    assert f"{file}:{line}:" in done.stderr
    assert not (tmp_path / "out").exists()
