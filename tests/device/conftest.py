import os
import subprocess
from pathlib import Path

import pytest

from partitioner.base import cache
from tests.device.storage import recorded
from tests.support.simulated_disk import SimulatedDisk

HERE = Path(__file__).parent
SAFE = HERE / "services/safe.split"


@pytest.fixture(scope="session")
def safe_simulated(services, run_folder) -> Path:
    def fill(folder: Path) -> None:
        services.simulate(SAFE).link([HERE / "clients/safe.c"], folder / "safe")

    return cache.once(run_folder / "safe-simulated", fill) / "safe"


@pytest.fixture
def disk(tmp_path) -> SimulatedDisk:
    return SimulatedDisk(tmp_path / "storage")


@pytest.fixture
def safe(safe_simulated, disk):
    """Runs the verbs of clients/safe.c in a new process, and gives the word that each prints."""

    def run(verbs: str, statuses=(0,)) -> str:
        environment = os.environ | {
            "PARTITIONER_STORAGE": str(disk.path),
            "ASAN_OPTIONS": "detect_leaks=0:symbolize=0",
        }
        command = [safe_simulated, *verbs.split()]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode in statuses, done.stdout + done.stderr
        return " ".join(done.stdout.split())

    return run


@pytest.fixture(scope="session")
def format_1() -> dict[bytes, bytes]:
    return recorded("format1.txt")
