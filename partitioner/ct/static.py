"""The static check: the analysis again, on Clang's optimised IR, for all inputs."""

from partitioner.analyzer import engine, frontend
from partitioner.model.evidence import Evidence
from partitioner.model.interface import Interface
from partitioner.model.service import Declared


def shipped_level(interface: Interface) -> str:
    levels = [flag[1:] for flag in interface.flags.get("ta", []) if flag.startswith("-O")]
    return levels[-1] if levels else "O2"


def check(service: Declared, level: str) -> Evidence:
    interface = service.interface
    keep = {entry.function for entry in interface.entries}
    keep |= {*interface.random, *interface.timing_ok}
    keep |= {name for d in interface.declassifications for name in (d.caller, d.callee)}
    keep |= set(interface.hooks)
    keep |= {external.twin for external in interface.externals if external.twin}
    replaced = [*interface.random, *(external.name for external in interface.externals)]
    bitcode = frontend.optimised_bitcode(service.program, [f"-{level}"], keep, replaced)
    analysis = engine.analyse(service.program, interface, optimised=bitcode)
    return Evidence(
        check="static",
        build=f"{service.program.target.name} clang -{level}",
        findings=analysis.findings,
    )
