"""Eva on the portable code of ML-DSA, X25519 and ChaCha20-Poly1305. See docs/services/mldsa.md."""

import argparse
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import core

from partitioner.base import process
from partitioner.prove import frama, results
from partitioner.prove.results import Goal

MLDSA_PRECISION = (
    "-eva-auto-loop-unroll", "260", "-eva-slevel-function",
    "kernel_ntt:2000,kernel_inverse_ntt:2000,mldsa_decode:1200,encode:1200,absorb:30,"
    "keccak_squeeze:10,keccak_squeeze_each:40,kernel_mask:40,kernel_uniform:40,fill:10",
)  # fmt: skip
HYBRID_PRECISION = (
    "-eva-auto-loop-unroll", "64", "-eva-slevel-function",
    "from_bytes:100,to_bytes:100,encrypt:200,add_padded:40",
)  # fmt: skip


def check_mldsa(parameter_set: int, root: Path = core.ROOT, *options: str) -> list[Goal]:
    flags = f"-cpp-extra-args=-Iannotations -DMLDSA_SET={parameter_set}"
    name = f"ML-DSA-{parameter_set}"
    return core.check_harness(name, "mldsa.c", [flags, *MLDSA_PRECISION, *options], root)


def check_hybrid() -> list[Goal]:
    flags = "-cpp-extra-args=-Iannotations -DX25519_PORTABLE"
    return core.check_harness("X25519 and ChaCha20", "hybrid.c", [flags, *HYBRID_PRECISION])


def catches_an_overflow() -> bool:
    """The planted fault doubles a term of the NTT, whose results then pass their bound."""
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        root = Path(scratch).resolve()
        for folder in ("annotations", "src", "proofs/frama-c"):
            shutil.copytree(core.ROOT / folder, root / folder)
        file = root / "src/mldsa/portable.c"
        file.write_text(file.read_text().replace("f->c[j] += t;", "f->c[j] += 2 * t;"))
        found = check_mldsa(44, root, "-eva-stop-at-nth-alarm", "1")
    return any(goal.verdict == "alarm" for goal in found)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=int, choices=(44, 65, 87))
    args = parser.parse_args()
    frama.require_tools()
    with ThreadPoolExecutor(process.jobs()) as pool:
        runs = [*(pool.submit(check_mldsa, each) for each in args.sets), pool.submit(check_hybrid)]
        is_caught = pool.submit(catches_an_overflow).result()
        goals = [goal for run in runs for goal in run.result()]
    for goal in goals:
        print(f"{goal.entry}: no alarm" if goal.verdict == "proved" else results.describe(goal))
    print(f"the planted overflow was {'caught' if is_caught else 'missed'}")
    verdicts = [*(goal.verdict == "proved" for goal in goals), is_caught]
    print(f"{sum(verdicts)} passed, {verdicts.count(False)} failed")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
