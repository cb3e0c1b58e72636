"""The development kit, compilers and client library that a build uses."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from partitioner.analyzer import targets
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.base.process import call, require
from partitioner.board import kinds
from partitioner.model.interface import Side
from partitioner.model.target import DEFAULT, Target

OLDEST_OPTEE = (3, 18)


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
        return not kinds.has_dev_kit(self.dev_kit)

    @property
    def teec_flags(self) -> list[str]:
        """The board's libteec needs a newer C library than the one that is linked here."""
        folder = [f"-L{self.teec}/lib", "-Wl,--allow-shlib-undefined"] if self.teec else []
        return [*folder, "-lteec"]

    @property
    def release(self) -> tuple[int, ...]:
        """OP-TEE's, or empty if the dev kit does not say."""
        settings = self.dev_kit / "host_include/conf.mk"
        text = settings.read_text(errors="replace") if settings.is_file() else ""
        return tuple(map(int, re.findall(r"^CFG_OPTEE_REVISION_M\w+OR=(\d+)", text, re.MULTILINE)))

    def versions(self) -> dict[str, str]:
        def of(prefix: str) -> str:
            return call([f"{prefix}gcc", "--version"], "ask the compiler").stdout.partition("\n")[0]

        release = _dotted(self.release)
        kit = digest(*sorted(self.dev_kit.glob("lib/*.a")))
        return {
            "TA compiler": of(self.ta_prefix),
            "host compiler": of(self.host_prefix),
            "dev kit": f"OP-TEE {release or 'of an unknown release'}, libraries {kit}",
        }

    def check(self, ta: Target, host: Target) -> None:
        """Sizes and offsets differ on another target, so nothing that was analysed would hold."""
        kit = targets.kit_setting(self.dev_kit, "sm")
        if kit != ta.optee_kit:
            raise UsageError(
                f"the dev kit {self.dev_kit} is for {kit or 'no known target'}, "
                f"but the service was analysed for {ta.name}",
                f"set TA_DEV_KIT_DIR to OP-TEE's export-{ta.optee_kit}, or change --ta-target",
            )
        for side, prefix, target in (("TA", self.ta_prefix, ta), ("host", self.host_prefix, host)):
            machine = targets.machine_of(require(f"{prefix}gcc"))
            if not target.is_built_by(machine):
                raise UsageError(
                    f"{prefix}gcc builds for {machine}, but the {side}'s half was analysed for "
                    f"{target.name}",
                    f"name a compiler for {target.name}, as in "
                    f"{side.upper()}_CROSS_COMPILE={target.cross_prefix}",
                )
        if self.release and self.release < OLDEST_OPTEE:
            raise UsageError(
                f"the dev kit {self.dev_kit} is of OP-TEE {_dotted(self.release)}, and the oldest "
                f"that works is {_dotted(OLDEST_OPTEE)}"
            )


def of_board(
    ta: Target = DEFAULT, host: Target | None = None, kind: str = kinds.DEFAULT
) -> Toolchain:
    host = host or ta
    prefixes = _prefix(ta.cross_prefix), _prefix(host.cross_prefix)
    return Toolchain(kinds.dev_kit(ta, kind), *prefixes, kinds.teec(host))


def from_environment(
    ta: Target = DEFAULT, host: Target | None = None, kind: str = kinds.DEFAULT
) -> Toolchain:
    """The board's toolchain, but for the parts that OP-TEE's usual variables name."""
    host = host or ta
    ta_prefix, host_prefix = _named_or_own("ta", ta), _named_or_own("host", host)
    teec = _folder("TEEC_EXPORT", "include/tee_client_api.h")
    if not teec and not (os.environ.get("TA_DEV_KIT_DIR") and _finds_teec(f"{host_prefix}gcc")):
        teec = kinds.teec(host)
    tools = Toolchain(dev_kit(ta, kind), ta_prefix, host_prefix, teec)
    tools.check(ta, host)
    return tools


def dev_kit(target: Target, kind: str = kinds.DEFAULT) -> Path:
    return _folder("TA_DEV_KIT_DIR", "mk/ta_dev_kit.mk") or kinds.dev_kit(target, kind)


def _named_or_own(side: Side, target: Target) -> str:
    named = targets.named_prefix(side)
    return _prefix(target.cross_prefix if named is None else named)


def _dotted(release: tuple[int, ...]) -> str:
    return ".".join(map(str, release))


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
