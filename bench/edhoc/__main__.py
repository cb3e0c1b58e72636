"""Measure the three EDHOC handshakes against the MTU, over UDP and TCP."""

import argparse
import itertools
import json
import os
import platform
import re
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from apps.edhoc import build
from bench.edhoc import chart, link, results, runs, tables
from bench.edhoc.runs import Case, Run
from partitioner.base.errors import UsageError

PAGE = build.ROOT / "docs/studies/edhoc-links.md"
MTUS = [100, 127, 160, 200, 320, 576, 1000, 1280, 1500]
RUNS_WITHOUT_LOSS = 5
# Lossy runs mostly wait for timers, so many can share the processor.
LINKS_WITHOUT_LOSS, LINKS_WITH_LOSS = 4, 40


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.edhoc", description=__doc__)
    add = parser.add_argument
    add("--mtu", type=int, nargs="+", default=MTUS, metavar="BYTES", help="80 to 1500")
    add("--loss", type=float, nargs="*", default=[5], metavar="PERCENT", help="besides none")
    add("--runs", type=int, default=30, help="of each case with loss")
    add("--program", type=Path, help="an edhoc-coap that is already built for the simulator")
    add("--output", type=Path, default=build.ROOT / "build", metavar="FOLDER")
    add("--record", action="store_true", help="also rewrite the table and the plot in docs/")
    args = parser.parse_args()
    if not all(80 <= mtu <= 1500 for mtu in args.mtu):
        parser.error("an MTU is 80 to 1500 bytes")
    if not all(0 <= loss <= 30 for loss in args.loss):
        parser.error("the loss is 0 to 30 per cent")
    if args.runs < 2:
        parser.error("--runs is at least 2")
    return args


def measure(args: argparse.Namespace, program: Path) -> tuple[list[Run], list[Run]]:
    """The runs to be timed, and one that only shows the sizes of the older framing."""

    def cases(losses: set[float]) -> list[Case]:
        grid = itertools.product(tables.NAMES, runs.SCHEMES, set(args.mtu), losses)
        return list(itertools.starmap(Case, grid))

    clean, lossy = cases({0}), cases({percent / 100 for percent in args.loss if percent})
    repeats = min(RUNS_WITHOUT_LOSS, args.runs)
    total, done = len(clean) * repeats + len(lossy) * args.runs, itertools.count(1)

    def progress() -> None:
        if (count := next(done)) % 100 == 0:
            print(f"{count} of {total} handshakes", file=sys.stderr)

    with tempfile.TemporaryDirectory() as folder:
        runs.provision(program, Path(folder))
        run = partial(runs.measure, program, Path(folder))
        older = run([Case("kem-00", "udp", max(args.mtu), 0)], repeats=1, links=1)
        timed = run(clean, repeats=repeats, links=LINKS_WITHOUT_LOSS, progress=progress)
        timed += run(lossy, repeats=args.runs, links=LINKS_WITH_LOSS, progress=progress)
    return timed, older


def report(timed: list[Run], older: list[Run], output: Path) -> dict[str, str]:
    points, sizes = results.summarise(timed), results.sizes(timed + older)
    setup = {
        "rtt_ms": 1000 * link.RTT,
        "link": "TUN devices in two network namespaces, and a relay",
        "tee": "simulator, whose time is left out",
        "kernel": platform.release(),
        "tcp_initial_window": link.INITIAL_WINDOW,
        "tcp_congestion_control": link.CONGESTION_CONTROL,
    }
    found = {"version": 1, "setup": setup, "sizes": sizes, "points": [*map(vars, points.values())]}
    made = {
        "choices": tables.choices(points),
        "sizes": tables.sizes(sizes),
        "costs": tables.costs(points),
    }
    output.mkdir(parents=True, exist_ok=True)
    (output / "edhoc.json").write_text(json.dumps(found, indent=1) + "\n")
    (output / "edhoc.md").write_text(
        f"## The faster post-quantum handshake\n\n{made['choices']}\n## Sizes\n\n{made['sizes']}\n"
        f"## Milliseconds / round trips / packets / bytes\n\n{made['costs']}"
    )
    chart.draw(points, output / "edhoc.svg")
    return made


def record(made: dict[str, str], output: Path) -> None:
    def fill(found: re.Match[str]) -> str:
        return f"<!-- {found[1]} -->\n{made[found[1]]}<!-- end -->"

    PAGE.write_text(re.sub(r"<!-- (\w+) -->.*?<!-- end -->", fill, PAGE.read_text(), flags=re.S))
    shutil.copy(output / "edhoc.svg", PAGE.with_suffix(".svg"))


def main() -> int:
    args = parse()
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    try:
        program = args.program or build.for_simulator()
        if os.geteuid():
            again = [sys.executable, "-m", "bench.edhoc", *sys.argv[1:], f"--program={program}"]
            os.execvp("unshare", ["unshare", "--map-root-user", *again])
        made = report(*measure(args, program.absolute()), args.output)
    except (UsageError, runs.HandshakeError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    if args.record:
        record(made, args.output)
    print((args.output / "edhoc.md").read_text())
    print(f"wrote edhoc.json, edhoc.md and edhoc.svg in {args.output}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
