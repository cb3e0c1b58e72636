"""The development kit, compilers and client library that a build uses."""

import os
from dataclasses import dataclass
from pathlib import Path

from partitioner.board import provision
from partitioner.errors import UsageError
from partitioner.tools import CROSS_PREFIX, call, require


@dataclass(frozen=True)
class Toolchain:
    dev_kit: Path
    ta_prefix: str
    host_prefix: str
    teec: Path | None  # holds include/ and lib/; None if the compiler finds libteec itself

    @property
    def host_compiler(self) -> str:
        return f"{self.host_prefix}gcc"


def of_board() -> Toolchain:
    require(f"{CROSS_PREFIX}gcc")
    images = provision.images()
    return Toolchain(images.dev_kit, CROSS_PREFIX, CROSS_PREFIX, images.teec)


def from_environment() -> Toolchain:
    """The board's toolchain, but for the parts that OP-TEE's usual variables name."""
    shared = os.environ.get("CROSS_COMPILE", CROSS_PREFIX)
    ta_prefix = _prefix(os.environ.get("TA_CROSS_COMPILE", shared))
    host_prefix = _prefix(os.environ.get("HOST_CROSS_COMPILE", shared))
    dev_kit = _folder("TA_DEV_KIT_DIR", "mk/ta_dev_kit.mk")
    teec = _folder("TEEC_EXPORT", "include/tee_client_api.h")
    if not teec and not (dev_kit and _finds_teec(f"{host_prefix}gcc")):
        teec = provision.images().teec
    return Toolchain(dev_kit or provision.images().dev_kit, ta_prefix, host_prefix, teec)


def _prefix(prefix: str) -> str:
    """Check that it names a compiler, and make it hold in any working folder."""
    if os.sep in prefix:
        prefix = str(Path(f"{prefix}gcc").absolute()).removesuffix("gcc")
    require(f"{prefix}gcc")
    return prefix


def _folder(variable: str, holds: str) -> Path | None:
    value = os.environ.get(variable)
    if value and not Path(value, holds).is_file():
        raise UsageError(f"{variable} is {value}, which has no {holds}")
    return Path(value).resolve() if value else None


def _finds_teec(compiler: str) -> bool:
    found = call([compiler, "-print-file-name=libteec.so"], "look for libteec").stdout.strip()
    return Path(found).is_absolute()
