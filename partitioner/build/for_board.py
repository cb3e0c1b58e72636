"""A service built for the board, whatever toolchain and key the environment names."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from partitioner.base import cache
from partitioner.board import kinds
from partitioner.build import sign, toolchain
from partitioner.build.compile import (
    Compiled,
    Identity,
    compile_service,
    compile_ta,
    identify,
    link_program,
)
from partitioner.model.target import DEFAULT, Target


@dataclass(frozen=True)
class Built:
    compiled: Compiled
    ta: Path  # signed with the board's test key

    def link(
        self,
        sources: Sequence[Path],
        output: Path,
        *,
        also: Sequence["Built"] = (),
        flags: Sequence[str] = (),
    ) -> Path:
        """Compile a host program against this service, and any others."""
        services = [built.compiled for built in (self, *also)]
        return link_program(sources, output, self.compiled.toolchain, services, flags)


def build(generated: Path, output: Path, kind: str = kinds.DEFAULT) -> Built:
    tools = toolchain.of_board(*identify(generated).targets, kind)
    compiled = compile_service(generated, output, tools)
    return Built(compiled, _signed(compiled.identity, compiled.ta_folder, tools.dev_kit))


def build_ta(source: Path, uuid: str, output: Path, target: Target = DEFAULT) -> Path:
    """Build and sign a TA that was written by hand, with OP-TEE's usual Makefile."""
    tools = toolchain.of_board(target)
    folder = compile_ta(source, uuid, output.absolute(), tools)
    return _signed(Identity(source.name, uuid), folder, tools.dev_kit)


def _signed(identity: Identity, folder: Path, dev_kit: Path) -> Path:
    name = f"{identity.uuid}.ta"

    def fill(signed: Path) -> None:
        key = sign.load_key(sign.default_key(dev_kit))
        elf = folder / f"{identity.uuid}.stripped.elf"
        (signed / name).write_bytes(sign.Signer(dev_kit, identity, elf, key).sign())

    return cache.once(folder / f"test-key-{identity.version}", fill) / name
