"""Chooses the targets of both halves. A user's dev kit and compilers imply what is not named."""

import functools
import os
import re
from pathlib import Path

from msgspec.structs import replace

from partitioner.base import process
from partitioner.model.interface import Side
from partitioner.model.target import ARMV7, DEFAULT, DEPLOYED, SOFT_FLOAT, Target


def choose(ta: str | None = None, host: str | None = None) -> tuple[Target, Target]:
    """The TA's and the host's. A host that nothing describes is like the TA."""
    kit = Path(folder) if (folder := os.environ.get("TA_DEV_KIT_DIR")) else None
    of_kit = kit and of_dev_kit(kit)
    for_ta = DEPLOYED[ta] if ta else of_kit or _of_compiler("ta") or DEFAULT
    if kit and of_kit == for_ta:
        for_ta = _as_the_kit_allows(for_ta, kit)
    for_host = DEPLOYED[host] if host else _of_compiler("host") or for_ta
    return for_ta, for_ta if for_host.name == for_ta.name else for_host


def named_prefix(side: Side) -> str | None:
    """What OP-TEE's usual variables say of a half's compiler."""
    return os.environ.get(f"{side.upper()}_CROSS_COMPILE", os.environ.get("CROSS_COMPILE"))


def compiler_for(target: Target) -> str | None:
    """The user's, unless it builds for another target. None if it is not installed."""
    named = (named_prefix("ta"), named_prefix("host"))
    for prefix in (prefix for prefix in named if prefix is not None):
        program = process.find(f"{prefix}gcc")
        if not program or target.is_built_by(machine_of(program)):
            return program
    return process.find(f"{target.cross_prefix}gcc")


@functools.cache
def machine_of(compiler: str) -> str:
    return process.call([compiler, "-dumpmachine"], "ask the compiler").stdout.strip()


def kit_setting(kit: Path, name: str) -> str:
    """Empty if the kit does not have it."""
    file = kit / "mk/conf.mk"
    text = file.read_text(errors="replace") if file.is_file() else ""
    found = re.search(rf"^{re.escape(name)}\s*[:?]?=(.*)", text, re.MULTILINE)
    return found[1].strip() if found else ""


def of_dev_kit(kit: Path) -> Target | None:
    name = kit_setting(kit, "sm")
    return next((each for each in DEPLOYED.values() if each.optee_kit == name), None)


def _of_compiler(side: Side) -> Target | None:
    """None also for one of another machine, which `build` then refuses by name."""
    prefix = named_prefix(side)
    program = prefix is not None and process.find(f"{prefix}gcc")
    machine = machine_of(program) if program else ""
    return next((each for each in DEPLOYED.values() if each.is_built_by(machine)), None)


def _as_the_kit_allows(target: Target, kit: Path) -> Target:
    """A core may lack NEON, or OP-TEE may not save those registers for a TA."""
    flags = kit_setting(kit, f"{target.optee_kit}-platform-cflags").split()
    if not (compiler := compiler_for(target)):
        return target
    asked = [compiler, *(flag for flag in flags if flag.startswith("-m")), "-dM", "-E", "-xc", "-"]
    macros = process.attempt(asked, "ask the compiler").stdout.split()
    if not macros or "__ARM_NEON" in macros:
        return target
    unit = SOFT_FLOAT if "__SOFTFP__" in macros else "-mfpu=vfpv3-d16"
    return replace(target, neon=False, machine_flags=(unit,) if target == ARMV7 else ())
