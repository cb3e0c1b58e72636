"""Check a TA that your own makefiles built and signed against its service.

It makes the checks that `build` makes before it signs. Exit status 1 means that one refused.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from partitioner.base.diagnostics import warning
from partitioner.base.digest import sha256
from partitioner.base.errors import UsageError
from partitioner.base.files import write_tree
from partitioner.commands import _gate
from partitioner.commands import _options as options

if TYPE_CHECKING:
    from partitioner.build.compile import Compiled
    from partitioner.build.signed import Signed


_NOT_AS_GENERATED = (
    "the generated code compiles to another TA here, so only `trace` and `compare` examined "
    "this one; give this command the dev kit, compiler and flags that built it"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_service_arguments(parser)
    parser.add_argument("ta", metavar="TA", type=Path, help="the signed TA, <uuid>.ta")
    parser.add_argument(
        "--elf", metavar="FILE", type=Path,
        help="its ELF file with debug information (default: <uuid>.elf beside it)",
    )  # fmt: skip
    parser.add_argument("--key", metavar="FILE", type=Path, help="check the signature by this key")
    options.add_build_folder(parser, "the report goes to checked/ in this folder")
    _gate.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from partitioner import report
    from partitioner.build import sign, signed
    from partitioner.build.publish import measure
    from partitioner.commands import _service

    ta = signed.read(args.ta)
    key = sign.load_key(args.key, private=False) if args.key else None
    elf = args.elf or args.ta.with_name(f"{ta.uuid}.elf")
    if not elf.is_file():
        raise UsageError(f"{elf}: no such file", "name the TA's unstripped ELF file with --elf")
    if not signed.loads_alike(ta.elf, unstripped := elf.read_bytes()):
        raise UsageError(f"{elf} is not the program in {args.ta}", "name that one with --elf")
    service = _service.load_from(args)
    if (files := _service.emit(service, allow_unsound=False)) is None:
        return 1
    folder = args.build_dir or _service.default_build_folder(service.interface.name)
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        write_tree(Path(scratch, "generated"), files)
        compiled = _as_compiled(Path(scratch), args.ta, ta, unstripped)
        if key and not sign.verifies(args.ta, ta.uuid, key, compiled.toolchain.dev_kit):
            raise UsageError(f"{args.ta} is not signed by {args.key}")
        evidence = _gate.run(args, service, compiled)
        if not _is_as_generated(compiled):
            for each in (each for each in evidence if each.check == "recheck"):
                each.gaps.append(_NOT_AS_GENERATED)
            print(warning(_NOT_AS_GENERATED), file=sys.stderr)
        binary = measure(compiled)
    binary.ta_sha256 = sha256(args.ta.read_bytes())
    binary.key_sha256 = key.fingerprint if key else None
    binary.weakened = _gate.describe_skips(args)
    if key and key.is_test_key:
        binary.weakened.append("the signing key is OP-TEE's public test key")
    report.save(report.of_build(files["report.json"], folder, evidence, binary), folder / "checked")
    print(f"{'report':<8}{folder / 'checked/report.html'}")
    return int(any(each.rejects for each in evidence))


def _is_as_generated(compiled: "Compiled") -> bool:
    from partitioner.build import signed
    from partitioner.build.compile import compile_ta

    source, uuid = compiled.generated / "ta", compiled.identity.uuid
    folders = (
        compile_ta(source, uuid, compiled.ta_folder, compiled.toolchain, padded=padded)
        for padded in (False, True)
    )
    theirs = compiled.elf.read_bytes()
    return any(
        signed.loads_alike((each / compiled.elf.name).read_bytes(), theirs) for each in folders
    )


def _as_compiled(scratch: Path, path: Path, ta: "Signed", unstripped: bytes) -> "Compiled":
    """The user's TA, beside the host library that the service gives."""
    from partitioner.build import toolchain
    from partitioner.build.compile import Compiled, compile_host, identify

    identity = identify(generated := scratch / "generated")
    tools = toolchain.from_environment(*identity.targets)
    if (ta.uuid, ta.version) != (identity.uuid, identity.version):
        raise UsageError(
            f"{path} is version {ta.version} of {ta.uuid}, but `{identity.name}` is "
            f"version {identity.version} of {identity.uuid}"
        )
    host = compile_host(generated / "host", scratch, tools)
    compiled = Compiled(identity, generated, tools, scratch, host)
    compiled.elf.write_bytes(unstripped)
    compiled.stripped_elf.write_bytes(ta.elf)
    return compiled
