"""Builds edhoc-coap for the simulator, and fetches the libcoap that its Makefile needs."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from partitioner import pipeline
from partitioner.base import cache
from partitioner.base.errors import UsageError
from partitioner.base.process import call
from partitioner.board.debian import Archive
from partitioner.simulator import build as simulator
from partitioner.simulator import twins

ROOT = Path(__file__).resolve().parents[2]
SPEC = ROOT / "services/edhoc/edhoc.split"
LIBCOAP_FOLDER = "libcoap-1"  # raise the number whenever what it holds changes
_LIBRARY = "libcoap-3-notls.so"
_COMMON = ("bytes.c", "text.c", "cli/command_line.c", "cli/files.c", "cli/output.c")
_SHA3 = sorted(ROOT.glob("src/keccak/*.c"))
_FLAGS = ["-Wextra", "-Werror", "-DKECCAK_PORTABLE", f"-I{ROOT}/annotations"]


def link_simulated(service: simulator.Simulated, output: Path) -> Path:
    libcoap = call(["pkgconf", "--cflags", "--libs", "libcoap-3-notls"], "find libcoap3-dev")
    common = [ROOT / "apps/common" / name for name in _COMMON]
    sources = [*sorted(ROOT.glob("apps/edhoc/*.c")), *common, *_SHA3]
    return service.link(sources, output, flags=[*_FLAGS, *libcoap.stdout.split()])


def board_libcoap() -> Path:
    """Debian's libcoap for arm64: `include/` and `lib/`."""

    def fill(folder: Path) -> None:
        cache.progress("downloading libcoap for the board, once")
        with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
            files = Path(scratch, "files")
            Archive(Path(scratch, "apt")).unpack(["libcoap3t64", "libcoap3-dev"], files)
            shutil.copytree(files / "usr/include", folder / "include")
            (folder / "lib").mkdir()
            for name in (_LIBRARY, f"{_LIBRARY}.3"):
                shutil.copy(files / "usr/lib/aarch64-linux-gnu" / name, folder / "lib")

    return cache.once(cache.root() / LIBCOAP_FOLDER, fill)


def for_simulator() -> Path:
    folder = ROOT / "build/edhoc-simulated"
    service = pipeline.load(SPEC)
    generated = pipeline.generate(service, folder / "generated")
    simulated = simulator.build(generated, folder, twins=twins.of(service))
    return link_simulated(simulated, folder / "edhoc-coap")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m apps.edhoc.build", description=__doc__)
    parser.add_argument(
        "what", choices=["simulated", "libcoap"], help="make it, and print its path"
    )
    make = for_simulator if parser.parse_args().what == "simulated" else board_libcoap
    try:
        print(make())
    except (UsageError, pipeline.Refused) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
