"""Signing keys, for the tests of the commands."""

import subprocess
import sys

from cryptography.hazmat.primitives import serialization

from partitioner.board import provision
from partitioner.build.compile import identify

PEM = serialization.Encoding.PEM


def write_key(path, key, encryption=None):
    protection = encryption or serialization.NoEncryption()
    path.write_bytes(key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, protection))


def verifies(project, key_file):
    uuid = identify(project / "generated/tally").uuid
    script = provision.images().dev_kit / "scripts/sign_encrypt.py"
    options = ["--uuid", uuid, "--key", key_file, "--in", f"build/tally/{uuid}.ta"]
    done = subprocess.run([sys.executable, script, "verify", *options], cwd=project)
    return done.returncode == 0
