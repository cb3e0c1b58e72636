"""Lost files, power cuts and full disks, at every step, in the simulator."""

import itertools
import os
import signal
import subprocess
import uuid

import pytest

from partitioner.model import wire
from tests.device.conftest import HERE, SAFE
from tests.support.simulated_disk import own_file

POWER_CUT = 99
PROVISION = "open store=a store=b pin=7 code=9 next lock"
INSPECT = "open locked load=a load=b find=7 list left"
WHOLE = "ok 1 97 98 7 a,b 3"
COPIES = [own_file(b"globals"), own_file(b"globals2")]


@pytest.fixture
def files(safe, disk):
    safe(PROVISION)
    return disk.read()


@pytest.fixture
def old_disk(disk, services):
    disk.owner = uuid.UUID(wire.load(services.generate(SAFE)).uuid).bytes_le
    return disk


def without(files, lost):
    return {name: data for name, data in files.items() if name not in lost}


def each_cut(safe, verbs, prepare):
    """Cuts the power before each write in turn, and gives what was acknowledged by then."""
    for writes in itertools.count():
        prepare()
        said = safe(f"cut={writes} {verbs}", (0, POWER_CUT)).split()[1:]
        yield said
        if len(said) == len(verbs.split()):
            assert writes > 3
            return


@pytest.fixture
def as_in_3_18(disk):
    disk.damage = 2


def test_one_lost_file_costs_only_itself(safe, disk, files):
    costs = {
        b"a": "ok 1 CORRUPT 98 7 a,b 3",
        b"b": "ok 1 97 CORRUPT 7 a,b 3",
        b"\7": "ok 1 97 98 status-104 a,b 3",
    }
    assert len(files) == 6
    for name in files:
        expected = costs.get(name[24:], WHOLE)
        disk.write(files, damaged=[name])
        assert safe(f"{INSPECT} {INSPECT}") == f"{expected} {expected}"
        disk.write(without(files, [name]))
        assert safe(INSPECT) == expected


def test_no_set_of_lost_files_unlocks_a_key(safe, disk, files):
    for count in range(2, len(files)):
        for lost in itertools.combinations(files, count):
            disk.write(without(files, lost))
            said = safe("open locked").split()
            assert said[:2] == ["ok", "1"] or said[0] == "STATE_LOST"
            assert (said[0] == "STATE_LOST") == all(name in lost for name in COPIES)


def test_a_copy_is_mended_before_the_other_is_lost(safe, disk, files):
    for name in COPIES * 2:
        disk.write(disk.read(), damaged=[name])
        assert safe(INSPECT) == WHOLE


def test_a_failed_start_is_not_followed_by_a_first_boot(safe, disk, files):
    disk.write({name: files[name] for name in COPIES}, damaged=COPIES)
    assert safe("open open") == safe("open open") == "STATE_LOST STATE_LOST"


def test_an_object_is_of_no_use_with_another_state(safe, disk, files):
    disk.write({})
    safe("open next")
    disk.write(without(files, disk.read()) | disk.read())
    assert safe("open locked load=a find=7") == "ok 0 STATE_LOST status-104"


def test_only_root_resets_and_only_a_lost_state(safe, disk, files):
    assert safe(f"reset {INSPECT}") == f"ok {WHOLE}"
    disk.write(without(files, COPIES))
    assert safe("user=5 reset open") == "ok DENIED STATE_LOST"
    for _ in each_cut(safe, "reset", lambda: disk.write(without(files, COPIES))):
        assert safe("reset open locked load=a list store=a") == "ok ok 0 NOT_FOUND ok ok"


def test_a_later_format_is_refused_and_left_alone(safe, disk, files):
    for name in COPIES:
        later = files | {name: files[name].replace(b"SPLT\2", b"SPLT\3")}
        disk.write(later)
        assert (safe("open reset"), disk.read()) == ("CORRUPT CORRUPT", later)


def test_a_power_cut_loses_nothing_that_was_acknowledged(safe, disk):
    verbs = "open store=a store=b delete=a lock"
    states = ["0 NOT_FOUND NOT_FOUND ok", "0 97 NOT_FOUND a", "0 97 98 a,b"]
    states += ["0 NOT_FOUND 98 b", "1 NOT_FOUND 98 b"]
    for said in each_cut(safe, verbs, lambda: disk.write({})):
        found = safe("open locked load=a load=b list").removeprefix("ok ")
        assert found in states[len(said) - 1 : len(said) + 1]
        # What was seen after the cut stays so, whichever copy is then lost.
        seen = disk.read()
        for name in COPIES:
            disk.write(without(seen, [name]))
            assert safe("open locked load=a load=b list") == f"ok {found}"


def test_format_1_opens_whole_through_any_power_cut(safe, old_disk, format_1):
    for _ in each_cut(safe, "open", lambda: old_disk.write(format_1)):
        # While the old TA can still run, nothing of the new one may lie in wait.
        versions = {data[:6] for data in old_disk.read().values()}
        assert old_disk.read()[COPIES[0]][:6] == b"SPLT\2\0" or b"SPLT\2\0" not in versions
        assert safe(f"{INSPECT} next") == f"{WHOLE} 2"
        assert {data[:6] for data in old_disk.read().values()} == {b"SPLT\2\0"}


def test_format_1_is_taken_as_it_stands(safe, old_disk, format_1):
    [first] = (name for name in format_1 if name[24:] == b"a")
    old_disk.write(without(format_1, COPIES), damaged=[first])
    assert safe("open locked load=a load=b") == "ok 0 CORRUPT 98"
    old_disk.write(format_1, damaged=COPIES)
    assert safe("open open") == "STATE_LOST STATE_LOST"


def test_format_1_that_is_not_understood_is_kept(safe, old_disk, format_1):
    [first] = (name for name in format_1 if name[24:] == b"a")
    longer = format_1[first] + b"!"
    old_disk.write(format_1 | {first: longer})
    assert safe("open load=a load=b") == "ok CORRUPT 98"
    assert old_disk.read()[first][16:] == longer[16:]


def test_an_object_of_format_1_is_not_taken_in_later(safe, disk, files, format_1):
    disk.write(files | without(format_1, COPIES))
    assert safe("open load=a") == "ok STATE_LOST"


@pytest.mark.parametrize("writes", [0, 1])
def test_no_guess_is_judged_before_it_is_counted(safe, files, writes):
    said = safe(f"open make full={writes} guess=9 left full=-1 guess=9 left")
    assert said == "ok ok ok STORAGE STORAGE ok HANDLE 2"


@pytest.mark.parametrize("way", ["ask", "time"])
def test_nor_by_an_external_or_by_timing(safe, files, way):
    assert safe(f"open full=0 {way}=9 full=-1 left") == "ok ok STORAGE ok 2"


@pytest.mark.parametrize("way", ["guess", "ask", "time"])
def test_a_guess_that_was_judged_has_been_counted(safe, files, way):
    safe(f"open make {way}=9", [-signal.SIGABRT])
    assert safe("open left make guess=1 left") == "ok 2 ok status2 1"


@pytest.mark.parametrize("before", ["", "next"])
def test_a_lock_that_failed_does_not_take_effect_later(safe, disk, before):
    for writes, after in itertools.product(range(2 if before else 5), ["", "full=-1 locked"]):
        disk.write({})
        assert "STORAGE" in safe(f"open {before} full={writes} lock {after}")
        assert safe("open locked") == "ok 0"


def test_a_full_disk_stops_no_load_or_delete(safe, files):
    said = safe("full=0 open store=c load=a delete=a delete=b full=-1 list")
    assert said == "ok ok STORAGE 97 ok ok ok ok"


def test_room_can_be_made_after_a_save_has_failed(safe, files):
    assert safe("open full=0 next delete=a full=-1 list") == "ok ok STORAGE ok ok b"


@pytest.mark.parametrize("damage", [1, 2])
def test_a_damaged_key_can_be_deleted_or_stored_again(safe, disk, files, damage):
    disk.damage = damage
    disk.write(files, damaged=[name for name in files if name[24:] in (b"a", b"b")])
    assert safe("open load=a store=a load=a delete=b list") == "ok CORRUPT ok 97 ok a"


def test_what_the_old_ta_stored_after_a_fall_back_loads(services, disk, tmp_path):
    """Without persistent globals there is no state that keeps the old TA from running."""
    built = services.simulate(HERE / "services/notes.split")
    client = built.link([HERE / "clients/notes.c"], tmp_path / "notes")

    def notes(*names):
        environment = os.environ | {"PARTITIONER_STORAGE": str(disk.path)}
        return subprocess.check_output([client, *names], env=environment, text=True).split()

    assert notes("a") == ["NOT_FOUND", "a"]
    files = disk.read()
    [name] = (name for name in files if name[24:] == b"a")
    old = b"SPLT\1\0\0\0" + name[:4] + b"\1\0\0\0\7"
    disk.write(files | {name[:24] + b"b": old})
    assert notes("b", "a") == ["7", "97", "a", "b"]
    assert {data[:6] for data in disk.read().values()} == {b"SPLT\2\0"}


def test_3_18_mends_a_copy_or_the_index(safe, disk, files, as_in_3_18):
    for name in [*COPIES, own_file(b"index")]:
        disk.write(files, damaged=[name])
        assert safe(INSPECT) == WHOLE


def test_3_18_resets_past_damaged_files(safe, disk, files, as_in_3_18):
    disk.write(files, damaged=[*COPIES, *(name for name in files if name[24:] == b"a")])
    said = safe("open reset open locked load=b list delete=a store=c load=c")
    assert said == "STATE_LOST ok ok 0 STATE_LOST CORRUPT ok ok 99"


def test_3_18_serves_format_1_past_a_damaged_key(safe, old_disk, format_1, as_in_3_18):
    old_disk.write(format_1, damaged=[name for name in format_1 if name[24:] == b"a"])
    assert safe("open locked load=a load=b list next") == "ok 1 CORRUPT 98 CORRUPT 2"
    assert safe("open delete=a list") == "ok ok b"
    assert safe("open locked find=7 list") == "ok 1 7 b"
    assert {data[:6] for data in old_disk.read().values()} == {b"SPLT\2\0"}
