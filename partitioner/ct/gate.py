"""The trace check that `partitioner build` makes before it signs."""

import hashlib
import sys
from pathlib import Path

import msgspec

from partitioner.board import cache
from partitioner.ct import report
from partitioner.ct.results import Result
from partitioner.service import Service

SHIPPED = "built TA"


def check_before_signing(service: Service, generated: Path, elf: Path) -> bool:
    """Prints what it finds. False means that the TA leaks, or that the check gave up."""
    result = check_built(service, generated, elf)
    print(report.details([result]) + report.one_line(result), file=sys.stderr)
    passed = not result.findings and not result.failures
    if not passed and not service.findings:
        print("the TA was not signed; --skip-trace-check signs it anyway", file=sys.stderr)
    return passed


def check_built(service: Service, generated: Path, elf: Path, all_inputs: bool = False) -> Result:
    """A verdict without findings is kept, under a hash of all that it depends on."""
    digest = hashlib.sha256(elf.read_bytes())
    labels = service.analysis.kinds, service.analysis.globals, service.analysis.lines
    digest.update(msgspec.json.encode((service.interface, labels, all_inputs), order="sorted"))
    for file in [generated / "service.json", *sorted(Path(__file__).parent.glob("*.*"))]:
        digest.update(file.read_bytes())
    kept = cache.root() / "traces" / digest.hexdigest()
    if kept.is_dir():
        return msgspec.json.decode((kept / "result.json").read_bytes(), type=Result)

    from partitioner.ct import trace
    from partitioner.ct.image import Image

    result = trace.check(
        service, generated, Image(elf), SHIPPED, thorough=True, all_inputs=all_inputs
    )
    if not result.findings and not result.failures:

        def fill(folder: Path) -> None:
            (folder / "result.json").write_bytes(msgspec.json.encode(result))

        cache.once(kept, fill)
    return result
