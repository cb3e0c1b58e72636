"""The command line. Exit status: 0 clean, 1 findings, 2 bad input or usage.

Each module here whose name has no leading underscore is a subcommand: it has a docstring,
`add_arguments(parser)` and `run(args)`.
"""

import argparse
import difflib
import gc
import importlib
import io
import os
import pkgutil
import signal
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from types import FrameType

from partitioner.base.diagnostics import Diagnostic
from partitioner.base.errors import UsageError
from partitioner.base.process import SIGNALLED

BAD_USAGE = 2
DEBUG_VARIABLE = "PARTITIONER_DEBUG"


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # A program is millions of small objects that live to the end, so collecting often is waste.
    gc.set_threshold(100_000)
    previous = signal.signal(signal.SIGTERM, _unwind)
    hook, sys.unraisablehook = sys.unraisablehook, _signal_again
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again on exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return SIGNALLED + signal.SIGPIPE
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return SIGNALLED + signal.SIGINT
    except Exception as error:
        if os.environ.get(DEBUG_VARIABLE):
            raise
        print(_diagnose(error), file=sys.stderr)
        return BAD_USAGE
    finally:
        signal.signal(signal.SIGTERM, previous)
        sys.unraisablehook = hook
    return status


def _unwind(number: int, _frame: FrameType | None) -> None:
    """Leave by an exception, so that temporary folders and child processes are cleaned up."""
    raise SystemExit(SIGNALLED + number)


def _signal_again(lost: "sys.UnraisableHookArgs") -> None:
    """An exception cannot leave a callback from C, such as the emulator's, so it is tried later."""
    if not isinstance(lost.exc_value, SystemExit | KeyboardInterrupt):
        sys.__unraisablehook__(lost)
        return
    number = signal.SIGTERM if lost.exc_type is SystemExit else signal.SIGINT
    later = threading.Timer(0.05, os.kill, (os.getpid(), number))
    later.daemon = True
    later.start()


def _diagnose(error: Exception) -> Diagnostic:
    if isinstance(error, UsageError):
        return error.diagnostic
    if isinstance(error, RecursionError):
        fix = "shorten the longest chain of calls, includes or macros"
        return Diagnostic(message="the sources nest too deeply to be split", fix=fix)
    if isinstance(error, OSError) and error.strerror:
        subject = f"{error.filename}: " if error.filename else ""
        return Diagnostic(message=subject + error.strerror)
    return Diagnostic(
        message=f"internal error: {type(error).__name__}: {error}",
        notes=[f"this is a fault in partitioner; {DEBUG_VARIABLE}=1 shows where"],
    )


def _dispatch(argv: list[str]) -> int:
    names = sorted(
        module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")
    )
    if not argv or argv[0].startswith("-"):
        return _run_without_command(argv, names)
    if argv[0] not in names:
        raise _unknown_command(argv[0], names)
    # Only this command is imported, so it starts quickly and no other can break it.
    command = importlib.import_module(f"{__name__}.{argv[0]}")
    parser = argparse.ArgumentParser(
        prog=f"partitioner {argv[0]}", description=command.__doc__, allow_abbrev=False
    )
    command.add_arguments(parser)
    own, passed = argv[1:], []
    # What follows `--` is for another program, and argparse would not leave it as it is.
    if getattr(command, "PASSES_ARGUMENTS", False) and "--" in own:
        own, passed = own[: own.index("--")], own[own.index("--") + 1 :]
    return int(command.run(parser.parse_args(own, argparse.Namespace(passed=passed))))


def _unknown_command(word: str, names: list[str]) -> UsageError:
    if word == "annotate" or os.path.exists(word):  # noqa: PTH110 (Path raises on long names)
        advice = "to analyse code, run `partitioner --annotate PATH`"
    elif close := difflib.get_close_matches(word, names, 1):
        advice = f"did you mean `{close[0]}`?"
    else:
        advice = f"the commands are {', '.join(names)}"
    return UsageError(f"unknown command `{word}`", advice)


def _run_without_command(argv: list[str], names: list[str]) -> int:
    from partitioner.commands import _options as options

    parser = argparse.ArgumentParser(
        prog="partitioner",
        usage="%(prog)s --annotate PATH [options]\n       %(prog)s COMMAND [options]",
        description="Splits annotated C into an OP-TEE Trusted Application and a host library.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument(
        "--annotate",
        dest="service",
        metavar="PATH",
        type=Path,
        help="analyse a C file, a folder or a spec, and print findings and placement",
    )
    options.add_format(parser)
    options.add_source_options(parser)
    if not argv or {"-h", "--help"} & set(argv):
        parser.epilog = "commands:\n" + "\n".join(f"  {n:<10} {_summary(n)}" for n in names)
    args = parser.parse_args(argv)
    if args.version:
        from importlib.metadata import version

        print(f"partitioner {version('partitioner')}")
        return 0
    if args.service is None:
        parser.print_help(sys.stderr)
        return BAD_USAGE
    from partitioner.commands import _annotate as annotate

    return annotate.run(args)


def _summary(name: str) -> str:
    try:
        text = importlib.import_module(f"{__name__}.{name}").__doc__ or ""
    except Exception as error:
        return f"(unavailable: {error})"
    return text.strip().partition("\n")[0]
