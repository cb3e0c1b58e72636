"""Runs Frama-C on a scratch copy of a generated TA."""

import os
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import jinja2

from partitioner import optee
from partitioner.base import process, templates
from partitioner.base.errors import UsageError
from partitioner.base.names import identifier
from partitioner.model import wire
from partitioner.model.target import DEFAULT, Target

_PROGRAMS = ("frama-c", "why3", "cvc4")
# A guard against hanging. Provers stop at a number of steps, so no verdict depends on load.
SECONDS = 3600


@cache
def _templates() -> jinja2.Environment:
    environment = templates.environment(Path(__file__).parent)
    environment.filters["identifier"] = identifier
    return environment


def require_tools() -> None:
    if missing := [process.package_of(name) for name in _PROGRAMS if not process.find(name)]:
        raise UsageError(f"proofs need Frama-C and its provers: install {', '.join(missing)}")


def run(
    arguments: Sequence[str], folder: Path, log: Path, target: Target = DEFAULT
) -> tuple[bool, str]:
    """Whether Frama-C ran to its end, and what it said. It ends well even if nothing is proved."""
    try:
        done = process.attempt(
            ["frama-c", "-c11", "-machdep", target.frama_c_machine, *arguments],
            "run Frama-C",
            cwd=folder,
            # Frama-C takes the current folder from PWD.
            env=os.environ | {"PWD": str(folder), "WHY3CONFIG": str(folder / "why3.conf")},
            stderr="merged",
            seconds=SECONDS,
        )
    except process.TimedOut:
        return False, f"error: Frama-C did not end within {SECONDS} s"
    log.write_text(done.stdout, encoding="utf-8")
    return done.returncode == 0, done.stdout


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
        shutil.copytree(optee.HEADERS, folder / "tee")

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8", errors="surrogateescape")

    def write(self, name: str, content: str) -> None:
        (self.folder / name).write_text(content, encoding="utf-8", errors="surrogateescape")

    def render(self, name: str, **context: object) -> str:
        return _templates().get_template(f"{name}.j2").render(service=self.service, **context)

    def detect_provers(self) -> None:
        environment = os.environ | {"WHY3CONFIG": str(self.folder / "why3.conf")}
        process.call(["why3", "config", "detect"], "find the provers", env=environment)

    def run(self, name: str, arguments: Sequence[str], preprocessor: str = "") -> tuple[bool, str]:
        includes = " ".join(f"-Ita/{folder}" for folder in self.service.ta.include_dirs)
        flags = f"-cpp-extra-args={includes} -Itee {preprocessor}"
        return run(
            [flags, *arguments], self.folder, self.folder / f"{name}.log", self.service.target
        )
