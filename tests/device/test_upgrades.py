"""What one version stored or was linked against, under the next."""

import os
import struct
import subprocess
from pathlib import Path

import pytest

from partitioner import optee, pipeline
from partitioner.base import cache
from partitioner.base.errors import UsageError
from partitioner.glue import released, text
from partitioner.model import wire
from partitioner.model.interface import Release
from tests.support.simulated_disk import own_file

HERE = Path(__file__).parent
SPEC = HERE / "services/evolving.split"
REFUSED = {"gone", "narrowed", "exposed", "shifted", "unset", "grown", "reordered", "bared"}


@pytest.fixture
def run(services, disk, run_folder):
    def run(version, *arguments):
        def fill(folder):
            flags = [] if version == "first" else ["-DLAST=after"]
            built = services.simulate(SPEC, "--backend", version)
            built.link([HERE / "clients/evolving.c"], folder / "client", flags=flags)

        client = cache.once(run_folder / f"evolving-{version}", fill) / "client"
        environment = os.environ | {"PARTITIONER_STORAGE": str(disk.path)}
        said = subprocess.check_output([client, *arguments], env=environment, text=True)
        return dict(line.split() for line in said.splitlines())

    return run


def test_stored_data_loads_as_it_was_meant_or_not_at_all(run, disk):
    assert not any("ERROR" in said for said in run("first", "store").values())
    stored = disk.read()
    second = run("second")
    assert second == run("second"), "a migration's random bytes were not kept"
    assert int(second.pop("migrated")) % 10000 == 5003
    assert second == dict.fromkeys(REFUSED, "EVOLVING_ERROR_CORRUPT") | {
        "globals": "-327",
        "widened": "6",
        "renamed": "42",
        "mixed": "8",
        "extended": "1",
        "straddled": "9",
        "vouched": "1",
        "after": "6",
    }
    assert sum(data != stored[name] for name, data in disk.read().items()) == 1

    assert run("third") == {"globals": "EVOLVING_ERROR_CORRUPT"}, "`tally` is gone"
    run("second", "write")
    assert run("first") == {"globals": "EVOLVING_ERROR_CORRUPT"}
    assert run("third")["globals"] == run("third")["globals"] == "-334"


def in_format_1(name, data):
    return b"SPLT" + struct.pack("<III", 1, text.tag(name), len(data)) + data


def test_format_1_goes_nowhere_public_on_the_word_of_a_later_version(run, disk):
    run("first", "store")
    identifiers = {int.from_bytes(name[:4], "little"): name for name in disk.read()}
    old = {"gone": b"\5", "before": b"\5", "migrated": bytes(4), "vouched": b"\1\x40\2\0"}
    disk.write(
        {
            identifiers[text.tag(f"kind {kind}")]: in_format_1(f"kind {kind}", data)
            for kind, data in old.items()
        }
    )
    said = run("second")
    assert (said["gone"], said["vouched"]) == ("5", "3")
    assert said["after"] == said["migrated"] == "EVOLVING_ERROR_CORRUPT"
    for name, globals_ in (("level", "480"), ("tally", "EVOLVING_ERROR_CORRUPT")):
        disk.write({own_file(b"globals"): in_format_1(f"global {name}", b"\5")})
        assert run("second")["globals"] == globals_


def test_what_a_migration_takes_from_format_1_also_loads_where_it_fits(services, disk, tmp_path):
    built = services.simulate(HERE / "services/carried.split")
    client = built.link([HERE / "clients/carried.c"], tmp_path / "client")
    environment = os.environ | {"PARTITIONER_STORAGE": str(disk.path)}
    subprocess.check_output([client, "store"], env=environment)
    [key] = [name for name in disk.read() if name.endswith(b"one")]
    old = {"level": b"\xfd", "tally": b"\xc8", "pair": b"\5"}
    state = b"".join(in_format_1(f"global {name}", data)[8:] for name, data in old.items())
    disk.write(
        {
            key: in_format_1("kind key", b"\2\3\4\5\x09\xfe"),
            own_file(b"globals"): b"SPLT\1\0\0\0" + state,
        }
    )
    # The secret 9 must not reach the field that is now public.
    for said in (b"-3 200 5 8, 26 -2 0\n", b"-2 201 6 8, 26 -2 0\n"):
        assert subprocess.check_output([client], env=environment) == said


def test_generate_foresees_what_the_ta_would_refuse(services):
    first, second = (services.generate(SPEC, "--backend", each) for each in ("first", "second"))
    with pytest.raises(UsageError, match="strand") as refusal:
        released.check(wire.load(second), [Release(str(first / "service.json"), None)])
    assert {note.split("`")[1] for note in refusal.value.diagnostic.notes} == REFUSED


SOURCE = """#include <split.h>
typedef struct { SPLIT_SECRET char seed[4]; } key;
enum mode { SLOW, FAST };
struct order { int low, high; enum mode mode; };
static unsigned spent;
/* first */
SPLIT_ENTRY void make(SPLIT_NEW key *k) { k->seed[0] = 1; }
SPLIT_ENTRY void pay(SPLIT_CHOSEN("x") unsigned account, SPLIT_CHOSEN("x") unsigned amount,
                     SPLIT_CHOSEN("x") const struct order *order) { spent += amount; }
"""
UNRELATED = """typedef struct { _Alignas(256) SPLIT_SECRET char seed[4]; } wide;
SPLIT_ENTRY void other(SPLIT_NEW wide *w) { w->seed[0] = 1; }"""
STORES = "kind key { store; } persistent spent; storage rpmb;"


def emit(folder, source=SOURCE, words=STORES):
    (folder / "shop.c").write_text(source)
    (folder / "shop.split").write_text(f'service shop; sources "shop.c"; {words}')
    return optee.emit(pipeline.load(folder / "shop.split"))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    first = emit(folder, words=f"{STORES} version 2;")
    (folder / "v2.json").write_text(first.files["service.json"])
    return folder, first.wire


def numbers(service):
    return {c.name: c.id for operation in service.operations for c in operation.commands}


RELEASED = f'{STORES} version 3; released "v2.json";'


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            'account, SPLIT_CHOSEN("x") unsigned amount',
            'amount, SPLIT_CHOSEN("x") unsigned account',
        ),
        ("low, high", "high, low"),
        ("SLOW, FAST", "FAST, SLOW"),
        ("unsigned account", "int account"),
    ],
)
def test_a_number_covers_what_the_bytes_mean(shop, old, new):
    folder, first = shop
    with pytest.raises(UsageError, match="break the library"):
        emit(folder, SOURCE.replace(old, new), RELEASED)
    second = emit(folder, SOURCE.replace(old, new), f"{RELEASED} soname 2;").wire
    assert [name for name, id in numbers(second).items() if numbers(first)[name] != id] == ["pay"]


def test_an_unrelated_kind_and_a_new_version_break_nothing(shop):
    folder, first = shop
    second = emit(folder, SOURCE.replace("/* first */", UNRELATED), RELEASED)
    assert numbers(first).items() <= numbers(second.wire).items()
    assert first.kind("key").number != second.wire.kind("key").number
    assert "SONAME := 1\n" in second.files["host/Makefile"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (f"{RELEASED} version 1;", "its `version` is 2"),
        (f'{RELEASED} storage ree; accept rollback("x");', "its data is in `storage rpmb`"),
        (RELEASED.replace("persistent spent;", ""), "the global `spent` is gone"),
        (RELEASED.replace("kind key { store; }", ""), "`key` is no longer stored"),
        (f'{STORES} released "shop.c";', "is no service.json"),
        (f"{STORES} drop spent;", "is still stored"),
        (f"{STORES} kind key {{ rename old as sede; }}", "nothing is stored as `sede`"),
        (f"{STORES} kind key {{ migrate make; }}", "must take a pointer to a `key`, then"),
        ("kind key { limit 4; }", "is never stored"),
    ],
)
def test_refusals(shop, words, cause):
    with pytest.raises(UsageError) as refusal:
        emit(shop[0], words=words)
    assert cause in " ".join([str(refusal.value), *refusal.value.diagnostic.notes])


def test_generate_does_not_replace_a_release(shop):
    folder, _ = shop
    emit(folder)
    output = pipeline.generate(pipeline.load(folder / "shop.split"), folder / "out")
    emit(folder, words=f'{STORES} released "out/service.json";')
    with pytest.raises(UsageError, match=r"service\.json"):
        pipeline.generate(pipeline.load(folder / "shop.split"), output)
