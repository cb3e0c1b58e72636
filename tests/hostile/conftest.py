"""The shipped key service, and a copy of it with faults planted, on a board with two CPUs."""

import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from partitioner.base import cache
from partitioner.board import Board
from partitioner.build import for_board
from partitioner.model import wire
from tests.support import raw_teec
from tests.support.services import plant


@pytest.fixture(scope="session")
def real(services):
    built = services.build("mlkem768")
    return SimpleNamespace(built=built, ta=built.ta, service=wire.load(built.compiled.generated))


@pytest.fixture(scope="session")
def control(real, run_folder):
    """It leaks keys and secrets, leaves its stack unwiped, decapsulates in shared memory, checks
    one parameter's type only, lets sessions share handles, and only pretends to store keys."""

    def fill(folder: Path) -> None:
        ta = shutil.copytree(real.built.compiled.generated / "ta", folder / "ta")
        for file in (ta / "Makefile", ta / "user_ta_header_defines.h"):
            plant(file, re.escape(real.service.uuid[:8]), uuid[:8])
        commands = ta / "split_ta.c"
        plant(
            commands, r"(?s)(run_public_key\(.*?shared \+ at_ek,\s*)frame \+ at_ek", r"\1object_key"
        )
        plant(
            commands,
            r"(?s)(run_confirm\(.*?shared \+ at_tag,\s*)frame \+ at_tag",
            r"\1object_secret",
        )
        plant(
            commands,
            r"(?s)(run_decaps\(.*?object_key,\s*)frame \+ at_c",
            r"\1(char *)shared + at_c",
        )
        plant(commands, r"if \(types ==", "if ((types & 0xf) ==")
        plant(
            commands,
            r"\? run_split_store_key\(session,\s*shared\)",
            "? (size ? TEE_SUCCESS : run_split_store_key(session, shared))",
        )
        plant(ta / "split_handles.c", r"\]\.owner != owner\)", "].owner == NULL)")
        plant(ta / "split_memory.c", r"sizeof\(below\)", "0")

    uuid = "c0de0bad" + real.service.uuid[8:]
    folder = cache.once(run_folder / "control", fill)
    service = wire.load(real.built.compiled.generated)
    service.uuid = uuid
    ta = for_board.build_ta(folder / "ta", uuid, folder, service.target)
    return SimpleNamespace(ta=ta, service=service)


@pytest.fixture(scope="session")
def raw(run_folder):
    return {"/bin/raw": raw_teec.program(run_folder)}


@pytest.fixture
def client(board, real, raw):
    board.install(real.ta)
    board.put("/bin/raw", raw["/bin/raw"])
    with raw_teec.Client(board) as client:
        yield client


@pytest.fixture(scope="module")
def two_cpus(real, raw):
    """With one CPU nothing runs beside the TA, so races hide."""
    with Board(tas=[real.ta], files=raw, cpus=2) as board:
        yield board
