"""Races on the shared block, and load from many threads and processes."""

import hashlib
import itertools
import struct
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey

from tests.support.raw_teec import LOGIN_PUBLIC, MEMREF_OUTPUT, VALUE_INPUT, Client

pytestmark = pytest.mark.two_cpus

SEED = bytes(range(64))
KEY = MLKEM768PrivateKey.from_seed_bytes(SEED)
STATISTICS_PTA = "d96a5b40-e2c7-b1af-8794-1002a5d5c61b"
# A race that has not yet shown both of its sides is given this many calls to do so.
PATIENCE = 5000
# OP-TEE's allocator rounds a block up by what its neighbours leave, so totals wander a little.
ROUNDING = 1024


def tag(secret, label=b""):
    return hashlib.sha3_256(b"mlkem-confirm-v1" + secret + label).digest()


def raced_secrets(client, service, reveal):
    """Decapsulate while a byte of the ciphertext flips. Say if a fixed one gives each result."""
    session = client.open(service)
    key = session.call("import_key", seed=SEED)["key"]
    _, good = KEY.public_key().encapsulate()
    bad = bytes([good[0] ^ 1]) + good[1:]
    fixed = {reveal(KEY.decapsulate(good)): "good", reveal(KEY.decapsulate(bad)): "bad"}
    flip = (service.operation("decaps").value("c").offset, 1)
    while True:
        with client.flipping([flip]):
            secrets = [session.call("decaps", key=key, c=good)["secret"] for _ in range(25)]
        for secret in secrets:
            yield fixed.get(session.call("confirm", secret=secret)["tag"], "neither")
            session.release(secret)


@pytest.mark.stress
def test_a_rewritten_ciphertext_gives_a_result_of_some_fixed_one(two_cpus, real, stress):
    seen = set()
    with Client(two_cpus) as client:
        for count, outcome in enumerate(raced_secrets(client, real.service, tag)):
            seen.add(outcome)
            if count >= (PATIENCE if stress or len(seen) < 2 else 99):
                break
    assert seen == {"good", "bad"}


def test_the_race_catches_a_ta_that_reads_twice(two_cpus, control):
    two_cpus.install(control.ta)
    with Client(two_cpus) as client:
        outcomes = raced_secrets(client, control.service, reveal=lambda secret: secret)
        first = set()
        for outcome in itertools.islice(outcomes, PATIENCE):
            first.add(outcome)
            if "neither" in first and len(first) > 1:
                break
    assert "neither" in first
    assert len(first) > 1, "the control must also give right results"


@pytest.mark.stress
def test_rewritten_lengths_and_handles_do_too(two_cpus, real, stress):
    confirm = real.service.operation("confirm")
    with Client(two_cpus) as client:
        session = client.open(real.service)
        key = session.call("import_key", seed=SEED)["key"]
        handle = session.call("decaps", key=key)["secret"]
        secret = KEY.decapsulate(bytes(1088))
        at = {name: confirm.value(name).offset for name in ("secret", "label", "label_size")}
        flips = [(at["secret"] + 2, 2), (at["label"], 1), (at["label_size"], 32)]
        flips.append((at["label_size"] + 1, 0x80))
        allowed = {tag(secret, bytes([b]) + bytes(n - 1)) for b in (0, 1) for n in (8, 40)}
        tags, refusals = set(), set()
        with client.flipping(flips):
            for count in range(4 * PATIENCE):
                reply = session.call("confirm", secret=handle, label_size=8)
                if reply.result:
                    refusals.add(reply.result)
                else:
                    tags.add(reply["tag"])
                if not stress and count > 300 and len(tags) > 1 and len(refusals) > 1:
                    break
    assert len(tags) > 1 and tags <= allowed
    assert refusals == {0xFFFF0006, 0x53500001}


def secure_memory(client):
    """Bytes in use in OP-TEE's own heap, and in the RAM that it gives to TAs."""
    statistics = client.open(STATISTICS_PTA, LOGIN_PUBLIC)
    replies = [
        statistics.invoke(1, [(VALUE_INPUT, 0, pool), (MEMREF_OUTPUT, 0, 56)], wanted=56)
        for pool in (1, 3)
    ]
    statistics.close()
    assert [reply.result for reply in replies] == [0, 0]
    return sum(struct.unpack_from("<I", reply.block, 32)[0] for reply in replies)


@pytest.mark.stress
def test_threads_and_processes_get_right_results_and_memory_does_not_grow(
    two_cpus, real, stress, tmp_path
):
    processes, operations = 4, 100_000 if stress else 1_200
    two_cpus.put("/bin/load", real.built.link([Path(__file__).with_name("load.c")], tmp_path / "l"))
    secret, ciphertext = KEY.public_key().encapsulate()

    def load(each):
        running = [two_cpus.start(["load", str(each)]) for _ in range(processes)]
        for process in running:
            process.write(SEED + ciphertext + tag(secret))
        for process in running:
            assert process.wait(timeout=7200) == 0, process.stderr
        return sum(int(process.stdout) for process in running)

    with Client(two_cpus) as client:
        client.open(real.service)  # one instance serves all the load
        load(1)
        before = secure_memory(client)
        done = load(operations // processes)
        after = secure_memory(client)
        print(f"{done} operations; secure memory went from {before} to {after} bytes")
        assert done >= operations
        assert after - before < ROUNDING
        for _ in range(16):
            client.open(real.service)
        assert secure_memory(client) - after > ROUNDING, "leaked sessions must show"
