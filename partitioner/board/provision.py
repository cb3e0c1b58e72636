"""Makes the board's firmware, kernel, root files and development kit, once."""

import lzma
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from partitioner.base import cache
from partitioner.base.errors import UsageError
from partitioner.base.process import require
from partitioner.board import firmware
from partitioner.board.debian import Archive
from partitioner.model.target import AARCH64

TARGET = AARCH64
CROSS_PREFIX = TARGET.cross_prefix

# Raise a number whenever what its folder holds changes.
BOARD_FOLDER = "board-1"
OPENSSL_FOLDER = "openssl-2"

PLATFORM = "vexpress-qemu_armv8a"
_LIBRARIES = "usr/lib/aarch64-linux-gnu"
_PACKAGES = [
    "busybox-static", "libc6", "libteec2", "optee-client-dev", "optee-os", "optee-os-dev",
    "tee-supplicant",
]  # fmt: skip
_GUEST_LIBRARIES = ["ld-linux-aarch64.so.1", "libc.so.6", "libm.so.6", "libteec.so.2"]
LIBCRYPTO = "libcrypto.so.3"
OPENSSL_MODULES = f"/{_LIBRARIES}/ossl-modules"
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
    with firmware.scratch() as work:
        cache.progress("making the board, once: [1/4] reading Debian's package lists")
        archive = Archive(work / "apt", sources=True)
        cache.progress("making the board, once: [2/4] downloading OP-TEE and Linux")
        kernel = archive.dependency("linux-image-cloud-arm64", "linux-image-")
        versions = archive.unpack([*_PACKAGES, kernel], work / "files")
        cache.progress("making the board, once: [3/4] downloading Trusted Firmware-A")
        # Debian's binary package has no QEMU platform.
        versions.append(archive.unpack_source("arm-trusted-firmware", work / "tf-a"))
        cache.progress("making the board, once: [4/4] building Trusted Firmware-A")
        core = work / "files/usr/lib/optee" / PLATFORM
        made.firmware.write_bytes(firmware.flash_image(work / "tf-a", core))
        _collect(work / "files", made)
    made.versions.write_text("\n".join(versions) + "\n")


def _collect(files: Path, made: Images) -> None:
    shutil.copy(next(files.glob("boot/vmlinuz-*")), made.kernel)
    shutil.copytree(files / "usr/lib/optee-os-dev" / PLATFORM, made.dev_kit)
    copy(made.teec / "include", *files.glob("usr/include/tee_client_api*.h"))
    copy(made.teec / "lib", files / _LIBRARIES / "libteec.so", files / _LIBRARIES / "libteec.so.2")
    copy(made.root / "bin", files / "usr/bin/busybox", files / "usr/sbin/tee-supplicant")
    copy(made.root / "lib", *(files / _LIBRARIES / name for name in _GUEST_LIBRARIES))
    for module in ("tee", "optee", "virtio_blk"):
        packed = next(files.rglob(f"{module}.ko.xz"))
        (made.root / f"lib/{module}.ko").write_bytes(lzma.decompress(packed.read_bytes()))


def _make_openssl(folder: Path) -> None:
    cache.progress("downloading OpenSSL for the board, once")
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        files = Path(scratch, "files")
        Archive(Path(scratch, "apt")).unpack(_OPENSSL_PACKAGES, files)
        copy(folder / "root/bin", files / "usr/bin/openssl")
        copy(folder / "root/lib", *(files / _LIBRARIES / name for name in _OPENSSL_LIBRARIES))
        copy(folder / "include/openssl", *files.glob("usr/include/**/openssl/*.h"))
    (folder / "lib").mkdir()
    (folder / "lib/libcrypto.so").symlink_to(f"../root/lib/{LIBCRYPTO}")


def copy(folder: Path, *files: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copy(file, folder)
