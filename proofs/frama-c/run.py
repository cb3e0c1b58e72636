"""Runs the proofs of the shipped services and their controls. See docs/reference/proofs.md."""

import argparse
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import core
import shipped
from mutants import MUTANTS, Mutant

from partitioner import pipeline, report
from partitioner.base import process
from partitioner.model.service import Service
from partitioner.prove import checks, frama, results
from partitioner.prove.results import Results

HERE = Path(__file__).resolve().parent
# Their loops advance a pointer into the key, which Eva must follow exactly.
UNROLLED = ["mlkem_encode_vector", "mlkem_poly_encode"]
SHIPPED = "mlkem768"
EXAMPLES = ("ticket", "tutorial/vault.split", "tutorial/mac.split", "pinbox/pinbox.split")


def _plant(space: frama.Workspace, mutant: Mutant) -> None:
    path = f"ta/{mutant.file}"
    source = space.read(path)
    # A definition starts in the first column, and so does the brace that ends it.
    definition = rf"^\w[\w *]*\b{mutant.function}\([^;{{]*\)\n\{{.*?^\}}"
    function = re.search(definition, source, re.MULTILINE | re.DOTALL)
    start, end = function.span() if function and not mutant.anywhere else (0, len(source))
    pattern = re.compile(r"\s*".join(map(re.escape, mutant.old.split())))
    old = function and pattern.search(source, start, end)
    if not old:
        raise SystemExit(f"the mutant `{mutant.name}` no longer applies to {mutant.function}()")
    space.write(path, source[: old.start()] + mutant.new + source[old.end() :])


def is_caught(service: Service, generated: Path, mutant: Mutant) -> bool:
    """Only by the claim that it breaks: a mutant that Frama-C cannot read is not caught."""
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        space = frama.Workspace(generated, Path(scratch))
        _plant(space, mutant)
        skipped = set(checks.CHECKS) - {mutant.check}
        entries = [mutant.function.removeprefix("run_")]
        found = checks.run(space, service, skipped=skipped, entries=entries)
    return any(goal.claim.startswith(mutant.claim) for goal in found.unproved + found.alarms)


def prove(
    service: Service, scratch: Path, build: Path, skipped: list[str], full: bool = False
) -> Results:
    folder = scratch / service.interface.name
    generated = pipeline.generate(service, folder / "generated")
    unrolled = UNROLLED if "safety" in skipped else []
    found = checks.run(
        frama.Workspace(generated, folder), service, skipped=skipped, unrolled=unrolled
    )
    if full and found.service == SHIPPED:
        shipped.add_safety(found, service, generated)
        for fault in shipped.FAULTS:
            hit = shipped.is_caught(service, generated, fault)
            (found.mutants_caught if hit else found.mutants_missed).append(fault)
    facts = (generated / "report.json").read_text(encoding="utf-8")
    report.add(facts, build / found.service, [results.as_evidence(found)], "prove")
    (build / found.service / "proofs.json").write_text(results.as_json(found), encoding="utf-8")
    print(f"{found.service}\n{results.as_text(found)}", flush=True)
    return found


def _load(spec: Path) -> Service:
    return pipeline.load(spec, backend="portable")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", nargs="+", type=Path, help="the ML-KEM services to check")
    parser.add_argument("--build-dir", type=Path, default=Path("build"))
    parser.add_argument(
        "--full", action="store_true", help="add the other sets, the examples and the TA's safety"
    )
    args = parser.parse_args()
    sets = core.SETS if args.full else (768,)
    frama.require_tools()
    (args.build_dir / "proofs.json").unlink(missing_ok=True)

    with tempfile.TemporaryDirectory(prefix="partitioner-") as name:
        scratch = Path(name)
        small = {"locker": HERE / "locker.c", "counter": HERE / "counter.split"}
        mutated = {name: pipeline.load(path) for name, path in small.items()}
        examples = list(mutated.values())
        examples += [pipeline.load(core.ROOT / "examples" / each) for each in EXAMPLES if args.full]
        proved = [prove(service, scratch, args.build_dir, []) for service in examples]
        proved += [
            prove(_load(s), scratch, args.build_dir, ["safety"], args.full) for s in args.specs
        ]
        with ThreadPoolExecutor(process.jobs()) as pool:
            analysed = pool.map(core.check_safety, sets)
            arithmetic, controls = pool.submit(core.check_arithmetic), pool.submit(core.controls)
            hits = pool.map(
                lambda m: is_caught(mutated[m.service], scratch / m.service / "generated", m),
                MUTANTS,
            )
            caught = dict(zip((m.name for m in MUTANTS), hits, strict=True)) | controls.result()
            mlkem = results.collect("ML-KEM", [goal for goals in analysed for goal in goals], [])
            wrong = arithmetic.result()

    parts = [*proved, mlkem]
    for part in proved:
        caught |= dict.fromkeys(part.mutants_caught, True) | dict.fromkeys(
            part.mutants_missed, False
        )
    total = {
        "format": results.FORMAT,
        "proved": sum(part.proved for part in parts),
        "unproved": [goal for part in parts for goal in part.unproved],
        "alarms": [goal for part in parts for goal in part.alarms],
        "parameter_sets": sets,
        "arithmetic": wrong or "equal to the definitions on every value",
        "mutants_caught": [name for name, hit in caught.items() if hit],
        "mutants_missed": [name for name, hit in caught.items() if not hit],
        "assumptions": mlkem.assumptions,
        "services": {part.service: _summary(part) for part in parts},
    }
    (args.build_dir / "proofs.json").write_text(results.as_json(total), encoding="utf-8")
    for goal in mlkem.unproved + mlkem.alarms:
        print(results.describe(goal))
    print(f"ML-KEM: {mlkem.proved} of the parameter sets {list(sets)} have no alarm")
    print(f"arithmetic: {total['arithmetic']}")
    print(f"mutants: {sum(caught.values())} caught; missed: {total['mutants_missed'] or 'none'}")
    verdicts = [*(part.passed for part in parts), not wrong, *caught.values()]
    print(f"{sum(verdicts)} passed, {verdicts.count(False)} failed")
    return 0 if all(verdicts) else 1


def _summary(part: Results) -> dict[str, object]:
    return {"proved": part.proved_by_invariant, "skipped": part.skipped}


if __name__ == "__main__":
    sys.exit(main())
