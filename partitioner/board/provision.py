"""Makes the board's firmware, kernel, root files and development kit, once."""

import lzma
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from partitioner.base import cache
from partitioner.base.errors import UsageError
from partitioner.base.process import call, jobs, require
from partitioner.board.debian import Archive
from partitioner.model.target import AARCH64

TARGET = AARCH64
CROSS_PREFIX = TARGET.cross_prefix

# Raise a number whenever what its folder holds changes.
BOARD_FOLDER = "board-1"
OPENSSL_FOLDER = "openssl-2"

KERNEL_ADDRESS = 0x48000000
_FIP_OFFSET = 256 * 1024
_PLATFORM = "vexpress-qemu_armv8a"
_LIBRARIES = "usr/lib/aarch64-linux-gnu"
_PACKAGES = [
    "busybox-static", "libc6", "libteec2", "optee-client-dev", "optee-os", "optee-os-dev",
    "tee-supplicant",
]  # fmt: skip
_GUEST_LIBRARIES = ["ld-linux-aarch64.so.1", "libc.so.6", "libm.so.6", "libteec.so.2"]
LIBCRYPTO = "libcrypto.so.3"
_OPENSSL_PACKAGES = ["openssl", "libssl3t64", "libssl-dev", "libzstd1", "zlib1g"]
_OPENSSL_LIBRARIES = [LIBCRYPTO, "libssl.so.3", "libzstd.so.1", "libz.so.1"]


@dataclass(frozen=True)
class Images:
    folder: Path

    @property
    def firmware(self) -> Path:
        return self.folder / "flash.bin"

    @property
    def kernel(self) -> Path:
        return self.folder / "Image"

    @property
    def root(self) -> Path:
        return self.folder / "root"

    @property
    def dev_kit(self) -> Path:
        return self.folder / "dev-kit"

    @property
    def teec(self) -> Path:
        """The client library for arm64: `include/` and `lib/`."""
        return self.folder / "teec"

    @property
    def versions(self) -> Path:
        return self.folder / "versions.txt"


def dev_kit_path() -> Path:
    """Where the board's dev kit is, or would be made."""
    return Images(cache.root() / BOARD_FOLDER).dev_kit


def images() -> Images:
    """The board's files. The first call on a machine downloads and builds them."""
    return Images(cache.once(cache.root() / BOARD_FOLDER, _make_board))


def openssl() -> dict[str, Path]:
    """Debian's OpenSSL 3.5 for arm64, as files for `Board`."""
    return tree(openssl_kit() / "root")


def openssl_kit() -> Path:
    """What links a program with that libcrypto: `include/` and `lib/`."""
    return cache.once(cache.root() / OPENSSL_FOLDER, _make_openssl)


def tree(folder: Path) -> dict[str, Path]:
    return {f"/{p.relative_to(folder)}": p for p in sorted(folder.rglob("*")) if p.is_file()}


def check_can_make() -> None:
    for program in ("make", "gcc", f"{CROSS_PREFIX}gcc", "dpkg-source"):
        require(program)
    if not Path("/usr/include/openssl/sha.h").exists():
        raise UsageError(
            "building the board's firmware needs OpenSSL's headers: install libssl-dev"
        )


def _make_board(folder: Path) -> None:
    check_can_make()
    made = Images(folder)
    # TF-A's makefiles cannot take the spaces that the cache's path may hold.
    with tempfile.TemporaryDirectory(prefix="partitioner-", dir="/tmp") as scratch:
        work = Path(scratch)
        cache.progress("making the board, once: [1/4] reading Debian's package lists")
        archive = Archive(work / "apt", sources=True)
        cache.progress("making the board, once: [2/4] downloading OP-TEE and Linux")
        kernel = archive.dependency("linux-image-cloud-arm64", "linux-image-")
        versions = archive.unpack([*_PACKAGES, kernel], work / "files")
        cache.progress("making the board, once: [3/4] downloading Trusted Firmware-A")
        # Debian's binary package has no QEMU platform.
        versions.append(archive.unpack_source("arm-trusted-firmware", work / "tf-a"))
        cache.progress("making the board, once: [4/4] building Trusted Firmware-A")
        made.firmware.write_bytes(_firmware(work / "tf-a", work / "files"))
        _collect(work / "files", made)
    made.versions.write_text("\n".join(versions) + "\n")


def _firmware(source: Path, files: Path) -> bytes:
    optee = files / "usr/lib/optee" / _PLATFORM
    call(
        [
            "make", f"-j{jobs()}", f"CROSS_COMPILE={CROSS_PREFIX}", "PLAT=qemu", "SPD=opteed",
            "STATIC=1", "QEMU_USE_GIC_DRIVER=QEMU_GICV3", "BL32_RAM_LOCATION=tdram",
            f"BL32={optee}/tee-header_v2.bin", f"BL32_EXTRA1={optee}/tee-pager_v2.bin",
            f"BL32_EXTRA2={optee}/tee-pageable_v2.bin", "ARM_LINUX_KERNEL_AS_BL33=1",
            f"PRELOADED_BL33_BASE={KERNEL_ADDRESS:#x}", "all", "fip",
        ],
        "build Trusted Firmware-A",
        cwd=source,
        env={"PATH": os.environ.get("PATH", os.defpath)},  # the user's CC and CFLAGS stay out
    )  # fmt: skip
    built = source / "build/qemu/release"
    first_stage = (built / "bl1.bin").read_bytes()
    return first_stage.ljust(_FIP_OFFSET, b"\0") + (built / "fip.bin").read_bytes()


def _collect(files: Path, made: Images) -> None:
    shutil.copy(next(files.glob("boot/vmlinuz-*")), made.kernel)
    shutil.copytree(files / "usr/lib/optee-os-dev" / _PLATFORM, made.dev_kit)
    _copy(made.teec / "include", *files.glob("usr/include/tee_client_api*.h"))
    _copy(made.teec / "lib", files / _LIBRARIES / "libteec.so", files / _LIBRARIES / "libteec.so.2")
    _copy(made.root / "bin", files / "usr/bin/busybox", files / "usr/sbin/tee-supplicant")
    _copy(made.root / "lib", *(files / _LIBRARIES / name for name in _GUEST_LIBRARIES))
    for module in ("tee", "optee", "virtio_blk"):
        packed = next(files.rglob(f"{module}.ko.xz"))
        (made.root / f"lib/{module}.ko").write_bytes(lzma.decompress(packed.read_bytes()))


def _make_openssl(folder: Path) -> None:
    cache.progress("downloading OpenSSL for the board, once")
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        files = Path(scratch, "files")
        Archive(Path(scratch, "apt")).unpack(_OPENSSL_PACKAGES, files)
        _copy(folder / "root/bin", files / "usr/bin/openssl")
        _copy(folder / "root/lib", *(files / _LIBRARIES / name for name in _OPENSSL_LIBRARIES))
        _copy(folder / "include/openssl", *files.glob("usr/include/**/openssl/*.h"))
    (folder / "lib").mkdir()
    (folder / "lib/libcrypto.so").symlink_to(f"../root/lib/{LIBCRYPTO}")


def _copy(folder: Path, *files: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copy(file, folder)
