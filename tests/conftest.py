"""Fixtures that all tests share. See docs/testing.md."""

import os
from pathlib import Path

import pytest

from partitioner.board import Board, BoardError
from tests.support.services import Services


def pytest_addoption(parser):
    parser.addoption("--stress", action="store_true", help="run the long form of tests")


@pytest.fixture(scope="session")
def stress(request) -> bool:
    return request.config.getoption("--stress")


@pytest.fixture(scope="session")
def shared() -> Path:
    """The folder of public test vectors and cases that is not part of the repository."""
    if not (folder := os.environ.get("PARTITIONER_SHARED")):
        pytest.skip("PARTITIONER_SHARED is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory) -> Path:
    """A folder that all workers of this run see."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session")
def services(run_folder) -> Services:
    return Services(run_folder / "services")


@pytest.fixture(scope="session")
def _booted():
    boards = []
    yield boards
    for board in boards:
        board.cut_power()


@pytest.fixture
def board(_booted) -> Board:
    """This worker's running board, with empty secure storage. Files and TAs stay."""
    while _booted:
        try:
            _booted[0].run("rm -rf /data/tee/*", timeout=60).check()
            return _booted[0]
        except (BoardError, OSError):
            _booted.pop().cut_power()
    _booted.append(Board())
    return _booted[0]
