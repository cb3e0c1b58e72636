"""A service built for the board, whatever toolchain and key the environment names."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from partitioner.base import cache
from partitioner.build import sign, toolchain
from partitioner.build.compile import Compiled, Identity, compile_service, compile_ta, link_program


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


def build(generated: Path, output: Path) -> Built:
    compiled = compile_service(generated, output, toolchain.of_board())
    return Built(compiled, _signed(compiled.identity, compiled.ta_folder))


def build_ta(source: Path, uuid: str, output: Path) -> Path:
    """Build and sign a TA that was written by hand, with OP-TEE's usual Makefile."""
    folder = compile_ta(source, uuid, output.absolute(), toolchain.of_board())
    return _signed(Identity(source.name, uuid), folder)


def _signed(identity: Identity, folder: Path) -> Path:
    name = f"{identity.uuid}.ta"

    def fill(signed: Path) -> None:
        dev_kit = toolchain.of_board().dev_kit
        key = sign.load_key(sign.default_key(dev_kit))
        elf = folder / f"{identity.uuid}.stripped.elf"
        (signed / name).write_bytes(sign.Signer(dev_kit, identity, elf, key).sign())

    return cache.once(folder / f"test-key-{identity.version}", fill) / name
