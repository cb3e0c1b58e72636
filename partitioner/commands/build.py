"""Build and sign a service's TA, and build its host library.

TA_DEV_KIT_DIR, CROSS_COMPILE, TEEC_EXPORT and TA_SIGN_KEY replace the board's own.
"""

import argparse
import os
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from partitioner.base.diagnostics import warning
from partitioner.base.digest import sha256
from partitioner.base.errors import UsageError
from partitioner.base.files import held, write
from partitioner.commands import _gate
from partitioner.commands import _options as options

if TYPE_CHECKING:
    from partitioner.build.compile import Compiled
    from partitioner.build.sign import Key
    from partitioner.commands._generated import Subject
    from partitioner.model.evidence import Binary

_REFUSED = "refused"  # the folder for the report of a TA that was not signed
_TEST_KEY_MARK = "signed-with-test-key"  # `make install` repeats the warning if it finds this


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_build_arguments(parser)
    options.add_board(parser, "whose dev kit is used if TA_DEV_KIT_DIR names none")
    parser.add_argument(
        "--from", dest="origin", metavar="SERVICE", type=Path,
        help="the spec or C code of a generated folder, if it was not generated on this machine",
    )  # fmt: skip
    parser.add_argument(
        "--key", metavar="FILE", type=Path,
        help="the RSA signing key in PEM (default: $TA_SIGN_KEY, or else the dev kit's); "
        "--digest and --stitch need only its public half (default: $TA_PUBLIC_KEY)",
    )  # fmt: skip
    offline = parser.add_mutually_exclusive_group()
    offline.add_argument(
        "--digest", action="store_true", help="write <uuid>.dig for offline signing, and no TA"
    )
    offline.add_argument(
        "--stitch", metavar="FILE", type=Path, help="make the TA from a signature of the digest"
    )
    parser.add_argument(
        "--allow-test-key", action="store_true",
        help="sign for a device with a key that OP-TEE publishes",
    )  # fmt: skip
    _gate.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from partitioner import report
    from partitioner.build import device, sign, toolchain
    from partitioner.build.compile import compile_service, flags_from_environment, identify
    from partitioner.commands import _generated
    from partitioner.ct import gate
    from partitioner.spec import dialect

    offline = bool(args.digest or args.stitch)
    named = args.key or (offline and os.environ.get("TA_PUBLIC_KEY")) or os.getenv("TA_SIGN_KEY")
    key = sign.load_key(Path(named), private=not offline) if named else None
    extra = sign.options_from_environment()
    if offline and extra:
        raise UsageError("offline signing takes neither TA_SUBKEY_ARGS nor TA_ENC_KEY")
    if not (subject := _generated.prepare(args, with_source=True)):
        return 1
    service, folder = subject.service, subject.build_folder
    assert service
    tools = toolchain.from_environment(*identify(subject.generated).targets, args.board)
    key = key or sign.load_key(sign.default_key(tools.dev_kit), private=not offline)
    if tools.is_for_a_device:
        if service.findings and not args.allow_unsound:
            message = f"{args.service} was generated in spite of findings"
            raise UsageError(message, "to measure it on a device, pass --allow-unsound again")
        device.check_uuid(service.interface)
        if not args.allow_test_key:
            device.check_key(key)
    for name, flags in flags_from_environment().items():
        dialect.check_outside(name, flags.split(), service.program.sources)
    compiled = compile_service(subject.generated, folder, tools)
    if "trace" not in args.skip and gate.needs_padding(service, compiled.generated, compiled.elf):
        compiled = compile_service(subject.generated, folder, tools, padded=True)
    evidence = _gate.run(args, service, compiled)
    binary = _describe(args, subject, compiled, key)
    # What --allow-unsound lets through is built to be measured, leaks and all.
    if any(each.rejects for each in evidence) and not service.findings:
        # An earlier TA keeps its own report.
        report.save(
            report.of_build(subject.report, folder, evidence, binary, bool(subject.edited)),
            folder / _REFUSED,
        )
        print(f"the TA was not signed: see {folder / _REFUSED / 'report.html'}", file=sys.stderr)
        return 1

    signer = sign.Signer(tools.dev_kit, compiled.identity, compiled.stripped_elf, key)
    if args.digest:
        product = signer.digest()
    else:
        product = signer.stitch(args.stitch) if args.stitch else signer.sign(extra)
        binary.ta_sha256 = sha256(product)
    path = folder / f"{compiled.identity.uuid}.{'dig' if args.digest else 'ta'}"
    with held(folder):
        _publish(compiled, key, folder)
        report.save(
            report.of_build(subject.report, folder, evidence, binary, bool(subject.edited)), folder
        )
        write(path, product)
    _warn_of_key(key, named=bool(named))
    print(f"{'digest' if args.digest else 'TA':<8}{path}")
    print(f"{'library':<8}{folder / compiled.static_library.name}")
    print(f"{'headers':<8}{folder / 'include'}")
    print(f"{'report':<8}{folder / 'report.html'}")
    return 0


def _describe(
    args: argparse.Namespace, subject: "Subject", compiled: "Compiled", key: "Key"
) -> "Binary":
    from partitioner.build.compile import flags_from_environment
    from partitioner.build.publish import measure
    from partitioner.commands._generated import describe_edits

    binary = measure(compiled)
    binary.versions |= compiled.toolchain.versions()
    binary.key_sha256 = key.fingerprint
    binary.weakened = [*_gate.describe_skips(args), *describe_edits(subject)]
    binary.weakened += [
        f"`{name}={flags}` reached the compiler, and the analysis did not see it"
        for name, flags in flags_from_environment().items()
    ]
    if key.is_test_key:
        binary.weakened.append("the signing key is OP-TEE's public test key")
    return binary


def _publish(compiled: "Compiled", key: "Key", folder: Path) -> None:
    """Everything but the TA, which comes last so that it never lies beside another's files."""
    from partitioner.build.publish import publish

    # The UUID may have changed, and `make install` takes every TA that is here.
    for older in folder.glob("????????-????-????-????-????????????.*"):
        if older.suffix in (".ta", ".dig") or not older.name.startswith(compiled.identity.uuid):
            older.unlink()
    shutil.rmtree(folder / _REFUSED, ignore_errors=True)
    publish(compiled, folder)
    (folder / _TEST_KEY_MARK).unlink(missing_ok=True)
    if key.is_test_key:
        (folder / _TEST_KEY_MARK).touch()


def _warn_of_key(key: "Key", *, named: bool) -> None:
    if key.is_test_key:
        message = (
            "the signing key is OP-TEE's public test key: anyone can sign a TA that reads "
            "this one's stored keys"
        )
        print(warning(message, fix="for a device, set TA_SIGN_KEY"), file=sys.stderr)
    elif not named:
        message = (
            f"the signing key is the dev kit's {key.path.name}, which may be a public test key"
        )
        print(warning(message), file=sys.stderr)
