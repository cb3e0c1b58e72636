"""`build`, `run` and `doctor`, as a user types them, in a folder with an awkward name."""

import base64
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa, utils

from partitioner.board import provision
from partitioner.build.compile import identify
from tests.support.services import partitioner

HERE = Path(__file__).parent
PEM = serialization.Encoding.PEM
OK = "TALLY_OK"
VARIABLES = ("TA_", "CROSS_COMPILE", "HOST_CROSS_COMPILE", "TEEC_EXPORT")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("user") / "my prøject, $v2"
    shutil.copytree(HERE / "tally", folder / "tally")
    shutil.copy(HERE / "tally_host.c", folder / "a host.c")
    return folder


@pytest.fixture(scope="module")
def tool(project):
    clean = {k: v for k, v in os.environ.items() if not k.startswith(VARIABLES)}

    def run(*arguments, env=None, **options):
        return partitioner(*arguments, cwd=project, env={**clean, **(env or {})}, **options)

    return run


@pytest.fixture(scope="module")
def built(tool):
    done = tool("build", "tally", "-DMORTAL")
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def key(project):
    key = rsa.generate_private_key(65537, 2048)
    write_key(project / "our key.pem", key)
    public = key.public_key().public_bytes(PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    (project / "our key.pub").write_bytes(public)
    return key


def write_key(path, key, encryption=None):
    protection = encryption or serialization.NoEncryption()
    path.write_bytes(key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, protection))


def verifies(project, key_file):
    uuid = identify(project / "generated/tally").uuid
    script = provision.images().dev_kit / "scripts/sign_encrypt.py"
    options = ["--uuid", uuid, "--key", key_file, "--in", f"build/tally/{uuid}.ta"]
    done = subprocess.run([sys.executable, script, "verify", *options], cwd=project)
    return done.returncode == 0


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


def test_a_users_kit_compiler_and_key(built, project, tool, key):
    shutil.copytree(provision.images().dev_kit, project / "vendor kit")
    (project / "vendor tools").mkdir()
    for program in Path("/usr/bin").glob("aarch64-linux-gnu-*"):
        name = program.name.replace("aarch64-linux-gnu", "vendor")
        (project / "vendor tools" / name).symlink_to(program)
    variables = {"TA_DEV_KIT_DIR": "vendor kit", "CROSS_COMPILE": "vendor tools/vendor-"}
    done = tool("build", "generated/tally", env={**variables, "TA_SIGN_KEY": "our key.pem"})
    assert done.returncode == 0, done.stderr
    assert "test key" not in done.stderr
    assert verifies(project, "our key.pub")
    assert "vendor tools/vendor-gcc" in (project / "build/tally/toolchain.mk").read_text()
    assert not (project / "build/tally/signed-with-test-key").exists()


def test_a_kit_for_another_target_is_refused(built, project, tool):
    kit = shutil.copytree(provision.images().dev_kit, project / "arm kit")
    settings = kit / "mk/conf.mk"
    settings.write_text(settings.read_text().replace("ta_arm64", "ta_arm32"))
    done = tool("build", "generated/tally", "--build-dir", "arm", env={"TA_DEV_KIT_DIR": "arm kit"})
    assert done.returncode == 2
    assert "is for ta_arm32, but the service was analysed for aarch64" in done.stderr
    assert not list(project.glob("arm/*.ta"))


def test_offline_signing(built, project, tool, key):
    public = {"TA_PUBLIC_KEY": "our key.pub"}
    assert tool("build", "generated/tally", "--digest", env=public).returncode == 0
    assert not list(project.glob("build/tally/*.ta"))
    [digest] = project.glob("build/tally/*.dig")
    scheme = padding.PSS(padding.MGF1(hashes.SHA256()), 32), utils.Prehashed(hashes.SHA256())
    (project / "bad.sig").write_bytes(key.sign(bytes(32), *scheme))
    refused = tool("build", "generated/tally", "--stitch", "bad.sig", env=public)
    assert (refused.returncode, "not an RSA-PSS signature" in refused.stderr) == (2, True)
    signature = key.sign(base64.b64decode(digest.read_bytes()), *scheme)
    (project / "good.sig").write_bytes(base64.encodebytes(signature))
    assert tool("build", "generated/tally", "--stitch", "good.sig", env=public).returncode == 0
    assert verifies(project, "our key.pub")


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
        (["run", "our key.pub"], {}, "not a C file, an arm64 executable"),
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
