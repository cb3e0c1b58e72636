"""Damage, power cuts, killed clients and format 1, on real OP-TEE."""

import itertools
import random
import re
import shutil
import time
import uuid

import pytest

from partitioner.base import cache
from partitioner.board import Board, run_script
from partitioner.build import for_board
from partitioner.model import wire
from tests.device.conftest import HERE, SAFE
from tests.support.services import plant

INSPECT = "open locked load=a load=b find=7 list left"
WHOLE = "ok 1 97 98 7 a,b 3"
# OP-TEE keeps its directory open until it meets an error, and would not see it replaced.
FORGET = "until rm -f /data/tee/*; safe open | grep -q CORRUPT; do :; done"
# Each is given the path of a file. The last two undo the latest change, if it is the directory.
HARMS = {
    "deleted": "rm {0}",
    "cut": "truncate -s 8300 {0}",
    "damaged": "for at in 20 90; do printf UU | dd of={0} bs=1 seek=$at conv=notrunc; done",
    "even counter": "printf '\\0\\0\\0\\0' | dd of={0} bs=1 seek=64 conv=notrunc",
    "odd counter": "printf '\\1\\0\\0\\0' | dd of={0} bs=1 seek=132 conv=notrunc",
}


@pytest.fixture(scope="module")
def setting(services, run_folder):
    built = services.build(SAFE)

    def fill(folder):
        built.link([HERE / "clients/safe.c"], folder / "safe")

    return {
        "tas": [built.ta],
        "files": {"/bin/safe": cache.once(run_folder / "safe", fill) / "safe"},
    }


def in_c(data):
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + f'", {len(data)}'


@pytest.fixture(scope="module")
def planter(services, format_1, tmp_path_factory):
    """A TA with the service's UUID that writes the files of format 1."""
    folder, generated = tmp_path_factory.mktemp("planter"), services.generate(SAFE)
    ta, name = shutil.copytree(HERE / "planter", folder / "ta"), wire.load(generated).uuid
    rows = (f"{{{in_c(name)}, {in_c(data)}}}," for name, data in format_1.items())
    (ta / "files.inc").write_text("\n".join(rows))
    (ta / "sub.mk").write_text("srcs-y += planter.c\n")
    makefile = f"BINARY = {name}\nCFG_TA_VERSION = 1\ninclude $(TA_DEV_KIT_DIR)/mk/ta_dev_kit.mk\n"
    (ta / "Makefile").write_text(makefile)
    low, middle, high = uuid.UUID(name).fields[:3]
    rest = ", ".join(map(str, uuid.UUID(name).bytes[8:]))
    defines = {"UUID": f"{{{low}, {middle}, {high}, {{{rest}}}}}", "FLAGS": 0}
    defines |= {"STACK_SIZE": 4096, "DATA_SIZE": 16384}
    header = "".join(f"#define TA_{key} {value}\n" for key, value in defines.items())
    (ta / "user_ta_header_defines.h").write_text(header)
    return for_board.build_ta(ta, name, folder)


def say(board, verbs):
    said = board.run(f"safe {verbs}").check().decode().splitlines()
    return " ".join(line for line in said if not line.startswith("ERR ["))


@pytest.mark.stress
def test_format_1_opens_whole_and_then_no_harm_unlocks_it(board, setting, planter, stress):
    board.put("/bin/safe", setting["files"]["/bin/safe"])
    board.put("/tmp/planter", planter)
    board.put("/tmp/real", setting["tas"][0])
    place = f"/lib/optee_armtz/{planter.name}"
    board.run(f"cp /tmp/planter {place}").check()
    assert say(board, "open") == "DENIED"
    own = set(board.run("cp /tmp/real " + place + "; ls /data/tee").check().decode().split())
    assert len(own) == 7
    assert say(board, f"{INSPECT} next make fork") == f"{WHOLE} 2 ok 0"

    board.run("rm -rf /tmp/good; cp -a /data/tee /tmp/good").check()
    files = [f"/data/tee/{name}" for name in board.run("ls /data/tee").check().decode().split()]
    # The first two are OP-TEE's tables of TAs, without which it loads none.
    ours = [file for file in files if file[10:] not in ("0", "1", "dirf.db")]
    trials = [([file], harm) for file, harm in zip(ours, itertools.cycle(list(HARMS)[:3]))]
    trials += [(["/data/tee/dirf.db"], harm) for harm in list(HARMS)[3:]]
    if stress:
        sets = [*itertools.combinations(files, 1), *itertools.combinations(files, 2)]
        trials = list(itertools.product(sets, HARMS))
    for chosen, harm in trials:
        script = "; ".join(HARMS[harm].format(file) for file in chosen)
        board.run(f"{FORGET}; rm -f /data/tee/*; cp /tmp/good/* /data/tee; {script}").check()
        said = say(board, "open open locked load=a load=b find=7").split()
        usable = sum(word in ("97", "98", "7") for word in said[3:])
        assert said[2] == "1" or not usable, (chosen, harm, said)
        if len(chosen) == 1 and (chosen[0] in ours or ("counter" in harm and "dirf" in chosen[0])):
            assert (said[2], usable >= 2) == ("1", True), (chosen, harm, said)


@pytest.mark.stress
def test_power_cuts_in_migrations_stores_deletes_and_locks(setting, planter, stress, tmp_path):
    dice, old, disk = random.Random(2), tmp_path / "old", tmp_path / "disk"
    with Board(tas=[planter], files=setting["files"], disk=old) as board:
        assert say(board, "open") == "DENIED"
        board.power_off()
    verbs = ["open", "store=c", "delete=a", "next", "lock"]
    states = ["a,b 2", "a,b 2", "a,b,c 2", "b,c 2", "b,c 3", "b,c 3"]
    for cut in range(200 if stress else 1):
        shutil.copyfile(old, disk)
        with Board(**setting, disk=disk) as board:
            client = board.start(["safe", *verbs])
            done = [client.read_line() for _ in range(cut % len(verbs))]
            time.sleep(dice.uniform(0, 0.3 if done else 1.5))
        acknowledged = len(done) + bytes(client.stdout).count(b"\n")
        with Board(**setting, disk=disk) as board:
            opened, locked, pin, names, serial = say(board, "open locked find=7 list next").split()
            assert (opened, locked, pin) == ("ok", "1", "7")
            assert f"{names} {serial}" in states[acknowledged : acknowledged + 2]
            for name in "abc":
                expected = str(ord(name)) if name in names else "NOT_FOUND"
                assert say(board, f"open load={name}") == f"ok {expected}"


def test_a_client_that_is_killed_harms_no_other(setting):
    script = """
    mkfifo hold; (safe open make wait=hold guess=0 store=mine list > kept) &
    for delay in 3 4 5 6; do
        safe user=$delay open many=300 > /dev/null & usleep ${delay}00000; kill -9 $!
    done
    : > hold; wait; pidof tee-supplicant > /dev/null && cat kept"""
    with Board(**setting, cpus=2) as board:
        assert board.run(script, timeout=60).check() == b"ok\nok\nok\nstatus1\nok\nmine\n"


def test_the_ta_outlives_an_error_of_storage(board, setting):
    """The GlobalPlatform functions would panic when the folder is in the way."""
    board.install(setting["tas"][0])
    board.put("/bin/safe", setting["files"]["/bin/safe"])
    script = """
    rm -f in out; mkfifo in out
    safe open make wait=out wait=in store=a wait=out wait=in guess=0 store=a list &
    : > out; mkdir /data/tee/2; : > in; : > out; rmdir /data/tee/2; : > in; wait"""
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


@pytest.mark.stress
def test_listing_grows_with_the_directory_and_no_faster(setting, stress):
    few, many = (10, 100) if stress else (1, 10)
    script = f"""safe open many={few} measure user=1 open many={many} measure \\
        user=2 open many={many} user=1 open measure"""
    said = run_script(script, **setting, counting=True, timeout=3600).check().decode()
    assert not re.search("[A-Z]", said), said
    small, large, crowded = map(int, re.findall(r"^\d+$", said, re.MULTILINE))
    print(f"{few} keys: {small:,}; {many}: {large:,}; beside another's {many}: {crowded:,}")
    assert large < min(12 * small, 10**9)
    assert crowded < 2 * large
