"""The `release` and `hardened` boards. `make test-targets` builds them and runs these."""

import shutil
from pathlib import Path

import pytest

from partitioner.board import Board, run_script
from partitioner.build import for_board
from partitioner.model import wire
from partitioner.optee import codes
from tests.support import raw_teec
from tests.support.client import link_client
from tests.support.services import ROOT, plant

HERE = Path(__file__).parent
SHIPPED = [*sorted(ROOT.glob("spec/*.split")), ROOT / "services/edhoc/edhoc.split"]
SHIPPED += sorted(ROOT.glob("services/perk/perk-*.split"))
ROLL_BACK = """counter b; cp -a /data/tee /tmp/old; counter bl
rm -f /data/tee/*; cp -a /tmp/old/* /data/tee; counter"""


@pytest.fixture(autouse=True)
def _is_wanted(request):
    if not request.config.getoption("--all-boards"):
        pytest.skip("`make test-targets` builds this board")


@pytest.mark.parametrize(
    ("kind", "store", "afterwards"),
    [
        ("release", "rpmb", "2 1"),
        ("release", "ree", "COUNTER_ERROR_CORRUPT"),
        ("default", "ree", "1 0"),  # This shows that the old files do take effect.
    ],
)
def test_old_files_undo_nothing_on_a_core_with_rpmb(services, tmp_path, kind, store, afterwards):
    spec = tmp_path / "counter.split"
    spec.write_text(f'service counter extends "{HERE}/counter.split"; storage {store};')
    built = services.build(spec)
    files = {"/bin/counter": built.link([HERE / "counter_host.c"], tmp_path / "counter")}
    said = run_script(ROLL_BACK, tas=[built.ta], files=files, kind=kind).check().decode()
    assert said.splitlines() == ["1 0", "2 1", afterwards]


@pytest.mark.parametrize(
    ("kind", "said"),
    [("default", b"not protected"), ("release", b"protects it"), ("hardened", b"protects it")],
)
def test_the_client_works_and_says_whether_storage_is_protected(services, tmp_path, kind, said):
    built = services.build("mlkem768", kind=kind)
    files = {"/bin/client": link_client(built, 768, tmp_path / "client")}
    script = """client keygen k | client pin k
    echo hello | client encrypt k | client decrypt k; client status"""
    result = run_script(script, tas=[built.ta], files=files, kind=kind)
    assert (result.stdout, said in result.stderr) == (b"hello\nunlocked\n", True), result.stderr


def results_on_hardened(built, run_folder):
    """Of the first command of each entry that needs no handle, on inputs of zeros."""
    service = wire.load(built.compiled.generated)
    files = {"/bin/raw": raw_teec.program(run_folder)}
    entries = [
        each
        for each in service.entries
        if each.commands and all(value.flow != "handle" for value in each.values)
    ]
    board = Board(tas=[built.ta], files=files, kind="hardened")
    with board, raw_teec.Client(board) as client:
        session = client.open(service)
        replies = {
            each.name: session.invoke(
                each.commands[0].id, [(raw_teec.MEMREF_INOUT, 0, each.size)], bytes(each.size)
            )
            for each in entries
        }
    return {name: reply.result for name, reply in replies.items()}


@pytest.mark.parametrize("spec", SHIPPED, ids=lambda path: path.stem)
def test_each_shipped_service_runs_with_branch_protection(services, run_folder, spec):
    options = ["--allow-unsound"] if "published" in spec.stem else []
    results = results_on_hardened(services.build(spec, *options, kind="hardened"), run_folder)
    assert 0 in results.values() and codes.TARGET_DEAD not in results.values(), results


def test_a_jump_without_a_landing_pad_kills_the_ta(services, run_folder, tmp_path):
    generated = shutil.copytree(services.generate(HERE / "counter.split"), tmp_path / "generated")
    jump = r'__asm__ volatile("adr x9, 1f\\nbr x9\\n1: nop" : : : "x9");'
    plant(generated / "ta/src/counter.c", r"locked = 1;", jump)
    results = results_on_hardened(for_board.build(generated, tmp_path, "hardened"), run_folder)
    assert (results["bump"], results["lock"]) == (0, codes.TARGET_DEAD)
