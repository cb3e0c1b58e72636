"""Check that this machine has what partitioner needs, and say what to do if not."""

import argparse
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from partitioner.base import llvm
from partitioner.base.errors import UsageError
from partitioner.base.files import annotations_dir
from partitioner.base.process import call
from partitioner.board.provision import CROSS_PREFIX

_PROGRAMS = (
    llvm.CLANG, llvm.named("clang-format"), "make", f"{CROSS_PREFIX}gcc",
    "qemu-system-aarch64", "setpriv",
)  # fmt: skip
_OPTIONAL = ("armv7", "release", "hardened")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--prepare", choices=["analyzer", "board", *_OPTIONAL], action="append", default=[],
        help="build this part now, and not on first use",
    )  # fmt: skip
    parser.add_argument("--boot", action="store_true", help="also boot the board")
    parser.add_argument("--quiet", action="store_true", help="print only what is wrong")


def run(args: argparse.Namespace) -> int:
    checks: dict[str, Callable[[], str]] = {name: _version_of(name) for name in _PROGRAMS}
    checks["C library"] = _c_library
    checks["headers"] = lambda: str(annotations_dir())
    checks["analyzer"] = lambda: _analyzer(prepare="analyzer" in args.prepare)
    checks["board"] = lambda: _board(prepare=args.boot or "board" in args.prepare)
    checks |= {name: partial(_make, name) for name in args.prepare if name in _OPTIONAL}
    if os.environ.get("TA_DEV_KIT_DIR"):
        checks["dev kit"] = _dev_kit
    checks["signing key"] = _signing_key
    if args.boot:
        checks["boot"] = _boot
    status = 0
    for name, check in checks.items():
        if args.quiet and args.prepare and name not in args.prepare:
            continue
        try:
            found = check()
        except UsageError as error:
            print(f"FAULT {name:<22} {error}")
            status = 2
        else:
            if not args.quiet:
                print(f"ok    {name:<22} {found}", flush=True)
    return status


def _version_of(program: str) -> Callable[[], str]:
    return lambda: call([program, "--version"], f"run {program}").stdout.partition("\n")[0]


def _c_library() -> str:
    """The cross compiler only recommends it, so a lean installation lacks it."""
    found = call([f"{CROSS_PREFIX}gcc", "-print-file-name=libc.so"], "look for libc").stdout.strip()
    if not Path(found).is_absolute():
        raise UsageError("there is none for AArch64: install libc6-dev-arm64-cross")
    return os.path.normpath(found)


def _analyzer(*, prepare: bool) -> str:
    from partitioner.analyzer import native

    if not prepare and not all(map(native.ready, native.TOOLS)):
        native.check_can_build()
        return "not built yet: its first use builds it"
    programs = [native.tool(name) for name in native.TOOLS]
    for program in programs:
        native.check_loads(program)
    return str(programs[-1].parent)


def _board(*, prepare: bool) -> str:
    from partitioner.base import cache
    from partitioner.board import debian, provision

    if not prepare and not (cache.root() / provision.BOARD_FOLDER).is_dir():
        debian.mirror()
        provision.check_can_make()
        return f"not made yet: its first use downloads it to {cache.root()}"
    images = provision.images()
    for file in (images.firmware, images.kernel, images.versions, images.dev_kit, images.root):
        if not file.exists():
            raise UsageError(f"{file} is missing: remove {images.folder} to have it made again")
    versions = dict(line.split("\t") for line in images.versions.read_text().splitlines())
    optee, firmware = versions["optee-os"], versions["arm-trusted-firmware"]
    return f"OP-TEE {optee} and TF-A {firmware} in {images.folder}"


def _make(name: str) -> str:
    from partitioner.board import armv7, kinds

    if name in kinds.KINDS:
        return str(kinds.flash_image(name).parent)
    armv7.teec()
    return str(armv7.dev_kit())


def _dev_kit() -> str:
    from partitioner.analyzer import targets
    from partitioner.build import toolchain

    tools = toolchain.from_environment(*targets.choose())
    return f"{tools.dev_kit} with {tools.ta_prefix}gcc"


def _signing_key() -> str:
    from partitioner.build import sign

    if not (named := os.environ.get("TA_SIGN_KEY")):
        return "the dev kit's own, for tests only: TA_SIGN_KEY is not set"
    key = sign.load_key(Path(named))
    return f"{named}, " + ("the public test key" if key.is_test_key else "RSA")


def _boot() -> str:
    from partitioner.board import run_script

    return run_script("test -c /dev/tee0 && uname -srm").check().decode().strip() + " with OP-TEE"
