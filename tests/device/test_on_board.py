"""Damage, power cuts, killed clients and format 1, on real OP-TEE."""

import io
import itertools
import random
import re
import shutil
import subprocess
import tarfile
import tempfile
import time
from collections import Counter
from pathlib import Path

import pytest

from partitioner.base import cache
from partitioner.base.digest import digest
from partitioner.board import Board, run_script
from partitioner.build import for_board
from partitioner.model import wire
from tests.device.conftest import HERE, SAFE
from tests.device.storage import HARMS, build_planter, emptying
from tests.support.services import plant
from tests.support.simulated_disk import own_file

INSPECT = "open locked load=a load=b find=7 list left"
WHOLE = "ok 1 97 98 7 a,b 3"
EMPTY = emptying("safe open")


@pytest.fixture(scope="module")
def setting(services, run_folder):
    built = services.build(SAFE)

    def fill(folder):
        built.link([HERE / "clients/safe.c"], folder / "safe")

    return {
        "tas": [built.ta],
        "files": {"/bin/safe": cache.once(run_folder / "safe", fill) / "safe"},
    }


@pytest.fixture(scope="module")
def make_planter(services, tmp_path_factory):
    name = wire.load(services.generate(SAFE)).uuid
    return lambda files: build_planter(name, files, tmp_path_factory.mktemp("planter"))


def say(board, verbs):
    said = board.run(f"safe {verbs}").check().decode().splitlines()
    return " ".join(line for line in said if not line.startswith("ERR ["))


@pytest.mark.stress
def test_format_1_opens_whole_and_then_no_harm_unlocks_it(
    board, setting, make_planter, format_1, stress
):
    planter = make_planter(format_1)
    board.put("/bin/safe", setting["files"]["/bin/safe"])
    board.put("/tmp/planter", planter)
    board.put("/tmp/real", setting["tas"][0])
    place = f"/lib/optee_armtz/{planter.name}"
    board.run(f"cp /tmp/planter {place}").check()
    assert say(board, "open") == "DENIED"
    own = set(board.run("cp /tmp/real " + place + "; ls /data/tee").check().decode().split())
    assert len(own) == 7
    board.run("rm -rf /tmp/old; cp -a /data/tee /tmp/old").check()
    assert say(board, f"{INSPECT} next make fork") == f"{WHOLE} 2 ok 0"

    board.run("rm -rf /tmp/good; cp -a /data/tee /tmp/good").check()
    files = [f"/data/tee/{name}" for name in board.run("ls /data/tee").check().decode().split()]
    # The migration passes a damaged key.
    board.run(f"{EMPTY}; cp /tmp/old/* /data/tee; {HARMS['damaged'].format('/data/tee/2')}").check()
    assert say(board, "open locked load=b list") == "ok 1 98 b"
    # The first two are OP-TEE's tables of TAs, without which it loads none.
    ours = [file for file in files if file[10:] not in ("0", "1", "dirf.db")]
    trials = [([file], harm) for file, harm in zip(ours, itertools.cycle(list(HARMS)[:3]))]
    trials += [(["/data/tee/dirf.db"], harm) for harm in list(HARMS)[3:]]
    if stress:
        sets = [*itertools.combinations(files, 1), *itertools.combinations(files, 2)]
        trials = list(itertools.product(sets, HARMS))
    for chosen, harm in trials:
        script = "; ".join(HARMS[harm].format(file) for file in chosen)
        board.run(f"{EMPTY}; cp /tmp/good/* /data/tee; {script}").check()
        said = say(board, "open open locked load=a load=b find=7").split()
        usable = sum(word in ("97", "98", "7") for word in said[3:])
        assert said[2] == "1" or not usable, (chosen, harm, said)
        if len(chosen) == 1 and (chosen[0] in ours or ("counter" in harm and "dirf" in chosen[0])):
            assert (said[2], usable >= 2) == ("1", True), (chosen, harm, said)


VERBS = ["open", "store=c", "delete=a", "next", "lock"]
# Before each of them and after the last: the lock, the names, and the next serial number.
STATES = ["0 a,b 2", "0 a,b 2", "0 a,b,c 2", "0 b,c 2", "0 b,c 3", "1 b,c 3"]
AFTER_A_CUT = "open locked list next find=7 load=a load=b load=c"


def storage_in(image, folder):
    """The files that the guest would find there after replaying the journal."""
    subprocess.run(["/sbin/e2fsck", "-p", "-E", "journal_only", image], capture_output=True)
    folder.mkdir()
    dump = ["/sbin/debugfs", "-R", "rdump /tee .", image]
    subprocess.run(dump, cwd=folder, capture_output=True, check=True)
    return {file.name: file.read_bytes() for file in (folder / "tee").iterdir()}


def cuts_during(board, pause, folder):
    """Runs VERBS, and gives the disk of each moment with the states that may follow from it."""
    dice, numbers = random.Random(2), itertools.count()
    client = board.start(["safe", *(word for verb in VERBS for word in ("step", verb)), "step"])
    for index, verb in enumerate(VERBS):
        client.write(b"\n")
        client.read_line()
        is_acknowledged = False
        while not is_acknowledged:
            time.sleep(dice.uniform(0, pause))
            is_acknowledged = b"\n" in client.stdout
            board.copy_disk(image := folder / f"{next(numbers)}.img")
            yield verb, image, STATES[index + is_acknowledged : index + 2]
        client.read_line()


def check_after_a_cut(board, states):
    opened, locked, names, serial, pin, *keys = say(board, AFTER_A_CUT).split()
    assert (opened, pin) == ("ok", "7")
    assert f"{locked} {names} {serial}" in states
    assert keys == [str(ord(name)) if name in names else "NOT_FOUND" for name in "abc"]


def put_storage(board, files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    board.run(f"{EMPTY}; tar -xC /data/tee", stdin=packed.getvalue()).check()


@pytest.mark.stress
def test_power_cuts_in_migrations_stores_deletes_and_locks(
    setting, make_planter, format_1, stress, tmp_path
):
    """One run gives many cuts, since a cut leaves only the disk as it was at that moment."""
    state = bytearray(format_1[own_file(b"globals")])
    state[16] = 0  # `locked`
    planter = make_planter(format_1 | {own_file(b"globals"): state})
    wanted, cuts, booted = 200 if stress else 5, {}, {}
    while len(cuts) < wanted:
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        with Board(tas=[planter], files=setting["files"], disk=folder / "disk") as board:
            assert say(board, "open") == "DENIED"
            board.install(setting["tas"][0])
            for verb, image, states in cuts_during(board, 0.03 if stress else 0.5, folder):
                if stress and len(states) == 2 and verb not in booted:
                    booted[verb] = shutil.copy(image, folder / verb), states
                files = storage_in(image, image.with_suffix(""))
                image.unlink()
                cuts[digest(*itertools.chain(*sorted(files.items())))] = verb, files, states

    # Only disks that differ count, and each verb's last is one that was acknowledged.
    chosen = random.Random(3).sample(list(cuts.values()), wanted)
    chosen += {cut[0]: cut for cut in cuts.values() if stress and len(cut[2]) == 1}.values()
    with Board(**setting) as board:
        say(board, "open")
        for _, files, states in chosen:
            put_storage(board, files)
            check_after_a_cut(board, states)
        put_storage(board, next(iter(cuts.values()))[1])
        with pytest.raises(AssertionError):
            check_after_a_cut(board, STATES[-1:])
    for image, states in booted.values():
        with Board(**setting, disk=Path(image)) as board:
            check_after_a_cut(board, states)
    print(dict(Counter(verb for verb, _, _ in chosen)), f"of {len(cuts)}; {len(booted)} booted")


def test_a_client_that_is_killed_harms_no_other(setting):
    """A child's end interrupts the shell's wait for a FIFO, so a subshell without any waits."""
    script = """
    mkfifo hold; (safe open make wait=hold guess=0 store=mine list > kept) &
    for delay in 3 4 5 6; do
        safe user=$delay open many=300 > /dev/null & usleep ${delay}00000; kill -9 $!
    done
    (: > hold); wait; pidof tee-supplicant > /dev/null && cat kept"""
    with Board(**setting, cpus=2) as board:
        assert board.run(script, timeout=60).check() == b"ok\nok\nok\nstatus1\nok\nmine\n"


def test_the_ta_outlives_an_error_of_storage(board, setting):
    """The GlobalPlatform functions would panic when the folder is in the way."""
    board.install(setting["tas"][0])
    board.put("/bin/safe", setting["files"]["/bin/safe"])
    script = """
    rm -f in out; mkfifo in out
    safe open make wait=out wait=in store=a wait=out wait=in guess=0 store=a list &
    (: > out); mkdir /data/tee/2; (: > in; : > out); rmdir /data/tee/2; (: > in); wait"""
    said = board.run(script, timeout=60).check().decode().split()
    assert said[4:] == ["STORAGE", "ok", "ok", "status1", "ok", "a"]


def test_missing_rpmb_and_a_downgrade_have_errors_of_their_own(services, setting, tmp_path):
    generated = shutil.copytree(services.generate(SAFE), tmp_path / "later")
    plant(generated / "ta/split_service.h", "PRIVATE_REE", "PRIVATE_RPMB")
    plant(generated / "service.json", '"version": 1', '"version": 2')
    with Board(tas=[for_board.build(generated, tmp_path).ta], files=setting["files"]) as board:
        assert say(board, "open open") == "NO_RPMB NO_RPMB"
        board.install(setting["tas"][0])
        assert say(board, "open") == "DOWNGRADE"


def with_an_index_of(safe, disk, counts):
    """The state and the index of so many keys for each user. Listing opens no other file."""
    disk.write({})
    safe(" ".join(f"user={user} open store=x" for user in range(len(counts))))
    files = disk.read()
    keys = [name for name in files if name[24:] == b"x"]
    records = (
        bytes([2, len(identifier)]) + identifier.ljust(64, b"\0")
        for key, count in zip(keys, counts, strict=True)
        for identifier in (key[:24] + b"%d" % number for number in range(count))
    )
    index = files[own_file(b"index")][:16] + b"".join(records)
    return {name: files[name] for name in files if name not in keys} | {own_file(b"index"): index}


@pytest.mark.stress
def test_listing_grows_with_the_index_and_no_faster(setting, make_planter, safe, disk, stress):
    cases = [(10,), (100,), (100, 100), *([(10, 100), (1000,), (1000, 1000)] if stress else [])]
    files = {
        f"planter{number}": make_planter(with_an_index_of(safe, disk, counts))
        for number, counts in enumerate(cases)
    }
    place = f"/lib/optee_armtz/{setting['tas'][0].name}"
    steps = (
        f"cp {name} {place}; safe open; cp real {place}; safe open measure; {EMPTY}"
        for name in files
    )
    more = {f"/tmp/{name}": file for name, file in (files | {"real": setting["tas"][0]}).items()}
    booted = setting | {"files": setting["files"] | more}
    said = run_script("\n".join(steps), **booted, counting=True, timeout=600).check().decode()
    found = re.findall(r"^(\d+) names: (\d+)$", said, re.MULTILINE)
    assert [int(names) for names, _ in found] == [counts[0] for counts in cases], said
    costs = dict(zip(cases, (int(cost) for _, cost in found), strict=True))
    print(costs)
    assert costs[100,] < min(12 * costs[10,], 10**9)
    assert costs[100, 100] < 2 * costs[100,]
