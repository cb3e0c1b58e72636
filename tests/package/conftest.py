"""The package, built from a copy of the work tree and installed away from it."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from partitioner.analyzer import native
from tests.support.services import ROOT

# Whatever could lead an installed package back to the checkout.
_OURS = ("PARTITIONER_TOOLS", "PYTHONPATH", "VIRTUAL_ENV", "MAKEFLAGS", "MFLAGS", "MAKELEVEL")


def _run(command, *, check=True, **options):
    done = subprocess.run(
        list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True, text=True, **options
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


@dataclass
class Installation:
    folder: Path

    @property
    def package(self) -> Path:
        return next(self.folder.glob("lib/*/site-packages/partitioner"))

    def run(self, *command, cwd, check=True, **variables):
        """Runs a command as a user who has activated this environment."""
        path = [part for part in os.get_exec_path() if not Path(part).is_relative_to(ROOT)]
        environment = {name: value for name, value in os.environ.items() if name not in _OURS}
        environment["PATH"] = os.pathsep.join([str(self.folder / "bin"), *path])
        environment |= {name: str(value) for name, value in variables.items()}
        return _run(command, cwd=cwd, env=environment, check=check)


@pytest.fixture(scope="session")
def pip(tmp_path_factory):
    """pip, with the checkout's programs on offer under the digests of their sources."""
    tools = tmp_path_factory.mktemp("tools")
    for name in native.TOOLS:
        shutil.copy(native.tool(name), tools / native.versioned(name))

    def pip(*arguments, check=True):
        command = [sys.executable, "-m", "pip", "--disable-pip-version-check", *arguments]
        environment = {**os.environ, "PARTITIONER_TOOLS": str(tools)}
        return _run(command, cwd=tools, env=environment, check=check)

    return pip


@pytest.fixture(scope="session")
def repository(tmp_path_factory, pip) -> Path:
    """A repository whose one commit is the work tree."""
    folder = tmp_path_factory.mktemp("repository")
    listing = _run(["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=ROOT).stdout
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "Copy"]):
        _run([*git, *step], cwd=folder)
    return folder


@pytest.fixture(scope="session")
def wheel(tmp_path_factory, repository, pip) -> Path:
    """Built in a tree with the litter that work leaves."""
    tree, output = tmp_path_factory.mktemp("tree"), tmp_path_factory.mktemp("wheel")
    shutil.copytree(repository, tree, dirs_exist_ok=True)
    for litter in (
        "partitioner/bin/partitioner-engine",
        "annotations/split.h~",
        "partitioner/core",
    ):
        (tree / litter).parent.mkdir(exist_ok=True)
        (tree / litter).write_text("litter")
    pip("wheel", "--no-deps", "--wheel-dir", output, tree)
    (built,) = output.iterdir()
    shutil.rmtree(tree)
    return built


@pytest.fixture(scope="session")
def install(tmp_path_factory, pip):
    def install(requirement) -> Installation:
        folder = tmp_path_factory.mktemp("environment")
        _run([sys.executable, "-m", "venv", "--without-pip", folder])
        pip("--python", folder / "bin/python", "install", "--no-compile", requirement)
        return Installation(folder)

    return install


@pytest.fixture(scope="session")
def from_wheel(install, wheel) -> Installation:
    return install(wheel)


@pytest.fixture(scope="session")
def from_git(install, repository) -> Installation:
    return install(f"git+{repository.as_uri()}")


@pytest.fixture
def project(tmp_path) -> Path:
    """A user's project: the tutorial's."""
    return shutil.copytree(ROOT / "examples/tutorial", tmp_path / "project")
