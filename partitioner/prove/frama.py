"""Runs Frama-C on a scratch copy of a generated TA."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import jinja2

from partitioner import templating, tools
from partitioner.errors import UsageError
from partitioner.glue import render, text, wire

PACKAGES = {"frama-c": "frama-c-base", "why3": "why3", "cvc4": "cvc4"}
# A guard against hanging. Provers stop at a number of steps, so no verdict depends on load.
SECONDS = 3600


@cache
def _templates() -> jinja2.Environment:
    environment = templating.environment(__file__)
    environment.filters["identifier"] = text.identifier
    return environment


def require_tools() -> None:
    if missing := [package for program, package in PACKAGES.items() if not tools.find(program)]:
        raise UsageError(f"proofs need Frama-C and its provers: install {', '.join(missing)}")


def run(arguments: Sequence[str], folder: Path, log: Path) -> tuple[bool, str]:
    """Whether Frama-C ran to its end, and what it said. It ends well even if nothing is proved."""
    try:
        with log.open("wb") as stream:
            done = subprocess.run(
                [tools.require("frama-c"), "-c11", "-machdep", "gcc_x86_64", *arguments],
                cwd=folder,
                # Frama-C takes the current folder from PWD.
                env=os.environ | {"PWD": str(folder), "WHY3CONFIG": str(folder / "why3.conf")},
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=subprocess.STDOUT,
                timeout=SECONDS,
                check=False,
            )
    except subprocess.TimeoutExpired:
        return False, f"error: Frama-C did not end within {SECONDS} s"
    return done.returncode == 0, log.read_text(encoding="utf-8", errors="replace")


def complaint(log: str) -> str:
    """The first error in a log, on one line."""
    messages = [" ".join(message.split()) for message in log.split("\n[")]
    errors = [message for message in messages if "error" in message.lower()]
    return (errors or messages[-1:])[0].partition("] ")[2][:300] or log.strip()[-300:]


class Workspace:
    """A copy of `ta/`, beside which the files that describe it are written."""

    def __init__(self, generated: Path, folder: Path) -> None:
        self.folder = folder.resolve()
        self.service = wire.load(generated)
        shutil.copytree(generated / "ta", folder / "ta")
        shutil.copytree(render.RUNTIME / "recheck", folder / "tee")

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8", errors="surrogateescape")

    def write(self, name: str, content: str) -> None:
        (self.folder / name).write_text(content, encoding="utf-8", errors="surrogateescape")

    def render(self, name: str, **context: object) -> str:
        return _templates().get_template(f"{name}.j2").render(service=self.service, **context)

    def detect_provers(self) -> None:
        environment = os.environ | {"WHY3CONFIG": str(self.folder / "why3.conf")}
        tools.call(["why3", "config", "detect"], "find the provers", env=environment)

    def run(self, name: str, arguments: Sequence[str], preprocessor: str = "") -> tuple[bool, str]:
        includes = " ".join(f"-Ita/{folder}" for folder in self.service.ta.include_dirs)
        flags = f"-cpp-extra-args={includes} -Itee {preprocessor}"
        return run([flags, *arguments], self.folder, self.folder / f"{name}.log")
