"""Executes docs/tutorial.md."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.services import ROOT

EXAMPLE = ROOT / "examples/tutorial"
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), re.M | re.S)


def test_its_listings_are_those_of_the_example():
    files = [path.read_text() for path in EXAMPLE.glob("*.*")]
    listings = [text for language, text in BLOCKS if language in ("c", "")]
    assert len(listings) == 4
    for listing in listings:
        assert any(listing in file for file in files), listing


def test_its_commands_print_what_it_shows(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "tutorial")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    session = "".join(text for language, text in BLOCKS if language == "console")
    steps = [step.split("\n", 1) for step in re.split(r"(?m)^\$ ", session)[1:]]
    assert len(steps) == 10
    for command, shown in steps:
        done = subprocess.run(
            command, shell=True, cwd=folder, env={**os.environ, "PATH": path}, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False,
        )  # fmt: skip
        assert done.returncode == 0, done.stdout
        # A first run reports its progress before the output.
        pattern = r"(.*\n)?" + ".*".join(map(re.escape, shown.split("...")))
        assert re.fullmatch(pattern, done.stdout, re.DOTALL), f"{command}\n{done.stdout}"
