"""The helper process of the host library, in a program under ThreadSanitizer."""

import shutil
import subprocess

from partitioner.board import provision
from tests.device.conftest import HERE, SAFE
from tests.support.services import plant


def test_thread_sanitizer_does_not_take_the_helper_for_a_fork(services, tmp_path):
    host = shutil.copytree(services.generate(SAFE) / "host", tmp_path / "host")

    def run():
        sources = [HERE / "clients/shielded.c", host / "split_shield.c"]
        flags = ["-fsanitize=thread", f"-I{host}", f"-I{provision.images().teec}/include"]
        subprocess.run(["gcc", *flags, *sources, "-o", tmp_path / "program"], check=True)
        # Old sanitizers cannot place their memory among widely randomised addresses.
        command = ["setarch", "-R", tmp_path / "program"]
        return subprocess.run(command, capture_output=True, text=True, timeout=60)

    done = run()
    assert (done.returncode, done.stdout, done.stderr) == (0, "apart\n", "")
    plant(host / "split_shield.c", "#define clone __clone", "")
    assert run().returncode
