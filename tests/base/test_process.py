"""Every way in which another program can fail gives one message with its cause."""

import pytest

from partitioner.base import process
from partitioner.base.errors import UsageError


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo noise; echo cause >&2; exit 3", "could not work:\ncause$"),
        ("echo cause; exit 3", "could not work:\ncause$"),
        (r"printf 'caf\351' >&2; exit 3", "could not work:\ncaf\ufffd$"),
        ("exit 3", "could not work:\n.*sh -c 'exit 3'"),
    ],
)
def test_a_failure_quotes_the_program(script, message):
    with pytest.raises(UsageError, match=message):
        process.call(["sh", "-c", script], "work")


def test_a_missing_program_is_named_with_its_package(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UsageError, match="`ninja` is not installed: install ninja-build"):
        process.call(["ninja"], "work")


def test_a_program_is_stopped_at_its_limit():
    with pytest.raises(process.TimedOut, match=r"could not work in 0\.05 s"):
        process.attempt(["sleep", "60"], "work", seconds=0.05)


def test_the_state_of_a_calling_make_is_not_passed_on(monkeypatch):
    monkeypatch.setenv("MAKEFLAGS", "-j8")
    assert (
        process.call(["sh", "-c", 'cat; echo "[$MAKEFLAGS]"'], "work", stdin="é").stdout == "é[]\n"
    )
