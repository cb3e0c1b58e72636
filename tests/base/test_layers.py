"""The order of the packages holds, and its check catches an import against it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.services import ROOT


@pytest.mark.parametrize(
    ("module", "planted", "broken"),
    [
        ("model/wire.py", "", None),
        ("model/wire.py", "import partitioner.glue.text", "only from those below it"),
        ("prove/eva.py", "import partitioner.ct.static", "only from those below it"),
        ("rewrite/part.py", "import partitioner.rewrite.clone", "in a circle"),
        ("rewrite/part.py", "import partitioner.placement.tree", "from the plan alone"),
        ("loose.py", "", "only from those below it"),
    ],
)
def test_imports(tmp_path, module, planted, broken):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    shutil.copytree(ROOT / "partitioner", tmp_path / "partitioner")
    with (tmp_path / "partitioner" / module).open("a") as file:
        file.write(f"{planted}\n")
    done = subprocess.run(
        [Path(sys.executable).with_name("lint-imports"), "--no-cache"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path), "COLUMNS": "200"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == (1 if broken else 0), done.stdout
    assert not broken or f"{broken} BROKEN" in done.stdout
