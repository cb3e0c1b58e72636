"""Run a host program against a service's TA on the board.

The program's input, output and exit status are this command's. A timeout gives status 124.
"""

import argparse
import math
import os
import shlex
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from partitioner.base.diagnostics import Diagnostic
from partitioner.base.errors import UsageError
from partitioner.base.process import SIGNALLED
from partitioner.commands import _options as options

if TYPE_CHECKING:
    from partitioner.board import Process
    from partitioner.board.channel import Sink
    from partitioner.build.for_board import Built
    from partitioner.commands._generated import Subject

PASSES_ARGUMENTS = True
TIMED_OUT = 124
_AARCH64 = (183).to_bytes(2, "little")  # e_machine of an ELF file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_build_arguments(parser)
    add = parser.add_argument
    add(
        "program", metavar="PROGRAM", type=Path,
        help="a C file, a folder of C files, an Arm executable or a shell script",
    )  # fmt: skip
    options.add_board(parser, "to run it on")
    parser.epilog = "Words after `--` are the program's arguments."
    add(
        "--timeout", metavar="SECONDS", type=_seconds, default=120.0,
        help="stop the program after this long (default: 120; 0 for never)",
    )  # fmt: skip
    add("--cpus", metavar="N", type=int, choices=range(1, 5), default=1, help="1 (default) to 4")
    add("--disk", metavar="IMAGE", type=Path, help="keep secure storage and /data in this file")
    add(
        "--file", dest="files", metavar="FILE", type=Path, action="append", default=[],
        help="copy FILE into the program's working folder",
    )  # fmt: skip
    add(
        "--count", action="store_true",
        help="make each tick of CNTVCT_EL0 stand for 16 instructions; the run repeats exactly",
    )  # fmt: skip
    add("--secure-console", metavar="FILE", type=Path, help="save the secure world's console")
    add(
        "--simulator", action="store_true", help="run natively under ASan and UBSan, without OP-TEE"
    )


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(seconds := float(text)) and 0 <= seconds < threading.TIMEOUT_MAX:
            return seconds
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")


def run(args: argparse.Namespace) -> int:
    from partitioner.board import BoardTimeout, kinds
    from partitioner.build import for_board
    from partitioner.commands import _generated

    for path in (args.program, *args.files):
        path.stat()
    sources = _c_sources(args.program)
    if args.count and args.cpus > 1:
        raise UsageError("--count needs one CPU")
    for_board_only = args.count or args.disk or args.files or args.secure_console or args.cpus > 1
    if args.simulator and (for_board_only or args.board != kinds.DEFAULT or not sources):
        raise UsageError("--simulator takes a C program, and none of the board's options")
    if not (subject := _generated.prepare(args)):
        return 1
    if args.simulator:
        return _simulate(args, subject, sources)
    built = for_board.build(subject.generated, subject.build_folder, args.board)
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        program = built.link(sources, Path(scratch, "program")) if sources else args.program
        try:
            status, console = _on_board(args, built, program)
        except BoardTimeout as error:
            return _timed_out(str(error))
    _show_console(args, built, console)
    return status


def _c_sources(program: Path) -> list[Path]:
    """The files to compile, or none for a program that the board can run as it is."""
    from partitioner.board import armv7

    if program.is_dir():
        if not (sources := sorted(program.glob("*.c"))):
            raise UsageError(f"{program} holds no C file")
        return sources
    if program.suffix == ".c":
        return [program]
    with program.open("rb") as file:
        start = file.read(20)
    is_arm = (start[:4], start[18:]) == (b"\x7fELF", _AARCH64) or armv7.is_program(start)
    if not start.startswith(b"#!") and not is_arm:
        raise UsageError(f"{program} is not a C file, an Arm executable or a script with `#!`")
    return []


def _on_board(args: argparse.Namespace, built: "Built", program: Path) -> tuple[int, str]:
    from partitioner.board import Board, run_script

    guest_path = PurePosixPath("/usr/local/bin", args.program.resolve().stem)
    command = [str(guest_path), *args.passed]
    files = {
        str(guest_path): program,
        **{f"/lib/{library.name}": library for library in built.compiled.shared_libraries},
        **{f"/tmp/{file.name}": file for file in args.files},
    }
    timeout = args.timeout or None
    stdout, stderr = _sink(sys.stdout.fileno()), _sink(sys.stderr.fileno())
    if args.count:
        result = run_script(
            shlex.join(command),
            tas=[built.ta],
            files=files,
            disk=args.disk,
            counting=True,
            kind=args.board,
            timeout=timeout,
        )
        stdout(result.stdout)
        stderr(result.stderr)
        return result.status, result.secure_console
    with Board(
        tas=[built.ta], files=files, cpus=args.cpus, disk=args.disk, kind=args.board
    ) as board:
        process = board.start(command, stdout=stdout, stderr=stderr)
        threading.Thread(target=_forward_stdin, args=[process], daemon=True).start()
        status = process.wait(timeout)
        console = board.secure_console()
        if args.disk:
            board.power_off()
    return status, console


def _sink(descriptor: int) -> "Sink":
    def write(data: bytes) -> None:
        while data:
            data = data[os.write(descriptor, data) :]

    return write


def _forward_stdin(process: "Process") -> None:
    with suppress(OSError):
        while process.status is None and (data := os.read(0, 64 * 1024)):
            process.write(data)
    process.close_stdin()


def _show_console(args: argparse.Namespace, built: "Built", console: str) -> None:
    from partitioner.board import crash

    if args.secure_console:
        args.secure_console.write_text(console)
    if report := crash.report(console):
        explained = crash.with_source_lines(report, built.compiled.elf)
        print(f"partitioner: a TA died; the secure console says:\n{explained}", file=sys.stderr)


def _simulate(args: argparse.Namespace, subject: "Subject", sources: list[Path]) -> int:
    from partitioner.simulator import build as simulator
    from partitioner.simulator import twins

    stand_ins = twins.of(subject.service)
    simulated = simulator.build(subject.generated, subject.build_folder, twins=stand_ins)
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        program = simulated.link(sources, Path(scratch, args.program.resolve().stem))
        try:
            done = subprocess.run([program, *args.passed], timeout=args.timeout or None)
        except subprocess.TimeoutExpired:
            return _timed_out(f"{args.program} did not end within {args.timeout:g} s")
    return done.returncode if done.returncode >= 0 else SIGNALLED - done.returncode


def _timed_out(message: str) -> int:
    print(Diagnostic(message=message.strip(), fix="--timeout allows more"), file=sys.stderr)
    return TIMED_OUT
