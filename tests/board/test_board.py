"""The board itself, with a TA that the generator had no part in."""

import random
from pathlib import Path
from types import SimpleNamespace

import pytest

from partitioner.base import cache
from partitioner.base.errors import UsageError
from partitioner.board import Board, BoardError, BoardTimeout, crash, debian, run_script
from partitioner.board.machine import INSTRUCTIONS_PER_TICK
from partitioner.build import for_board, toolchain
from partitioner.build.compile import link_program

PROBE = Path(__file__).parent / "probe"
UUID = "3f8a61c4-9d27-4b50-a6e3-0c5b7e19d842"
NOTHING, SPIN, HOLD, STORE, LOAD, PANIC, HANG = range(7)
NOT_FOUND, DEAD = b"ffff0008", b"ffff3024"


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probe") / "a folder, with späces"
    ta = for_board.build_ta(PROBE / "ta", UUID, folder)
    program = link_program([PROBE / "main.c"], folder / "probe", toolchain.of_board())
    return SimpleNamespace(
        ta=ta, program=program, boot={"tas": [ta], "files": {"/bin/probe": program}}
    )


@pytest.fixture
def probed(board, probe):
    board.install(probe.ta)
    board.put("/bin/probe", probe.program)
    return board


def test_streams_and_status_pass_byte_for_byte(board):
    data = bytes(range(256)) + b"\r\n\x1a\x04" + random.Random(1).randbytes(1_000_000)
    result = board.run("tee /tmp/copy; head -c 70000 /tmp/copy >&2; exit 203", stdin=data)
    assert (result.status, result.stdout, result.stderr) == (203, data, data[:70000])


def test_arguments_stay_text(board):
    words = ["a b", "$HOME", "'; echo x", "ü\n"]
    assert board.run(["printf", "[%s]", *words]).check().decode() == "".join(
        f"[{word}]" for word in words
    )


def test_input_that_is_never_read_holds_nothing_up(board):
    assert board.run("echo done", stdin=bytes(2_000_000)).check() == b"done\n"


def test_endless_input_waits_outside_the_guest(board):
    process = board.start("head -c 3000000 >/dev/null; sleep 0.5; grep VmHWM /proc/1/status")
    while process.status is None:
        process.write(bytes(65536))
    assert int(process.stdout.split()[1]) < 8192


def test_a_signal_shows_in_the_status(board):
    assert board.run("kill -SEGV $$").status == 139


def test_commands_run_as_the_given_user(board):
    assert board.run("id -u >/dev/stdout", user=1234).check() == b"1234\n"


def test_a_command_that_hangs_is_ended_and_the_board_goes_on(board):
    with pytest.raises(BoardTimeout, match="sleep"):
        board.run("sleep 1000", timeout=0.2)
    assert board.run("echo alive").check() == b"alive\n"


def test_a_dead_ta_is_traced_to_its_line(probed, probe):
    assert not probed.run(f"probe {NOTHING}").crash
    result = probed.run(f"probe {PANIC}")
    assert result.stdout.startswith(DEAD)
    assert "panicked with code 0xbad" in result.crash
    lines = (PROBE / "ta/probe.c").read_text().splitlines()
    line = 1 + lines.index("\t\tTEE_Panic(0xbad);")
    elf = probe.ta.parents[1] / f"{UUID}.elf"
    assert f"TA_InvokeCommandEntryPoint at probe.c:{line}" in crash.with_source_lines(
        result.crash, elf
    )


def test_a_ram_dump_tells_the_worlds_apart(probed):
    holder = probed.start(f"probe {HOLD}")
    shown = bytes.fromhex(holder.read_line().split()[1].decode())
    held = bytes(byte ^ 0xFF for byte in shown)
    ram = probed.dump_ram()
    assert shown in ram.normal
    assert held in ram.secure
    assert held not in ram.normal
    holder.close_stdin()
    assert holder.wait() == 0


@pytest.mark.parametrize("_again", range(2))
def test_each_test_gets_empty_storage(probed, _again):
    replies = probed.run(f"probe {LOAD} {STORE} {LOAD}").check().splitlines()
    assert [reply.split()[0] for reply in replies] == [NOT_FOUND, b"0", b"0"]


def test_a_disk_outlives_a_hung_guest_and_a_power_cut(probe, tmp_path):
    disk = tmp_path / "a disk, of ours.img"
    with Board(**probe.boot, disk=disk) as first:
        stored = first.run(f"probe {HOLD} {STORE}").check().split()[1]
        with pytest.raises(BoardTimeout):
            first.run(f"probe {HANG}", timeout=1)
    loaded, fresh = run_script(f"probe {LOAD} {HOLD}", **probe.boot, disk=disk).check().splitlines()
    assert loaded.split()[:2] == [b"0", stored]
    assert fresh.split()[1] != stored, "each boot must draw other random numbers"


def test_counts_are_exact_and_repeat(probe):
    script = "probe" + f" {NOTHING} {SPIN}" * 3
    first, second = (run_script(script, **probe.boot, counting=True).check() for _ in range(2))
    assert first == second
    ticks = [int(line.split()[2]) for line in first.splitlines()]
    spun = (min(ticks[1::2]) - min(ticks[::2])) * INSTRUCTIONS_PER_TICK
    assert abs(spun - 1_000_000) <= 2 * INSTRUCTIONS_PER_TICK


def test_a_guest_that_cannot_start_says_why():
    with pytest.raises(BoardError, match=r"(?s)the board stopped.*Linux: .*Kernel panic"):
        Board(files={"/lib/optee.ko": b"not a module"})


def test_a_file_that_is_no_disk_is_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("precious")
    with pytest.raises(UsageError, match="not a disk image"):
        Board(disk=notes)
    assert notes.read_text() == "precious"


def test_a_cache_folder_appears_whole_or_not_at_all(tmp_path):
    def fail(folder):
        (folder / "half").touch()
        raise UsageError("no network")

    with pytest.raises(UsageError):
        cache.once(tmp_path / "made", fail)
    made = cache.once(tmp_path / "made", lambda folder: (folder / "whole").touch())
    assert [file.name for file in made.iterdir()] == ["whole"]
    assert cache.once(made, fail) == made


def test_the_mirror_comes_from_apt_even_without_lists(tmp_path, monkeypatch):
    (tmp_path / "sources.list").write_text(
        "deb file:/vendor stable-extras main\n"
        "deb file:/security bookworm-security main\n"
        "deb file:/ours bookworm main\n"
    )
    (tmp_path / "apt.conf").write_text(
        f'Dir::Etc::sourcelist "{tmp_path}/sources.list"; Dir::Etc::sourceparts "-";'
        f'Dir::State::lists "{tmp_path}"; Dir::Cache "{tmp_path}";'
    )
    monkeypatch.setenv("APT_CONFIG", str(tmp_path / "apt.conf"))
    monkeypatch.delenv("PARTITIONER_MIRROR", raising=False)
    assert debian.mirror() == "file:/ours/"
