"""The boards that `--board` names. All have one kernel and one root file system."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from partitioner.base import cache
from partitioner.board import armv7, firmware, provision
from partitioner.board.debian import Archive
from partitioner.model.target import AARCH64, ARMV7, Target

DEFAULT = "default"
_VERSION = 1  # Raise it whenever what a board's folder holds changes.

_RELEASE_CORE = (
    "CFG_CC_OPT_LEVEL=2", "CFG_TEE_CORE_DEBUG=n", "CFG_TEE_CORE_LOG_LEVEL=1", "CFG_DEBUG_INFO=n",
    "CFG_WITH_STATS=n", "CFG_ENABLE_EMBEDDED_TESTS=n",
    "CFG_UNWIND=y",  # or a dead TA would have no call stack
    # Debian's supplicant emulates the RPMB, whose key is written at each boot.
    "CFG_RPMB_FS=y", "CFG_RPMB_WRITE_KEY=y", "CFG_RPMB_ANNOUNCE_PROBE_CAP=n",
    "CFG_ATTESTATION_PTA=y", "CFG_ATTESTATION_PTA_KEY_SIZE=2048",
)  # fmt: skip
_BRANCH_PROTECTION = ("CFG_CORE_PAUTH=y", "CFG_TA_PAUTH=y", "CFG_CORE_BTI=y", "CFG_TA_BTI=y")


@dataclass(frozen=True)
class Kind:
    cpu: str = "cortex-a53"
    core: tuple[str, ...] = ()  # OP-TEE's options; with none, Debian's own build runs
    trusted_firmware: tuple[str, ...] = ()
    protects_branches: bool = False  # its TAs then need its own dev kit


KINDS = {
    DEFAULT: Kind(),
    "release": Kind(core=_RELEASE_CORE),
    "hardened": Kind(
        # With SVE or SME, this firmware would trap the secure world's NEON.
        cpu="max,pauth-impdef=on,sve=off,sme=off",
        core=(*_RELEASE_CORE, *_BRANCH_PROTECTION),
        trusted_firmware=("CTX_INCLUDE_PAUTH_REGS=1", "ENABLE_SVE_FOR_NS=0", "ENABLE_SME_FOR_NS=0"),
        protects_branches=True,
    ),
}


def flash_image(name: str) -> Path:
    return _made(name).firmware if KINDS[name].core else provision.images().firmware


def dev_kit(target: Target, name: str = DEFAULT) -> Path:
    if target.name == ARMV7.name:
        return armv7.dev_kit()
    return _made(name).dev_kit if KINDS[name].protects_branches else provision.images().dev_kit


def dev_kit_path(target: Target) -> Path:
    """Where the default board's is, or would be made."""
    if target.name == ARMV7.name:
        return cache.root() / armv7.KIT_FOLDER
    return provision.Images(cache.root() / provision.BOARD_FOLDER).dev_kit


def has_dev_kit(kit: Path) -> bool:
    """Whether it is one of the boards' own."""
    own = [dev_kit_path(AARCH64), dev_kit_path(ARMV7)]
    own += [provision.Images(_folder(name)).dev_kit for name in KINDS]
    return kit.resolve() in (each.resolve() for each in own)


def teec(target: Target) -> Path:
    return armv7.teec() if target.name == ARMV7.name else provision.images().teec


def _folder(name: str) -> Path:
    return cache.root() / f"board-{name}-{_VERSION}"


def _made(name: str) -> provision.Images:
    return provision.Images(cache.once(_folder(name), lambda folder: _make(name, folder)))


def _make(name: str, folder: Path) -> None:
    provision.check_can_make()
    kind, made = KINDS[name], provision.Images(folder)
    cache.progress(f"making the `{name}` board, once: building OP-TEE and Trusted Firmware-A")
    with firmware.scratch() as work:
        archive = Archive(work / "apt", sources=True)
        sources = {"optee-os": work / "optee", "arm-trusted-firmware": work / "tf-a"}
        versions = [archive.unpack_source(*each) for each in sources.items()]
        arguments = [
            f"PLATFORM={provision.PLATFORM}", "CFG_ARM_GICV3=y", "CFG_USER_TA_TARGETS=ta_arm64",
            f"CROSS_COMPILE={AARCH64.cross_prefix}", *kind.core,
            *(f"out/core/{file}" for file in firmware.CORE_FILES),
        ]  # fmt: skip
        if kind.protects_branches:
            libgcc = _protected_libgcc(archive, work / "gcc")
            arguments += [f"libgcc{part}={libgcc}" for part in ("core", "ldelf", "ta_arm64")]
            arguments.append("ta_dev_kit")
        built = firmware.build_optee(work / "optee", arguments)
        image = firmware.flash_image(work / "tf-a", built / "core", kind.trusted_firmware)
        made.firmware.write_bytes(image)
        if kind.protects_branches:
            _keep_kit(built / "export-ta_arm64", libgcc, made.dev_kit)
    made.versions.write_text("\n".join(versions) + "\n")


def _protected_libgcc(archive: Archive, into: Path) -> Path:
    """Debian 12's has no landing pads, so nothing would link."""
    archive.unpack(["libgcc-14-dev"], into)
    return next(into.rglob("libgcc.a"))


def _keep_kit(exported: Path, libgcc: Path, kit: Path) -> None:
    shutil.copytree(exported, kit)
    provision.copy(kit / "gcc", libgcc)
    with (kit / "mk/conf.mk").open("a") as settings:
        settings.write("override libgccta_arm64 = $(TA_DEV_KIT_DIR)/gcc/libgcc.a\n")
