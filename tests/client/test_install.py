"""`make install` gives a tree that a program builds against with pkg-config, and that runs."""

import os
import re
import shlex
import subprocess

import pytest

from partitioner.board import provision
from tests.support.client import put_openssl
from tests.support.services import ROOT, partitioner

HELLO = """#include <mlkem768.h>
int main(void) { mlkem768_session *session; return mlkem768_open_session(&session); }
"""


def output(command, **variables):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "TA_"))}
    done = subprocess.run(
        command, cwd=ROOT, env={**inherited, **variables}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def built(services, tmp_path_factory):
    built = tmp_path_factory.mktemp("built")
    (built / ".halves").symlink_to(services.build("mlkem768").compiled.ta_folder.parent)
    assert partitioner("build", services.generate("mlkem768"), "--build-dir", built).returncode == 0
    return built


def test_an_installed_service_works_on_the_board(built, board, tmp_path):
    root = tmp_path / "root"
    done = output(["make", "install", f"BUILD_DIR={built}", f"DESTDIR={root}", "PREFIX=/usr"])
    assert "public test key" in done.stderr

    places = {"PKG_CONFIG_SYSROOT_DIR": str(root), "PKG_CONFIG_LIBDIR": f"{root}/usr/lib/pkgconfig"}
    flags = output(["pkg-config", "--cflags", "--libs", "mlkem768"], **places).stdout
    (tmp_path / "hello.c").write_text(HELLO)
    teec = f"-Wl,-rpath-link={provision.images().teec}/lib"
    compile_hello = ["aarch64-linux-gnu-gcc", tmp_path / "hello.c", "-o", root / "usr/bin/hello"]
    output([*compile_hello, *shlex.split(flags), teec])

    for path, file in provision.tree(root).items():
        board.put(path, file)
    put_openssl(board)
    assert board.run("/usr/bin/hello && /usr/bin/mlkem768-client status").check() == b"unlocked\n"


def test_run_gives_the_client_its_libcrypto(services, built, tmp_path):
    assert "warning" not in output(["make", "client", f"BUILD_DIR={built}"]).stderr
    client, script = built / "mlkem768-client", tmp_path / "try.sh"
    script.write_text("#!/bin/sh\n./mlkem768-client keygen k\n")
    service = services.generate("mlkem768")
    done = partitioner("run", service, script, "--file", client, "--build-dir", built)
    assert done.stdout.startswith("-----BEGIN PUBLIC KEY-----\n"), done.stderr
    # So it also runs on a device whose OpenSSL is older than the board's.
    versions = output(["aarch64-linux-gnu-readelf", "--version-info", client]).stdout
    assert set(re.findall(r"OPENSSL_[\d.]+", versions)) == {"OPENSSL_3.0.0"}


def test_a_device_s_own_libcrypto_needs_no_download(built, tmp_path):
    def recipe(*variables):
        make = ["make", "-nB", "-C", "apps/client", f"SERVICE_DIR={built}", *variables]
        return output(make, PARTITIONER_CACHE=str(tmp_path / "cache")).stdout.split()

    assert {"-Idevice", "device.so"} <= {*recipe("CRYPTO_CFLAGS=-Idevice", "CRYPTO_LIBS=device.so")}
    (tmp_path / "libcrypto.so").touch()
    assert "-lcrypto" in recipe(f"CC=aarch64-linux-gnu-gcc -B{tmp_path}")
    assert not (tmp_path / "cache").exists()
