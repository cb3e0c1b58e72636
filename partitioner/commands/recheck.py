"""Analyse a service's generated TA again, with all shared memory untrusted."""

import argparse

from partitioner.commands import _options as options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_service_arguments(parser)


def run(args: argparse.Namespace) -> int:
    import tempfile
    from pathlib import Path

    from partitioner import pipeline, recheck
    from partitioner.base import diagnostics
    from partitioner.commands._service import load_from

    service = load_from(args)
    if service.findings:
        print(diagnostics.render(service.findings), end="")
        print(f"{diagnostics.tally(service.findings)} in the source, so there is no TA to check")
        return 1
    with tempfile.TemporaryDirectory(prefix="partitioner-") as folder:
        findings = recheck.check(service, pipeline.emit(service), Path(folder)).findings
        print(diagnostics.render(findings).replace(f"{Path(folder).resolve()}/", ""), end="")
    print(f"{diagnostics.tally(findings)} in the generated TA of {service.interface.name}")
    return 1 if findings else 0
