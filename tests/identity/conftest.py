"""The identity service, its client and its provider, on the board."""

import shlex
import subprocess

import pytest

from partitioner.base import cache
from partitioner.base.digest import digest
from partitioner.board import provision
from tests.identity.rig import Authority, Device
from tests.support.client import put_openssl
from tests.support.services import ROOT


@pytest.fixture(scope="session")
def built(services):
    return services.build("identity")


@pytest.fixture(scope="session")
def files(built):
    """The programs, by their makefile, in a folder like the one that `make ta` leaves."""

    def fill(folder):
        compiled, tools = built.compiled, built.compiled.toolchain
        (folder / "include").symlink_to(compiled.include)
        (folder / "libidentity.a").symlink_to(compiled.static_library)
        libraries = shlex.join(tools.teec_flags)
        (folder / "toolchain.mk").write_text(
            f"HOST_CC = {tools.host_compiler}\nTEEC_LIBS = {libraries}\n"
        )
        make = ["make", "-C", ROOT / "apps/identity", f"SERVICE_DIR={folder}", "client", "provider"]
        done = subprocess.run(make, capture_output=True, text=True)
        assert not done.returncode and "warning: " not in done.stderr.replace("]: warning", ""), (
            done.stderr
        )

    sources = digest(*(ROOT / name for name in ("apps", "services/identity", "src")))
    folder = cache.once(built.compiled.ta_folder.parent / f"programs-{sources}", fill)
    return {
        "/bin/identity-client": folder / "identity-client",
        f"{provision.OPENSSL_MODULES}/identity.so": folder / "identity.so",
    }


@pytest.fixture
def device(board, built, files):
    board.install(built.ta)
    put_openssl(board)
    if board.run("test -e /bin/identity-client").status:
        for path, file in files.items():
            board.put(path, file)
    return Device(board)


@pytest.fixture
def authority():
    return Authority()
