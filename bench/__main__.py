"""Count the instructions of the ML-KEM services on the board."""

import argparse
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import chart, results, subjects, tables, trusted
from bench.results import Counts, Figures
from bench.subjects import ROOT, Subject
from partitioner.base.errors import UsageError
from partitioner.base.process import jobs
from partitioner.board import BoardError, kinds, provision, run_script

BUILD = ROOT / "build"
BASELINE = ROOT / "bench/baseline.json"
PAGE = ROOT / "docs/studies/performance.md"
README = ROOT / "README.md"
ROUNDS = 51
RELEASE_ROUNDS = 256  # whole cycles of the refills of the pool of entropy
DEVICE_ROUNDS = 2001


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("only", nargs="*", metavar="NAME", help="such as release/mlkem768-split")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="fail on a count over the baseline")
    mode.add_argument("--record", action="store_true", help="rewrite the baseline and the docs")
    mode.add_argument("--device", action="store_true", help="only build, for timing on a device")
    args = parser.parse_args()

    chosen = subjects.everything()
    names = [subject.full_name for subject in chosen]
    if args.only and (args.record or not set(args.only) <= set(names)):
        parser.error(f"--record takes no names, and the names are {', '.join(names)}")
    if args.only:
        chosen = [subject for subject in chosen if subject.full_name in args.only]
    elif args.check:
        chosen = [subject for subject in chosen if subject.variant != "openssl"]  # not our code
    try:
        return stage(chosen) if args.device else count(chosen, args.check, args.record)
    except (UsageError, BoardError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


def build(chosen: list[Subject], *, for_device: bool) -> list[list[Path]]:
    def one(subject: Subject) -> list[Path]:
        print(f"building {subject.full_name}", file=sys.stderr)
        folder = BUILD / "bench" / ("device-builds" if for_device else "board")
        return subjects.build(subject, folder, for_device=for_device)

    with ThreadPoolExecutor(jobs()) as pool:
        return list(pool.map(one, chosen))


def script(chosen: list[Subject], folder: str, rounds: int) -> str:
    runs = (f'echo "# {s.name}"\n"{folder}/{s.name}" {rounds}\n' for s in chosen)
    return "set -e\n" + "".join(runs)


def stage(chosen: list[Subject]) -> int:
    chosen = [subject for subject in chosen if subject.board == kinds.DEFAULT]
    built = build(chosen, for_device=True)
    folder = BUILD / "bench/device"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for files in built:
        for file in files:
            shutil.copy(file, folder)
    (folder / "run.sh").write_text(script(chosen, '$(dirname "$0")', DEVICE_ROUNDS))
    print(f"Copy {folder} to the device, install its TAs, and run `sh run.sh` there.")
    return 0


def boot(built: dict[Subject, list[Path]]) -> str:
    files = {f"/bench/{program.name}": program for program, *_ in built.values()}
    if any(subject.variant == "openssl" for subject in built):
        files |= provision.openssl()
    tas = [ta for _, *signed in built.values() for ta in signed]
    [kind] = {subject.board for subject in built}
    commands = script(list(built), "/bench", ROUNDS if kind == kinds.DEFAULT else RELEASE_ROUNDS)
    return run_script(commands, tas=tas, files=files, counting=True, kind=kind).check().decode()


def count(chosen: list[Subject], check: bool, record: bool) -> int:
    # A boot for each set: TAs stay loaded, and secure memory is small.
    boots: dict[tuple[str, int], dict[Subject, list[Path]]] = {}
    for subject, files in zip(chosen, build(chosen, for_device=False), strict=True):
        boots.setdefault((subject.board, subject.level), {})[subject] = files
    print("counting on the board", file=sys.stderr)
    output = {False: "", True: ""}
    with ThreadPoolExecutor(jobs()) as pool:
        for (kind, _), text in zip(boots, pool.map(boot, boots.values()), strict=True):
            output[kind != kinds.DEFAULT] += text
    debug, calls = results.parse(output[False])
    counts = Counts(debug, results.parse(output[True], means=True)[0])

    counts.write(BUILD / "bench.json")
    if counts.release:
        print(
            "Means on the release core:\n", tables.counts(counts.release, with_peer=True), sep="\n"
        )
        print("", tables.verdicts(counts.release), "", sep="\n")
    if counts.debug:
        print("Medians on the debug core:\n", tables.counts(counts.debug), "", sep="\n")
    if check:
        return judge(counts)
    print("wrote build/bench.json")
    if counts.release:
        chart.draw(counts.release, BUILD / "bench.svg")
        print("wrote build/bench.svg")
    if record:
        rewrite(counts, calls)
    return 0


def judge(counts: Counts) -> int:
    baseline = Counts.read(BASELINE)
    failures = [
        *results.regressions(counts.debug, baseline.debug),
        *(f"on release, {each}" for each in results.regressions(counts.release, baseline.release)),
    ]
    for failure in failures:
        print(f"error: {failure}")
    if failures:
        print("  = help: if the cost is meant, run `make bench-record`")
    sets = (*counts.debug.values(), *counts.release.values())
    total = sum(len(row) for variants in sets for row in variants.values())
    print(f"{total - len(failures)} passed, {len(failures)} failed")
    return 1 if failures else 0


def rewrite(counts: Counts, calls: Figures) -> None:
    with ThreadPoolExecutor(jobs()) as pool:
        rows = list(pool.map(lambda s: trusted.row(s, BUILD / "bench/shipped"), trusted.specs()))
    page = PAGE.read_text()
    for name, text in {
        "counts": tables.counts(counts.release, with_peer=True),
        "debug": tables.counts(counts.debug),
        "latency": tables.latency(counts.release),
        "targets": tables.verdicts(counts.release),
        "calls": tables.calls(calls),
        "trusted": trusted.summary(rows),
    }.items():
        page = tables.replace(page, name, text)
    PAGE.write_text(page)
    headline = tables.headline(counts.release)
    README.write_text(tables.replace(README.read_text(), "headline", headline))
    shutil.copy(BUILD / "bench.json", BASELINE)
    shutil.copy(BUILD / "bench.svg", PAGE.with_suffix(".svg"))
    print("rewrote bench/baseline.json, README.md and docs/studies/performance.md")


if __name__ == "__main__":
    sys.exit(main())
