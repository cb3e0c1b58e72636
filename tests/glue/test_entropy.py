"""The TA's pool of entropy gives each byte once, and keeps none that it gave."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.services import ROOT, plant


@pytest.mark.parametrize("fault", [None, r"split_wipe\(.*\);", r"TEE_Gen.*POOL\)", r" \+ done"])
def test_draws_of_any_size(tmp_path, fault):
    ta = ROOT / "generated/mlkem768/ta"
    pool = Path(shutil.copy(ROOT / "partitioner/optee/runtime/ta/split_random.c", tmp_path))
    if fault:
        plant(pool, fault, "")
    folders = [tmp_path, ta, ROOT / "partitioner/optee/include"]
    sources = [Path(__file__).parent / "clients/pool.c", ta / "split_memory.c"]
    command = ["gcc", "-O1", *(f"-I{each}" for each in folders), *sources, "-o", tmp_path / "pool"]
    subprocess.run(command, check=True)
    done = subprocess.run([tmp_path / "pool"], capture_output=True, check=False)
    assert bool(done.returncode) == bool(fault), done.stderr
