"""Runs every check and renews the stamp, or without the tools checks the stamp."""

import shutil
import sys
import tempfile
from pathlib import Path

from scripts.formosa import checks, easycrypt, faults, jasmin, stamp
from scripts.formosa.tree import ROOT, TARGETS, Rejected


def _say(text: str) -> None:
    print(f"formosa: {text}", flush=True)


def _check_stamp(missing: list[str]) -> None:
    _say(f"proofs SKIPPED, since {', '.join(missing)} cannot be found on PATH")
    tools = stamp.require_fresh(ROOT)
    versions = ", ".join(f"{tool} ({version})" for tool, version in tools.items())
    _say(f"the stamp is fresh: these very files passed with {versions}")


def _require_caught(snapshot: Path, planted: tuple[faults.Fault, ...]) -> None:
    for fault in planted:
        faults.require_caught(snapshot, fault)
        _say(f"{fault.step} catches {fault.name}")


def _check_everything(snapshot: Path) -> None:
    """Works on a copy, so that an edit made meanwhile is not stamped as checked."""
    provers = easycrypt.versions()
    checks.screen(snapshot)
    checks.prove_service(snapshot)
    _say("the service's theorems hold as they are stated")
    _require_caught(snapshot, faults.OF_THE_CLAIMS + faults.OF_THE_MODEL)
    tools = {"jasmin": jasmin.version(), **provers}
    for target in TARGETS:
        (snapshot / target.assembly).write_text(checks.compile_kernels(snapshot, target))
        checks.prove_kernels(snapshot, target)
        _say(f"{target.name}: the kernels are constant time, safe and correct")
    _require_caught(snapshot, faults.OF_THE_KERNELS)
    for target in TARGETS:
        shutil.copy(snapshot / target.assembly, ROOT / target.assembly)
    stamp.write(ROOT, stamp.hashes(snapshot), tools)
    _say(f"wrote the assembly and {stamp.STAMP}")


def main() -> int:
    try:
        checks.screen(ROOT)
        if missing := [tool for tool in jasmin.TOOLS + easycrypt.TOOLS if not shutil.which(tool)]:
            _check_stamp(missing)
        else:
            with tempfile.TemporaryDirectory() as name:
                _check_everything(faults.copy(ROOT, Path(name)))
    except Rejected as rejection:
        print(f"formosa: error: {rejection}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
