"""Builds the command-line client, for the board or for the simulator."""

from pathlib import Path

from tests.support.services import ROOT


def link_client(service, parameter_set: int, output: Path) -> Path:
    """`service` is what `services.build` or `services.simulate` gave."""
    sources = [*sorted(ROOT.glob("apps/client/*.c")), *sorted(ROOT.glob("src/mlkem/*.c"))]
    flags = [f"-DMLKEM_SET={parameter_set}", "-DMLKEM_PORTABLE", f"-I{ROOT}/annotations"]
    flags += ["-Wextra", "-Werror", "-ffunction-sections", "-Wl,--gc-sections"]
    return service.link(sources, output, flags=flags)
