"""Puts what a build made where its user looks for it."""

import os
import re
import shlex
from importlib.metadata import version
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from partitioner.base.digest import sha256
from partitioner.base.files import write
from partitioner.build.compile import Compiled
from partitioner.model.evidence import Binary


def publish(compiled: Compiled, folder: Path) -> None:
    for file in (compiled.elf, compiled.stripped_elf, *compiled.host_folder.iterdir()):
        if file.is_symlink():
            (folder / file.name).unlink(missing_ok=True)
            (folder / file.name).symlink_to(file.readlink())
        else:
            write(folder / file.name, file.read_bytes())
    (folder / "include").mkdir(exist_ok=True)
    for header in compiled.include.glob("*.h"):
        write(folder / "include" / header.name, header.read_bytes())
    tools = compiled.toolchain
    lines = [
        "# What the host library was built with, for the makefiles of programs that link it.",
        f"HOST_CC ?= {_for_make([tools.host_compiler])}",
        f"TEEC_LIBS ?= {_for_make(tools.teec_flags)}\n",
    ]
    write(folder / "toolchain.mk", os.fsencode("\n".join(lines)))


def measure(compiled: Compiled) -> Binary:
    with compiled.elf.open("rb") as file:
        sections = [(s["sh_flags"], s["sh_size"]) for s in ELFFile(file).iter_sections()]
    loaded = [
        (flags & SH_FLAGS.SHF_WRITE, n) for flags, n in sections if flags & SH_FLAGS.SHF_ALLOC
    ]
    bound = compiled.ta_folder / "split_stack.h"
    stack = re.findall(r"SPLIT_STACK (\d+)", bound.read_text()) if bound.is_file() else []
    return Binary(
        code=sum(size for writable, size in loaded if not writable),
        data=sum(size for writable, size in loaded if writable),
        stack=int(stack[0]) if stack else None,
        elf_sha256=sha256(compiled.stripped_elf.read_bytes()),
        versions={"partitioner": version("partitioner")},
    )


def _for_make(words: list[str]) -> str:
    return shlex.join(words).replace("$", "$$").replace("#", "\\#")
