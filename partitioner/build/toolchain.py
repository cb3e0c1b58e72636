"""The development kit, compilers and client library that a build uses."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.base.process import call, require
from partitioner.board import provision
from partitioner.board.provision import CROSS_PREFIX
from partitioner.model.target import Target


@dataclass(frozen=True)
class Toolchain:
    dev_kit: Path
    ta_prefix: str
    host_prefix: str
    teec: Path | None  # holds include/ and lib/; None if the compiler finds libteec itself

    @property
    def host_compiler(self) -> str:
        return f"{self.host_prefix}gcc"

    @property
    def is_for_a_device(self) -> bool:
        return self.dev_kit.resolve() != provision.dev_kit_path().resolve()

    def versions(self) -> dict[str, str]:
        def of(prefix: str) -> str:
            return call([f"{prefix}gcc", "--version"], "ask the compiler").stdout.partition("\n")[0]

        settings = self.dev_kit / "host_include/conf.mk"
        text = settings.read_text(errors="replace") if settings.is_file() else ""
        release = ".".join(re.findall(r"^CFG_OPTEE_REVISION_M\w+OR=(\d+)", text, re.MULTILINE))
        kit = digest(*sorted(self.dev_kit.glob("lib/*.a")))
        return {
            "TA compiler": of(self.ta_prefix),
            "host compiler": of(self.host_prefix),
            "dev kit": f"OP-TEE {release or 'of an unknown release'}, libraries {kit}",
        }

    def check(self, target: Target) -> None:
        """Sizes and offsets differ on another target, so nothing that was analysed would hold."""
        analysed = f"the service was analysed for {target.name}"
        for prefix in dict.fromkeys([self.ta_prefix, self.host_prefix]):
            machine = call([f"{prefix}gcc", "-dumpmachine"], "ask the compiler").stdout.strip()
            if machine.partition("-")[0] != target.architecture:
                raise UsageError(
                    f"{prefix}gcc builds for {machine}, but {analysed}",
                    f"name a compiler for {target.name}, as in CROSS_COMPILE={target.cross_prefix}",
                )
        settings = (self.dev_kit / "mk/conf.mk").read_text(errors="replace")
        kit = re.search(r"^sm\s*:?=\s*(\S+)", settings, re.MULTILINE)
        if not kit or kit[1] != target.optee_kit:
            raise UsageError(
                f"the dev kit {self.dev_kit} is for {kit[1] if kit else 'no known target'}, "
                f"but {analysed}",
                f"set TA_DEV_KIT_DIR to OP-TEE's export-{target.optee_kit}",
            )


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
