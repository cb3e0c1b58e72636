"""The shipped services, locked, on real OP-TEE: no harm to files leaves them open with a key."""

import itertools
import shutil
from collections import Counter

import pytest

from partitioner.board import Board
from partitioner.build import for_board
from partitioner.model import wire
from tests.device.storage import HARMS, HERE, build_planter, emptying, recorded
from tests.edhoc.service import SPEC
from tests.support.services import plant

# OP-TEE's directory, and its tables of TAs.
SYSTEM = {"dirf.db", "0", "1"}


def restarting(services, service, folder):
    """The TA, marked to end with its last session, so that each trial starts it afresh."""
    built, generated = services.build(service), services.generate(service)
    if not wire.load(generated).keep_alive:
        return built
    copy = shutil.copytree(generated, folder / "generated")
    plant(copy / "ta/user_ta_header_defines.h", "TA_FLAG_INSTANCE_KEEP_ALIVE", "0")
    return for_board.build(copy, folder)


def test_the_first_releases_key_pin_and_lock_open_whole(services, tmp_path):
    built = services.build("mlkem768")
    files = recorded("format1_mlkem768.txt")
    planter = build_planter(built.ta.stem, files, tmp_path / "planter")
    client = built.link([HERE / "clients/released.c"], tmp_path / "client")
    with Board(tas=[planter], files={"/bin/client": client}) as board:
        board.run("! client").check()
        board.put(f"/lib/optee_armtz/{planter.name}", built.ta)
        assert board.run("client; client").check().decode().splitlines() == ["locked agreed"] * 2


@pytest.mark.stress
@pytest.mark.parametrize("service", ["mlkem768", SPEC], ids=["mlkem768", "edhoc"])
def test_never_unlocked_with_a_key(services, service, stress, tmp_path):
    built = restarting(services, service, tmp_path)
    flags = ["-DEDHOC"] if service == SPEC else []
    client = built.link([HERE / "clients/shipped.c"], tmp_path / "client", flags=flags)
    with Board(tas=[built.ta], files={"/bin/client": client}) as board:

        def run(script):
            lines = board.run(script).check().decode().splitlines()
            return [line for line in lines if not line.startswith("ERR [")]

        assert run("client open && client") == ["unlocked key"], "the control"
        run(f"{emptying('client')}; client lock && cp -a /data/tee good")
        assert run("client") == ["locked key"]
        files, outcomes = run("ls good"), Counter()
        assert len(files) == len(SYSTEM) + 5
        sets = [*itertools.combinations(files, 1), *itertools.combinations(files, 2 * stress)]
        for chosen, harm in itertools.product(filter(None, sets), list(HARMS)[:3]):
            script = "; ".join(HARMS[harm].format(f"/data/tee/{file}") for file in chosen)
            # OP-TEE removes what it finds damaged, so a second start may see another disk.
            said = run(f"{emptying('client')}; cp good/* /data/tee; {script}; client; client")
            assert "unlocked key" not in said, (chosen, harm)
            if len(chosen) == 1 and chosen[0] not in SYSTEM:
                assert said[0] == said[1] and said[0].startswith("locked"), (chosen, harm, said)
            outcomes[len(chosen), said[1]] += 1
    print(dict(outcomes))
    assert outcomes[1, "locked keyless"] == 3, "only the key's own file costs the key"
