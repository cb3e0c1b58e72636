"""What 32-bit TAs and programs need on the board. Each part is made on its first use."""

import shutil
from pathlib import Path

from partitioner.base import cache
from partitioner.base.process import require
from partitioner.board import firmware, provision
from partitioner.board.debian import Archive
from partitioner.model.target import ARMV7

# Raise a number whenever what its folder holds changes.
KIT_FOLDER = "armv7-kit-1"
_LIBRARIES_FOLDER = "armv7-libraries-1"

_LOADER = "ld-linux-armhf.so.3"
_LIBRARIES = ["libc.so.6", "libm.so.6", "libgcc_s.so.1", "libteec.so.2"]
_ELF_32, _ARM = b"\x7fELF\x01", (40).to_bytes(2, "little")


def dev_kit() -> Path:
    """Debian has none. This one is for a Cortex-A15, so that its TAs are true Armv7 code."""
    return cache.once(cache.root() / KIT_FOLDER, _make_kit)


def teec() -> Path:
    """The client library: `include/` and `lib/`."""
    return _libraries() / "teec"


def guest_files() -> dict[str, Path]:
    return provision.tree(_libraries() / "root")


def is_program(content: bytes) -> bool:
    return content.startswith(_ELF_32) and content[18:20] == _ARM


def _libraries() -> Path:
    return cache.once(cache.root() / _LIBRARIES_FOLDER, _make_libraries)


def _make_kit(folder: Path) -> None:
    require(f"{ARMV7.cross_prefix}gcc")
    cache.progress("building OP-TEE's dev kit for 32-bit TAs, once")
    with firmware.scratch() as work:
        Archive(work / "apt", sources=True).unpack_source("optee-os", work / "optee")
        options = ["PLATFORM=vexpress-qemu_virt", f"CROSS_COMPILE={ARMV7.cross_prefix}"]
        built = firmware.build_optee(work / "optee", [*options, "ta_dev_kit"])
        shutil.copytree(built / f"export-{ARMV7.optee_kit}", folder, dirs_exist_ok=True)


def _make_libraries(folder: Path) -> None:
    cache.progress("downloading the board's libraries for 32-bit programs, once")
    with firmware.scratch() as work:
        packages = ["libc6", "libgcc-s1", "libteec2", "optee-client-dev"]
        Archive(work / "apt", machine="armhf").unpack(packages, work / "files")
        own = work / "files/usr/lib" / ARMV7.triple
        provision.copy(folder / "teec/include", *work.glob("files/usr/include/tee_client_api*.h"))
        provision.copy(folder / "teec/lib", own / "libteec.so", own / "libteec.so.2")
        provision.copy(folder / "root/lib", own / _LOADER)
        provision.copy(folder / "root/lib" / ARMV7.triple, *(own / name for name in _LIBRARIES))
