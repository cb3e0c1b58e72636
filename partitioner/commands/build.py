"""Build and sign a service's TA, and build its host library.

TA_DEV_KIT_DIR, CROSS_COMPILE, TEEC_EXPORT and TA_SIGN_KEY replace the board's own.
"""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from partitioner.base.diagnostics import warning
from partitioner.base.errors import UsageError
from partitioner.commands import _options as options

if TYPE_CHECKING:
    from partitioner.build.compile import Compiled
    from partitioner.build.sign import Key
    from partitioner.model.evidence import Evidence
    from partitioner.model.service import Service

_TEST_KEY_MARK = "signed-with-test-key"  # `make install` repeats the warning if it finds this


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_build_arguments(parser)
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
        "--skip-trace-check",
        action="store_true",
        help="sign without checking the compiled TA for secret branches and addresses",
    )


def add_build_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "service", metavar="SERVICE", type=Path,
        help="a spec, a C file or folder, or a folder that `generate` wrote",
    )  # fmt: skip
    options.add_source_options(parser)
    options.add_generate_options(parser)
    parser.add_argument(
        "--build-dir", metavar="DIR", type=Path,
        help="the folder for what is built (default: build/<service>)",
    )  # fmt: skip


def generate(args: argparse.Namespace) -> "tuple[Path, Service | None] | None":
    """The generated folder and what it came from, or nothing if findings were printed."""
    from partitioner.build.compile import is_generated

    if is_generated(args.service):
        if args.spec or args.backend or args.includes or args.defines or args.whole or args.output:
            raise UsageError(f"{args.service} is already generated, so it takes no source options")
        return args.service, None

    from partitioner.commands._service import generate_from

    return generate_from(args)


def build_folder(args: argparse.Namespace, generated: Path) -> Path:
    from partitioner.build.compile import identify

    folder: Path = args.build_dir or Path("build", identify(generated).name)
    if folder.resolve().is_relative_to(generated.resolve()):
        raise UsageError(f"{folder} lies in the generated folder: pass another --build-dir")
    return folder


def run(args: argparse.Namespace) -> int:
    from partitioner import report
    from partitioner.base.files import write
    from partitioner.build import sign, toolchain
    from partitioner.build.compile import compile_service
    from partitioner.build.publish import measure, publish

    offline = bool(args.digest or args.stitch)
    named = args.key or (offline and os.environ.get("TA_PUBLIC_KEY")) or os.getenv("TA_SIGN_KEY")
    key = sign.load_key(Path(named), private=not offline) if named else None
    extra = sign.options_from_environment()
    if offline and extra:
        raise UsageError("offline signing takes neither TA_SUBKEY_ARGS nor TA_ENC_KEY")
    if not (made := generate(args)):
        return 1
    generated, service = made
    folder = build_folder(args, generated)
    tools = toolchain.from_environment()
    key = key or sign.load_key(sign.default_key(tools.dev_kit), private=not offline)
    compiled = compile_service(generated, folder, tools)
    evidence = _check(args, service, compiled)
    # What --allow-unsound lets through is built to be measured, leaks and all.
    if any(each.rejects for each in evidence) and not (service and service.findings):
        print("the TA was not signed; --skip-trace-check signs it anyway", file=sys.stderr)
        return 1

    signer = sign.Signer(tools.dev_kit, compiled.identity, compiled.stripped_elf, key)
    ta = folder / f"{compiled.identity.uuid}.ta"
    if args.digest:
        product = write(ta.with_suffix(".dig"), signer.digest())
        ta.unlink(missing_ok=True)  # an older one would not match the files beside it
    else:
        product = write(ta, signer.stitch(args.stitch) if args.stitch else signer.sign(extra))
    publish(compiled, folder)
    report.update(generated, folder, evidence, measure(compiled))
    (folder / _TEST_KEY_MARK).unlink(missing_ok=True)
    if key.is_test_key:
        (folder / _TEST_KEY_MARK).touch()
    _warn_of_key(key, named=bool(named))
    print(f"{'digest' if args.digest else 'TA':<8}{product}")
    print(f"{'library':<8}{folder / compiled.static_library.name}")
    print(f"{'headers':<8}{folder / 'include'}")
    print(f"{'report':<8}{folder / 'report.html'}")
    return 0


def _check(
    args: argparse.Namespace, service: "Service | None", compiled: "Compiled"
) -> "list[Evidence]":
    if args.skip_trace_check:
        return []
    if service is None:
        _warn("the compiled TA's timing was not checked: that needs its spec or source")
        return []

    from partitioner import pipeline
    from partitioner.report import timing

    evidence = pipeline.check_before_signing(service, compiled)
    print(timing.details(evidence) + "\n".join(map(timing.one_line, evidence)), file=sys.stderr)
    return evidence


def _warn_of_key(key: "Key", *, named: bool) -> None:
    if key.is_test_key:
        _warn(
            "the signing key is OP-TEE's public test key: anyone can sign a TA that reads "
            "this one's stored keys",
            "for a device, set TA_SIGN_KEY",
        )
    elif not named:
        _warn(f"the signing key is the dev kit's {key.path.name}, which may be a public test key")


def _warn(message: str, fix: str = "") -> None:
    print(warning(message, fix=fix), file=sys.stderr)
