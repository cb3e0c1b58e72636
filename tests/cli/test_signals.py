"""A signal ends a command even if it arrives in a callback from C, which swallows exceptions."""

import signal
import subprocess
import sys

import pytest

PROGRAM = """
import ctypes, signal, sys, time
from partitioner import commands

def dispatch(argv):
    ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(int(argv[0])))()
    time.sleep(20)
    return 0

signal.signal(signal.SIGINT, signal.default_int_handler)
commands._dispatch = dispatch
sys.exit(commands.main())
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_in_a_callback_ends_the_command(number):
    done = subprocess.run([sys.executable, "-c", PROGRAM, str(int(number))], check=False)
    assert done.returncode == 128 + number
