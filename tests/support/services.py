"""Generates and builds each service once per test run, however many workers ask for it."""

import re
import subprocess
import sys
from pathlib import Path

from partitioner import pipeline
from partitioner.base import cache
from partitioner.base.digest import digest
from partitioner.build import for_board
from partitioner.simulator import build as simulator
from partitioner.simulator import twins

ROOT = Path(__file__).resolve().parents[2]


def partitioner(*arguments, **options) -> subprocess.CompletedProcess:
    """Run the command line. `options` go to `subprocess.run`.

    The engine's progress is left out of `stderr`, since it depends on the machine's load.
    """
    options = {"capture_output": True, "text": True, "cwd": ROOT, "check": False, **options}
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    program = Path(sys.executable).with_name("partitioner")
    done = subprocess.run([program, *map(str, arguments)], **options)
    if isinstance(done.stderr, str):
        done.stderr = without_progress(done.stderr)
    return done


def without_progress(text: str) -> str:
    return re.sub(r"(?m)^analysing `.* million steps, \d+ s\n", "", text)


class Services:
    """A service is a shipped spec's name or a path, and then options of `generate`."""

    def __init__(self, folder: Path, for_the_board=()):
        self._folder, self._for_the_board = folder, tuple(for_the_board)

    def generate(self, service: str | Path, *options: str) -> Path:
        def fill(folder: Path) -> None:
            done = partitioner("generate", _path(service), *options, "-o", folder / "generated")
            assert done.returncode == 0, done.stdout + done.stderr

        return cache.once(self._folder / _key(service, options), fill) / "generated"

    def build(self, service: str | Path, *options: str, kind="default") -> for_board.Built:
        options += self._for_the_board
        generated = self.generate(service, *options)
        return for_board.build(generated, self._output(service, options), kind)

    def simulate(self, service: str | Path, *options: str, fuzzing=False) -> simulator.Simulated:
        def write_twins(folder: Path) -> list[Path]:
            declared = pipeline.declare(_path(service))
            return twins.write(declared.program, declared.interface, folder)

        generated, output = self.generate(service, *options), self._output(service, options)
        return simulator.build(generated, output, twins=write_twins, fuzzing=fuzzing)

    def _output(self, service: str | Path, options: tuple[str, ...]) -> Path:
        # Builds are named by their inputs, so those of the project's own services can be kept.
        kept = _path(service).is_relative_to(ROOT)
        return (ROOT / "build/tests" if kept else self._folder / "built") / _key(service, options)


def _path(service: str | Path) -> Path:
    return ROOT / "spec" / f"{service}.split" if isinstance(service, str) else ROOT / service


def _key(service: str | Path, options: tuple[str, ...]) -> str:
    return f"{_path(service).stem}-{digest(str(_path(service)), *options)}"


def plant(file: Path, pattern: str, fault: str) -> None:
    """Put a fault in a copy of generated code, to show that a test can see it."""
    text, count = re.subn(pattern, fault, file.read_text(), count=1)
    assert count, f"{file.name} no longer has {pattern}"
    file.write_text(text)
