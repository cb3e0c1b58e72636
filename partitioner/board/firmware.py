"""Builds Trusted Firmware-A and OP-TEE from Debian's source packages."""

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from partitioner.base.process import call, jobs
from partitioner.model.target import AARCH64

KERNEL_ADDRESS = 0x48000000
CORE_FILES = [f"tee-{part}_v2.bin" for part in ("header", "pager", "pageable")]
_FIP_OFFSET = 256 * 1024


@contextmanager
def scratch() -> Iterator[Path]:
    """Neither project's makefiles can take the spaces that the cache's path may hold."""
    with tempfile.TemporaryDirectory(prefix="partitioner-", dir="/tmp") as folder:
        yield Path(folder)


def flash_image(source: Path, core: Path, options: Sequence[str] = ()) -> bytes:
    """Trusted Firmware-A, with the OP-TEE whose files are in `core`."""
    header, pager, pageable = (core / name for name in CORE_FILES)
    arguments = [
        f"CROSS_COMPILE={AARCH64.cross_prefix}", "PLAT=qemu", "SPD=opteed", "STATIC=1",
        "QEMU_USE_GIC_DRIVER=QEMU_GICV3", "BL32_RAM_LOCATION=tdram", f"BL32={header}",
        f"BL32_EXTRA1={pager}", f"BL32_EXTRA2={pageable}", "ARM_LINUX_KERNEL_AS_BL33=1",
        f"PRELOADED_BL33_BASE={KERNEL_ADDRESS:#x}", *options, "all", "fip",
    ]  # fmt: skip
    _make(source, arguments, "build Trusted Firmware-A")
    built = source / "build/qemu/release"
    first_stage = (built / "bl1.bin").read_bytes()
    return first_stage.ljust(_FIP_OFFSET, b"\0") + (built / "fip.bin").read_bytes()


def build_optee(source: Path, arguments: Sequence[str]) -> Path:
    """Gives the folder of what was built, which the arguments call `out`."""
    # OP-TEE's scripts need this Python's libraries.
    (source / "python").symlink_to(sys.prefix)
    python = source / "python" / Path(sys.executable).relative_to(sys.prefix)
    common = ["O=out", f"PYTHON3={python}", "CFG_DT_DRIVER_EMBEDDED_TEST=n"]
    _make(source, [*common, *arguments], "build OP-TEE")
    return source / "out"


def _make(source: Path, arguments: Sequence[str], doing: str) -> None:
    path = {"PATH": os.environ.get("PATH", os.defpath)}  # the user's CC and CFLAGS stay out
    call(["make", f"-j{jobs()}", *arguments], doing, cwd=source, env=path)
