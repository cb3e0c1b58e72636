"""Fixtures that all tests share. See docs/internals/architecture.md."""

import os
import re
from pathlib import Path

import pytest

from partitioner.board import Board
from tests.support.services import Services
from tests.support.shared_board import SharedBoard


def pytest_addoption(parser):
    parser.addoption("--stress", action="store_true", help="run the long form of tests")
    parser.addoption("--long", action="store_true", help="also run those of long_tests.txt")
    parser.addoption("--all-boards", action="store_true", help="build and test the other boards")
    parser.addoption("--libraries", action="store_true", help="download and test the gallery")
    parser.addoption("--for-board", default="", help="more options for what the board runs")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    lines = Path(__file__).with_name("long_tests.txt").read_text().splitlines()
    long = re.compile("|".join(line for line in lines if line and not line.startswith("#")))
    for item in items:
        if long.match(item.nodeid):
            item.add_marker(pytest.mark.long)
            if not (config.getoption("--long") or config.getoption("--stress")):
                item.add_marker(pytest.mark.skip("`make test-long` runs it"))


@pytest.fixture(scope="session")
def stress(request) -> bool:
    return request.config.getoption("--stress")


@pytest.fixture(scope="session")
def shared() -> Path:
    """The folder of public test vectors and cases that is not part of the repository."""
    if not (folder := os.environ.get("PARTITIONER_SHARED")):
        pytest.skip("PARTITIONER_SHARED is not set")
    return Path(folder).resolve()


@pytest.fixture
def shared_if_any(request):
    try:
        return request.getfixturevalue("shared")
    except pytest.skip.Exception:
        return None


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory) -> Path:
    """A folder that all workers of this run see."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session")
def services(run_folder, request) -> Services:
    return Services(run_folder / "services", request.config.getoption("--for-board").split())


@pytest.fixture(scope="session")
def _shared_board():
    with SharedBoard() as board:
        yield board


@pytest.fixture
def board(_shared_board) -> Board:
    """This worker's running board, with empty secure storage. Files and TAs stay."""
    _shared_board.tidy()
    return _shared_board
