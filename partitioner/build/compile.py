"""Runs the makefiles of a generated folder, and links host programs.

OP-TEE's makefiles cannot take paths with spaces, so each half is built in a scratch folder
where everything has a plain name. A half is built again only when its inputs change.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from partitioner.base import cache
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.base.process import call, jobs, require
from partitioner.build.toolchain import Toolchain
from partitioner.model.target import Target

# The variables of the user's environment that the makefiles read.
_FLAG_PREFIXES = ("CFG_", "CFLAGS", "CPPFLAGS", "LDFLAGS", "COMPILER", "SPLIT_STACK")
_PRODUCTS = ("*.elf", "*.map", "*.h", "*.a", "*.so*", "*.pc")


class Identity(msgspec.Struct, frozen=True):
    """What a build needs of service.json."""

    name: Annotated[str, msgspec.Meta(pattern=r"\A[\w-]+\Z")]
    uuid: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f-]{36}\Z")]
    version: int = 1
    target: Target | None = None
    host_target: Target | None = None

    @property
    def targets(self) -> tuple[Target, Target]:
        """The TA's and the host's."""
        assert self.target
        return self.target, self.host_target or self.target


@dataclass(frozen=True)
class Compiled:
    identity: Identity
    generated: Path
    toolchain: Toolchain
    ta_folder: Path
    host_folder: Path

    @property
    def elf(self) -> Path:
        return self.ta_folder / f"{self.identity.uuid}.elf"

    @property
    def stripped_elf(self) -> Path:
        return self.ta_folder / f"{self.identity.uuid}.stripped.elf"

    @property
    def include(self) -> Path:
        return self.generated / "host/include"

    @property
    def static_library(self) -> Path:
        [library] = self.host_folder.glob("lib*.a")
        return library

    @property
    def shared_libraries(self) -> list[Path]:
        return sorted(self.host_folder.glob("lib*.so*"))


def is_generated(path: Path) -> bool:
    return (path / "service.json").is_file()


def identify(generated: Path) -> Identity:
    description = generated / "service.json"
    try:
        identity = msgspec.json.decode(description.read_bytes(), type=Identity)
    except msgspec.DecodeError as error:
        raise UsageError(f"{description} is damaged ({error}): generate it again") from error
    if identity.target is None:
        raise UsageError(f"another version of partitioner made {generated}: generate it again")
    for needed in ("ta/Makefile", "host/Makefile"):
        if not (generated / needed).is_file():
            raise UsageError(f"{generated} has no {needed}: generate it again")
    return identity


def flags_from_environment() -> dict[str, str]:
    """Those that reach the compiler of either half."""
    names = sorted(name for name in os.environ if name.startswith(("CFLAGS", "CPPFLAGS")))
    return {name: os.environ[name] for name in names if os.environ[name].strip()}


def compile_service(
    generated: Path, output: Path, toolchain: Toolchain, *, padded: bool = False
) -> Compiled:
    """Build the unsigned TA and the host library, under `output`."""
    generated, halves = generated.absolute(), output.absolute() / ".halves"
    identity = identify(generated)
    toolchain.check(*identity.targets)
    ta_folder = compile_ta(generated / "ta", identity.uuid, halves, toolchain, padded=padded)
    host_folder = compile_host(generated / "host", halves, toolchain)
    return Compiled(identity, generated, toolchain, ta_folder, host_folder)


def compile_ta(
    source: Path, uuid: str, output: Path, toolchain: Toolchain, *, padded: bool = False
) -> Path:
    """Build any TA's folder, and return the folder that holds its ELF files.

    If `padded`, each declassification has a `nop`, so that no jump can blur its place.
    """
    arguments = ["TA_DEV_KIT_DIR={work}/kit", f"{{work}}/out/{uuid}.stripped.elf"]
    what, define = ("padded TA", "-DSPLIT_MARK_WITH_NOP") if padded else ("TA", "")
    return _make(what, source, output, toolchain.ta_prefix, toolchain.dev_kit, arguments, define)


def compile_host(source: Path, output: Path, toolchain: Toolchain) -> Path:
    arguments = ["TEEC_CFLAGS=-isystem {work}/kit/include", "TEEC_LIBS=-L{work}/kit/lib -lteec"]
    prefix, teec = toolchain.host_prefix, toolchain.teec
    return _make("host library", source, output, prefix, teec, arguments if teec else [])


def _make(
    what: str,
    source: Path,
    output: Path,
    prefix: str,
    kit: Path | None,
    arguments: list[str],
    define: str = "",
) -> Path:
    compiler = Path(require(f"{prefix}gcc"))
    flags = sorted(item for item in os.environ.items() if item[0].startswith(_FLAG_PREFIXES))
    tools = [
        compiler,
        *(sorted(kit.glob("lib/lib[ut]*")) + sorted(kit.glob("mk/*")) if kit else []),
    ]
    stamps = [f"{tool} {tool.stat().st_mtime_ns}" for tool in tools]
    version = digest(source, str(kit), repr(flags), *stamps)

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory(prefix="partitioner-", dir="/tmp") as scratch:
            work = Path(scratch)
            shutil.copytree(source, work / "source")
            if kit:
                (work / "kit").symlink_to(kit)
            (work / "bin").symlink_to(compiler.parent)
            (work / "python").symlink_to(sys.prefix)
            # The same sources give the same bytes, wherever they are built.
            neutral = f"-ffile-prefix-map={work}=. -ffile-prefix-map={work}/source=."
            environment = {k: v for k, v in os.environ.items() if k not in ("CC", "AR", "O")}
            for name in ("CFLAGS_ta_arm64", "CFLAGS_ta_arm32", "CPPFLAGS"):
                environment[name] = f"{environment.get(name, '')} {neutral} {define}"
            python = Path(sys.executable).relative_to(sys.prefix)
            done = call(
                [
                    "make", "-s", f"-j{jobs()}", f"O={work}/out",
                    f"CROSS_COMPILE={work}/bin/{compiler.name.removesuffix('gcc')}",
                    f"PYTHON3={work}/python/{python}",
                    *(argument.format(work=work) for argument in arguments),
                ],
                f"build the {what} in {source}",
                cwd=work / "source",
                env=environment,
            )  # fmt: skip
            sys.stderr.write(done.stderr)
            for pattern in _PRODUCTS:
                for product in work.glob(f"out/{pattern}"):
                    shutil.copy(product, folder, follow_symlinks=False)

    return cache.latest(output, what.split()[0].lower(), version, fill)


def link_program(
    sources: Sequence[Path],
    output: Path,
    toolchain: Toolchain,
    services: Sequence[Compiled] = (),
    flags: Sequence[str] = (),
) -> Path:
    """Compile a host program, with the services' static libraries and libteec."""
    teec = toolchain.teec
    done = call(
        [
            toolchain.host_compiler, "-O2", "-g", "-Wall", "-Werror=implicit-function-declaration",
            *(f"-I{service.include}" for service in services),
            *([f"-isystem{teec}/include"] if teec else []),
            *(source.absolute() for source in sources),
            *(service.static_library for service in services),
            *flags, *toolchain.teec_flags, "-lm", "-pthread", "-o", output,
        ],
        f"compile {sources[0]}",
    )  # fmt: skip
    sys.stderr.write(done.stderr)
    return output
