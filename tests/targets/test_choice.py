"""Where targets come from, and which back end fits them."""

import shutil

import pytest

from partitioner.base.errors import UsageError
from partitioner.board import armv7
from partitioner.build import toolchain
from partitioner.model.target import AARCH64, ARMV7
from partitioner.spec import loader
from tests.support.services import ROOT, partitioner

MLKEM = ROOT / "spec/mlkem768.split"


@pytest.fixture
def kit(tmp_path, monkeypatch):
    folder = shutil.copytree(armv7.dev_kit(), tmp_path / "vendor kit")
    monkeypatch.setenv("TA_DEV_KIT_DIR", str(folder))
    return folder


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def chosen(path, *named):
    spec = loader.load(path, None, *named)
    return spec.target.name, spec.host_target.name


def test_an_option_beats_the_spec_which_beats_the_compilers(tmp_path, monkeypatch):
    spec = tmp_path / "s.split"
    spec.write_text("service s;")
    assert chosen(spec) == ("aarch64", "aarch64")
    monkeypatch.setenv("HOST_CROSS_COMPILE", ARMV7.cross_prefix)
    assert chosen(spec) == ("aarch64", "armv7")
    spec.write_text("service s; target ta armv7; target host aarch64;")
    assert chosen(spec) == ("armv7", "aarch64")
    assert chosen(spec, "aarch64", "armv7") == ("aarch64", "armv7")


@pytest.mark.parametrize(
    ("flag", "backend"),
    [("-mfloat-abi=hard", "neon"), ("-mfpu=vfpv3-d16", "thumb"), ("-mfloat-abi=soft", "thumb")],
)
def test_a_dev_kit_implies_the_target_and_the_back_end(kit, flag, backend):
    edit(kit / "mk/conf.mk", "-mfloat-abi=hard", flag)
    spec = loader.load(MLKEM)
    assert (spec.target.name, spec.host_target.name, spec.backend) == ("armv7", "armv7", backend)


def test_a_kit_without_floating_point_passes_the_gate(kit, tmp_path):
    edit(kit / "mk/conf.mk", "-mfloat-abi=hard", "-mfloat-abi=soft")
    # The kit's libraries were built for hard floats, and pass none.
    edit(kit / "mk/link.mk", "link-ldflags += --as-needed", "link-ldflags += --no-warn-mismatch")
    spec = ROOT / "tests/targets/widths.split"
    done = partitioner("build", spec, "--allow-test-key", cwd=tmp_path)
    assert done.returncode == 0, done.stderr


def test_a_back_end_that_does_not_fit_is_refused():
    with pytest.raises(UsageError, match="`thumb` requires `armv7`, and the TA is for aarch64"):
        loader.load(MLKEM, "thumb")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("target ta arm;", "unknown word `arm`"),
        ("requires neon;", "belongs in a back end"),
        ("backend b { requires sve; }", "unknown word `sve`"),
        ("backend b { target ta armv7; }", "cannot choose a target"),
    ],
)
def test_a_wrong_statement_is_refused(tmp_path, text, cause):
    (tmp_path / "s.split").write_text(f"service s; {text}")
    with pytest.raises(UsageError, match=cause):
        loader.load(tmp_path / "s.split")


def test_another_compiler_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("HOST_CROSS_COMPILE", ARMV7.cross_prefix)
    with pytest.raises(UsageError, match="gcc builds for arm-linux-gnueabihf, but the host's"):
        toolchain.from_environment(AARCH64)


def test_an_old_dev_kit_is_refused_by_name(kit):
    edit(kit / "host_include/conf.mk", "CFG_OPTEE_REVISION_MAJOR=4", "CFG_OPTEE_REVISION_MAJOR=3")
    with pytest.raises(UsageError, match=r"is of OP-TEE 3\.5, and the oldest that works is"):
        toolchain.from_environment(ARMV7)
