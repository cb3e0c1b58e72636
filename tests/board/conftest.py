"""A user's project, in a folder with an awkward name."""

import os
import shutil
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.board.keys import PEM, write_key
from tests.support.services import partitioner

HERE = Path(__file__).parent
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
