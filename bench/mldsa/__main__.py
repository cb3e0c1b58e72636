"""Count the instructions of ML-DSA and X25519 on the release board."""

import argparse
import gzip
import json
import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import tables, trusted
from bench.results import COMPARED_BACKENDS, HARDENED
from bench.subjects import ROOT, partitioner
from partitioner.base.errors import UsageError
from partitioner.base.process import jobs
from partitioner.board import BoardError, run_script
from partitioner.build import for_board

Rows = dict[str, dict[str, int]]  # by variant and operation

HERE = Path(__file__).parent
BOARD = "release"
SETS = (44, 65, 87)
COMPARED_SET = 65  # with each back end, on the hardened board
SEEDED_MESSAGES = 1000
# mldsa-native with its AArch64 assembly, and s2n-bignum: see docs/services/mldsa.md.
PEER = {
    44: {"keygen": 351_679, "sign": 907_636, "verify": 344_129, "cached": 640_903},
    65: {"keygen": 617_302, "sign": 1_420_868, "verify": 580_058, "cached": 945_004},
    87: {"keygen": 1_042_314, "sign": 1_925_256, "verify": 993_729, "cached": 1_060_191},
}
S2N_BIGNUM = 269_773
_UNSPLIT = ["src/keccak/*.c", "src/keccak/keccak_a64.S", "src/mldsa/*.c", "src/x25519/*.c"]
_ASSEMBLY = ["-DKECCAK_ASSEMBLY", "-DKECCAK_USE_X18"]
_FLAGS = ["-O2", "-mtune=cortex-a53", *_ASSEMBLY, f"-I{ROOT / 'annotations'}"]


def messages(level: int) -> list[str]:
    """C2SP's lists, whose mean of attempts is the scheme's; or else many seeded ones."""
    shared = Path(os.environ.get("PARTITIONER_SHARED") or ROOT.parent / "shared")
    lists = sorted(shared.glob(f"vectors/cctv-mldsa/benchmark-ML-DSA-{level}.*json.gz"))
    draw = random.Random(level)
    listed = [each for file in lists for each in json.loads(gzip.decompress(file.read_bytes()))]
    return listed or [draw.randbytes(13).hex() for _ in range(SEEDED_MESSAGES)]


def count(level: int) -> tuple[Rows, int]:
    """The means, and the TA's stack."""
    rows, stack = count_on(BOARD, "neon", level)
    for backend in COMPARED_BACKENDS if level == COMPARED_SET else ():
        rows[backend] = count_on(HARDENED, backend, level)[0]["split"]
    return rows, stack


def count_on(board: str, backend: str, level: int) -> tuple[Rows, int]:
    folder, define = ROOT / f"build/bench/{board}-mldsa{level}-{backend}", f"-DMLDSA_SET={level}"
    options = (define, "--backend", backend, "-o", folder / "generated")
    partitioner("generate", HERE / "subject.split", *options)
    built = for_board.build(folder / "generated", folder, board)
    sources = [HERE / "driver.c", HERE.parent / "measure.c"]
    sources += [file for pattern in _UNSPLIT for file in sorted(ROOT.glob(pattern))]
    flags = [*_FLAGS, define, "-Wl,--wrap=TEEC_InvokeCommand"]
    program = built.link(sources, folder / "driver", flags=flags)
    lines = messages(level)
    done = run_script(
        f"/bench/driver {len(lines)} </bench/messages",
        tas=[built.ta],
        files={"/bench/driver": program, "/bench/messages": "\n".join(lines).encode()},
        counting=True,
        kind=board,
    )
    rows: Rows = {}
    for line in done.check().decode().splitlines():
        variant, operation, _, mean, _ = line.split()
        rows.setdefault(variant, {})[operation] = int(mean)
    return rows, trusted.stack_bytes(built.compiled)


def summary(counted: dict[int, tuple[Rows, int]], shared_secret: int) -> str:
    def row(what: str, ours: int, theirs: int | None) -> list[object]:
        return [what, ours, *((theirs, ours / theirs) if theirs else ("", ""))]

    rows = []
    for level, (own, stack) in counted.items():
        name, peer = f"ML-DSA-{level}", PEER[level]
        rows += [row(f"{name} `ree` {each}", n, peer[each]) for each, n in own["ree"].items()]
        rows.append(row(f"{name} `split` keygen", own["split"]["keygen"], None))
        rows.append(row(f"{name} `split` sign", own["split"]["sign"], peer["cached"]))
        for each, n in own.get("sha3", {}).items():
            rows.append(row(f"{name} `sha3` {each}, against `neon`", n, own["neon"][each]))
        rows.append(row(f"{name} bytes of the TA's stack", stack, None))
    rows.append(row("X25519 shared secret", shared_secret, S2N_BIGNUM))
    return tables.table(["Instructions", "Ours", "Against", "Ratio"], rows)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.mldsa", description=__doc__)
    parser.add_argument("--set", type=int, choices=SETS, action="append", help="only this set")
    parser.add_argument(
        "--record", action="store_true", help="rewrite the table in docs/services/mldsa.md"
    )
    args = parser.parse_args()
    if args.record and args.set:
        parser.error("--record measures every set")
    levels = args.set or SETS
    try:
        with ThreadPoolExecutor(jobs()) as pool:
            counted = dict(zip(levels, pool.map(count, levels), strict=True))
    except (UsageError, BoardError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    curve = [rows.pop("x25519") for rows, _ in counted.values()][-1]
    figures = {f"mldsa{level}": rows for level, (rows, _) in counted.items()}
    (ROOT / "build/mldsa.json").write_text(json.dumps(figures | {"x25519": curve}, indent=2) + "\n")
    text = summary(counted, curve["shared"])
    print(text, "wrote build/mldsa.json", sep="\n\n")
    if args.record:
        page = ROOT / "docs/services/mldsa.md"
        page.write_text(tables.replace(page.read_text(), "counts", text))
    return 0


if __name__ == "__main__":
    sys.exit(main())
