"""Executes docs/tutorial.md."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.prove.tools import needs_frama_c
from tests.support.services import ROOT

EXAMPLE = ROOT / "examples/tutorial"
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), re.M | re.S)
VAULT_STEPS = 10  # The commands after these are about the badge.


def test_its_listings_are_those_of_the_example():
    files = [path.read_text() for path in EXAMPLE.glob("*.*")]
    listings = [text for language, text in BLOCKS if language in ("c", "")]
    assert len(listings) == 13
    for listing in listings:
        assert any(listing in file for file in files), listing


def steps():
    session = "".join(text for language, text in BLOCKS if language == "console")
    return [step.split("\n", 1) for step in re.split(r"(?m)^\$ ", session)[1:]]


def play(steps, tmp_path):
    """Run the commands in a copy of the example, and return all that they printed."""
    folder = shutil.copytree(EXAMPLE, tmp_path / "tutorial")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    printed = ""
    for command, shown in steps:
        done = subprocess.run(
            command, shell=True, cwd=folder, env={**os.environ, "PATH": path}, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False,
        )  # fmt: skip
        assert done.returncode == 0, done.stdout
        # A first run reports its progress before the output.
        pattern = r"(.*\n)?" + ".*".join(map(re.escape, shown.split("...")))
        assert re.fullmatch(pattern, done.stdout, re.DOTALL), f"{command}\n{done.stdout}"
        printed += done.stdout
    return printed


def test_the_vault_prints_what_it_and_the_readme_show(tmp_path):
    printed = play(steps()[:VAULT_STEPS], tmp_path)
    (finding,) = re.findall(r"^```text\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S)
    assert finding in printed


@needs_frama_c
def test_the_badge_prints_what_it_shows(tmp_path):
    badge = steps()[VAULT_STEPS:]
    assert len(badge) == 15
    play(badge, tmp_path)
