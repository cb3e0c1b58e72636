"""Prints the programs of some seeds as C files, each with its findings and its fault."""

import argparse
import tempfile
from pathlib import Path

from tests.analysis.soundness import sample

parser = argparse.ArgumentParser("python -m tests.analysis.soundness", description=__doc__)
parser.add_argument("seed", type=int, nargs="+")
with tempfile.TemporaryDirectory() as folder:
    for outcome in sample.outcomes(parser.parse_args().seed, Path(folder)):
        print(outcome)
