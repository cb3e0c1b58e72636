"""`build`, `run` and `doctor`, as a user types them, in a folder with an awkward name."""

import re
import shutil

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from partitioner.board import provision
from tests.board.keys import verifies, write_key

OK = "TALLY_OK"


def test_build_signs_warns_and_leaves_the_generated_folder_clean(built, project):
    assert "public test key" in built.stderr
    assert verifies(project, provision.images().dev_kit / "keys/default_ta.pem")
    for name in ("libtally.a", "libtally.so", "include/tally.h", "report.html"):
        assert (project / "build/tally" / name).exists()
    assert not [f for f in (project / "generated").rglob("*") if f.suffix in (".o", ".ta", ".a")]


def test_only_a_changed_half_is_built_again_and_gives_the_same_bytes(built, project, tool):
    halves = project / "build/tally/.halves"
    before = set(halves.glob("[th]*"))
    copy = shutil.copytree(project / "generated/tally", project / "copy")
    (copy / "ta/notes.txt").write_text("a change")
    [elf] = (project / "build/tally").glob("*.stripped.elf")
    first = elf.read_bytes()
    assert tool("build", "copy").returncode == 0
    assert [path.name[:3] for path in set(halves.glob("[th]*")) - before] == ["ta-"]
    assert elf.read_bytes() == first


@pytest.mark.parametrize("where", [[], ["--simulator"]], ids=["board", "simulator"])
def test_run_passes_everything_through(built, tool, where):
    data = bytes(range(256)) * 300
    arguments = ["generated/tally", "a host.c", *where, "--", "echo", "42"]
    done = tool("run", *arguments, input=data, text=False)
    counts = f"{OK} 1\n{OK} 2\n{OK} 3\n".encode()
    assert (done.returncode, done.stdout, done.stderr) == (42, data, counts)


def test_a_dead_ta_gives_a_named_error_and_a_trace_and_reopens(built, tool):
    done = tool("run", "generated/tally", "a host.c", "--", "die")
    dead = "TALLY_ERROR_DEAD"
    assert done.stderr.startswith(f"{OK} 1\n{OK} 2\n{dead}\n{dead} 0\n{OK} 1\n")
    assert "TA panicked" in done.stderr
    assert re.search(r" die at \S*tally.c:\d+", done.stderr)


def test_a_hung_program_times_out(built, tool):
    done = tool("run", "generated/tally", "a host.c", "--timeout", "0.5", "--", "hang")
    assert (done.returncode, "did not answer within 0.5 s" in done.stderr) == (124, True)


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["build"], {"TA_DEV_KIT_DIR": "tally"}, "has no mk/ta_dev_kit.mk"),
        (["build"], {"CROSS_COMPILE": "none-"}, "`none-gcc` is not installed"),
        (["build"], {"TA_CROSS_COMPILE": "arm-none-eabi-"}, "builds for arm-none-eabi, but"),
        (["build"], {"HOST_CROSS_COMPILE": "arm-none-eabi-"}, "analysed for aarch64"),
        (["build"], {"TA_SIGN_KEY": "missing.pem"}, "cannot read the signing key"),
        (["build"], {"TA_SIGN_KEY": "a host.c"}, "not a key in PEM"),
        (["build"], {"TA_SIGN_KEY": "our key.pub"}, "is a public key"),
        (["build"], {"TA_SIGN_KEY": "curve.pem"}, "needs an RSA key"),
        (["build"], {"TA_SIGN_KEY": "locked.pem"}, "needs a passphrase"),
        (["build", "--build-dir", "generated/tally/out"], {}, "lies in the generated folder"),
        (["run", "missing.c"], {}, "No such file"),
        (["run", "our key.pub"], {}, "not a C file, an Arm executable"),
        (["run", "broken.c"], {}, "broken.c:1:"),
        (["run", "a host.c", "--timeout", "nan"], {}, "not a number of seconds"),
    ],
)
def test_bad_input_gets_one_message(built, project, tool, key, arguments, variables, cause):
    write_key(project / "curve.pem", ec.generate_private_key(ec.SECP256R1()))
    write_key(project / "locked.pem", key, serialization.BestAvailableEncryption(b"secret"))
    (project / "broken.c").write_text("int main(void) { return }")
    done = tool(arguments[0], "generated/tally", *arguments[1:], env=variables)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr and "internal error" not in done.stderr


def test_doctor_names_a_missing_program_and_its_package(tool, tmp_path):
    assert tool("doctor").returncode == 0
    done = tool("doctor", env={"PATH": str(tmp_path)})
    assert (done.returncode, "install qemu-system-arm" in done.stdout) == (2, True)
