"""`make install` gives a tree that a program builds against with pkg-config, and that runs."""

import os
import shlex
import subprocess

from partitioner.board import provision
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


def test_an_installed_service_works_on_the_board(services, board, tmp_path):
    built, root = tmp_path / "built", tmp_path / "root"
    built.mkdir()
    (built / ".halves").symlink_to(services.build("mlkem768").compiled.ta_folder.parent)
    assert partitioner("build", services.generate("mlkem768"), "--build-dir", built).returncode == 0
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
    assert board.run("/usr/bin/hello && /usr/bin/mlkem768-client status").check() == b"unlocked\n"
