"""Power fails during writes to secure storage. QEMU is killed, so the guest's caches are lost."""

import random
import time
from collections import Counter

import pytest
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey

from partitioner.board import Board
from partitioner.model import wire
from tests.support.raw_teec import Client

MOST_KEYS = 6


def seed(name):
    return name.ljust(64, b".")


def named(name):
    return {"name": name, "name_size": len(name)}


def whole_keys(session):
    """The stored keys, each of which must load and be the key that its name stands for."""
    listing = session.call("split_list_key")
    records = (listing["names"][i * wire.NAME_RECORD :] for i in range(listing["count"]))
    names = {record[1 : 1 + record[0]] for record in records}
    for name in names:
        key = session.call("split_load_key", **named(name))["handle"]
        expected = MLKEM768PrivateKey.from_seed_bytes(seed(name)).public_key().public_bytes_raw()
        assert session.call("public_key", key=key)["ek"] == expected
        session.release(key)
    return names


def begin_write(session, keys, fresh, dice):
    """Start to store a new key or delete an old one. Return its name, and how to await it."""
    if len(keys) >= MOST_KEYS or (len(keys) > 2 and dice.random() < 0.25):
        name = dice.choice(sorted(keys))
        return name, session.begin("split_delete_key", **named(name))
    key = session.call("import_key", seed=seed(fresh))["key"]
    return fresh, session.begin("split_store_key", handle=key, **named(fresh))


def cut_power_during_writes(built, files, disk, cuts):
    dice = random.Random(4)
    setting = {"tas": [built.ta], "files": files, "disk": disk}
    keys, in_doubt, outcomes = set(), set(), Counter()
    for boot in range(cuts + 1):
        with Board(**setting) as board:
            client = Client(board)
            session = client.open(built.service)
            present = whole_keys(session)
            assert present - in_doubt == keys - in_doubt, "an acknowledged write was lost"
            if in_doubt:
                outcomes["not done" if present == keys else "done, unacknowledged"] += 1
            keys = present
            if boot == cuts:
                break
            for step in range(2):
                name, reply = begin_write(session, keys, b"key %d.%d" % (boot, step), dice)
                started = time.monotonic()
                assert reply().succeeded
                duration = time.monotonic() - started
                keys ^= {name}
            name, reply = begin_write(session, keys, b"key %d.cut" % boot, dice)
            time.sleep(dice.uniform(0, duration))
        in_doubt = {name}
        if client.process.stdout.startswith(bytes(4)):
            outcomes["acknowledged"] += 1
            keys, in_doubt = keys ^ {name}, set()
    return keys, outcomes


@pytest.mark.stress
def test_each_key_is_whole_or_absent_and_none_acknowledged_is_lost(real, raw, stress, tmp_path):
    cuts = 50 if stress else 3
    keys, outcomes = cut_power_during_writes(real, raw, tmp_path / "disk", cuts)
    print(f"{cuts} power cuts; the write in flight was {dict(outcomes)}")
    assert len(keys) >= 2


def test_a_lost_key_is_noticed(control, raw, tmp_path):
    with pytest.raises(AssertionError, match="acknowledged write was lost"):
        cut_power_during_writes(control, raw, tmp_path / "disk", 1)
