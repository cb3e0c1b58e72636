"""The static check: the analysis again, on Clang's optimised IR, for all inputs."""

from partitioner import engine, frontend
from partitioner.ct.results import Result
from partitioner.model.interface import Interface
from partitioner.service import Declared


def shipped_level(interface: Interface) -> str:
    levels = [flag[1:] for flag in interface.flags.get("ta", []) if flag.startswith("-O")]
    return levels[-1] if levels else "O2"


def check(service: Declared, level: str) -> Result:
    interface = service.interface
    keep = {entry.function for entry in interface.entries}
    keep |= {*interface.random, *interface.timing_ok}
    keep |= {name for d in interface.declassifications for name in (d.caller, d.callee)}
    keep |= {name for kind in interface.kinds for name in (kind.destructor, kind.restore) if name}
    keep |= {external.twin for external in interface.externals if external.twin}
    bitcode = frontend.optimised_bitcode(service.program, [f"-{level}"], keep=keep)
    analysis = engine.analyse(service.program, interface, optimised=bitcode)
    return Result(check="static", build=f"aarch64 clang -{level}", findings=analysis.findings)
