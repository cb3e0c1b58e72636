"""The stack's measured bound and its wipe, checked by painting on the board."""

import re
import shutil
from pathlib import Path

import pytest

from partitioner import optee, pipeline
from partitioner.board import Board
from partitioner.build import for_board
from partitioner.model import wire
from tests.support.services import plant

HERE = Path(__file__).parent


def measured(built) -> int:
    return int((built.compiled.ta_folder / "split_stack.h").read_text().split()[-1])


def painted(built, folder: Path, depth: int) -> Path:
    """The same TA, with the painter around its commands and room to overrun."""
    ta = shutil.copytree(built.compiled.generated / "ta", folder / "ta")
    shutil.copy(HERE / "painter.c", ta)

    def edit(name: str, pattern: str, replacement: str) -> None:
        text, count = re.subn(pattern, replacement, (ta / name).read_text(), count=1)
        assert count
        (ta / name).write_text(text)

    edit("Makefile", "BINARY =", f"SPLIT_STACK = {depth}\nBINARY =")
    edit("split_service.h", r"SPLIT_STACK \d+", f"SPLIT_STACK {depth}")
    edit("user_ta_header_defines.h", r"\+ 512", "+ 16384")
    edit("sub.mk", "srcs-y", "cflags-remove-split_ta.c-y += -W%\nsrcs-y += painter.c\nsrcs-y")
    edit(
        "split_ta.c",
        "TEE_Result TA_InvokeCommandEntryPoint",
        "void painter_look(void);\nTEE_Result painted_invoke",
    )
    edit("split_ta.c", r"(?s)(res = dispatch.*?)(split_wipe_stack)", r"\1painter_look();\2")
    return for_board.build_ta(ta, built.compiled.identity.uuid, folder / "out")


@pytest.fixture(scope="module")
def own_board():
    """These TAs have the UUIDs of real ones, which must not meet them."""
    with Board() as board:
        yield board


def paint(board, ta: Path, client: Path, *arguments: str) -> tuple[int, int]:
    """The deepest stack of any command, and the most words that any left behind."""
    board.install(ta)
    board.put("/bin/client", client)
    result = board.run(["client", *arguments])
    result.check()
    console = result.secure_console
    calls = [tuple(map(int, found)) for found in re.findall(r"painted (\d+) (\d+)", console)]
    assert len(calls) > 3
    return max(depth for depth, _ in calls), max(left for _, left in calls)


@pytest.mark.parametrize(
    ("name", "cases"),
    [("forms", "scalars records caches batches consumption"), ("vault", "round_trip notes serial")],
)
def test_calls_stay_within_the_bound_and_leave_nothing(own_board, example, tmp_path, name, cases):
    service = example(name)
    bound = measured(service.built)
    ta = painted(service.built, tmp_path, bound)
    deepest, left = paint(own_board, ta, service.client(), *cases.split())
    print(name, deepest, bound, service.model.stack_size)
    assert 256 < deepest <= bound <= service.model.stack_size
    assert left == 0


def test_painting_catches_a_bound_that_is_too_low(own_board, example, tmp_path):
    vault = example("vault")
    ta = painted(vault.built, tmp_path, 256)
    deepest, left = paint(own_board, ta, vault.client(), "round_trip")
    assert deepest > 256
    assert left > 0


def test_the_shipped_service_fits_in_16_kib(own_board, services, tmp_path):
    built = services.build("mlkem768")
    client = built.link([HERE / "clients/mlkem.c"], tmp_path / "client")
    bound = measured(built)
    deepest, left = paint(own_board, painted(built, tmp_path, bound), client)
    print("mlkem768", deepest, bound, wire.load(built.compiled.generated).stack_size)
    assert deepest <= bound <= 16384 - 512
    assert left == 0


def test_a_local_entry_leaves_no_secret_on_the_callers_stack(services, board, tmp_path):
    def copies_left(built) -> int:
        board.put("/bin/residue", built.link([HERE / "clients/residue.c"], tmp_path / "residue"))
        return int(board.run("residue").check())

    built = services.build("mlkem768-custody")
    assert copies_left(built) == 0
    control = shutil.copytree(built.compiled.generated, tmp_path / "control")
    plant(control / "host/split_api.c", r"\.stack_size = \d+", ".stack_size = 0")
    assert copies_left(for_board.build(control, tmp_path / "built")) > 0


def test_the_wipe_after_a_local_entry_covers_a_variable_length_array(tmp_path):
    (tmp_path / "s.c").write_text("""#include <split.h>
static int last(unsigned size) { volatile char bytes[size]; return bytes[size - 1] = 0; }
SPLIT_ENTRY int run(unsigned char n) { return last(200 * n + 1u); }
""")
    (tmp_path / "s.split").write_text('service s; sources "s.c"; entry run { local; }')
    service = pipeline.load(tmp_path / "s.split")
    api = optee.emit(service).files["host/split_api.c"]
    assert int(re.search(r"\.stack_size = (\d+)", api)[1]) > 51001
