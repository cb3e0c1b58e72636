"""Checks, compiles and extracts the kernels."""

import re
from pathlib import Path

from scripts.formosa.tree import Rejected, Target, run

TOOLS = ("jasminc", "jasmin-ct", "jasmin2ec")

_ASSEMBLY = """\
/* jasminc's output for {source}. Do not edit: run `make proofs-formosa`. */
#if {condition}
{body}
#endif
\t.section\t.note.GNU-stack,"",%progbits
"""


def version() -> str:
    return run("jasminc", "jasminc", "-version").strip()


def check_constant_time(root: Path, target: Target) -> None:
    # With --doit, secrets may reach only instructions that the vendor lists as constant time.
    for options in ([], ["--doit"]):
        run("jasmin-ct", "jasmin-ct", "--arch", target.arch, *options, root / target.source)


def check_safety(root: Path, target: Target, assembly: str) -> None:
    report = run("safety", "jasminc", "-arch", target.arch, "-checksafety", root / target.source)
    kernels = len(re.findall(r"^\s*\.globa?l\s", assembly, re.MULTILINE))
    if not kernels or report.count("No Safety Violation") != kernels:
        raise Rejected("safety", f"not all {kernels} kernels are shown safe:\n{report}")


def assemble(root: Path, target: Target, scratch: Path) -> str:
    """Gives the text of the committed file, which is empty on any other target."""
    output = scratch / "kernels.s"
    run("jasminc", "jasminc", "-arch", target.arch, "-o", output, root / target.source)
    body = output.read_text().rstrip()
    return _ASSEMBLY.format(source=target.source.name, condition=target.condition, body=body)


def extract(root: Path, target: Target, folder: Path) -> None:
    output = folder / "Kernels.ec"
    run("jasmin2ec", "jasmin2ec", "--arch", target.arch, "-o", output, root / target.source)
