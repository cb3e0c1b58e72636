"""The client under the simulator's sanitizers."""

import os
import subprocess

import pytest

from tests.support.client import link_client


@pytest.fixture(scope="session")
def simulated_client(services, tmp_path_factory):
    service = services.simulate("mlkem512", "--backend", "portable")
    return link_client(service, 512, tmp_path_factory.mktemp("c") / "client")


@pytest.fixture
def client(simulated_client, tmp_path):
    def start(*arguments, **streams):
        # A sanitizer's report must not pass for a refusal.
        options = {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}
        environment = {**os.environ, **options, "PARTITIONER_STORAGE": str(tmp_path / ".storage")}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        return subprocess.Popen(
            [simulated_client, *arguments], cwd=tmp_path, env=environment, **pipes
        )

    def run(*arguments, stdin=b"", expect=0, cause="", **streams):
        process = start(*arguments, **streams)
        printed, said = process.communicate(stdin)
        assert process.returncode in (expect if isinstance(expect, tuple) else [expect]), said
        assert cause in said.decode(errors="replace")
        return printed

    run.start = start
    return run


@pytest.fixture
def paired(client):
    client("pin", "me", stdin=client("keygen", "me"))
    return client
