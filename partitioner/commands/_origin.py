"""Remembers the options that a folder was generated with, so that `build` can check it later.

They name folders of this machine, so they are kept in the cache and not in the output.
"""

import argparse
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from partitioner.base import cache
from partitioner.base.digest import digest
from partitioner.base.files import write


class _Options(msgspec.Struct):
    service: bytes
    spec: bytes | None
    backend: str | None
    includes: list[bytes]
    defines: list[bytes]
    whole: bool
    allow_unsound: bool


def _place(files: Mapping[str, str]) -> Path:
    return cache.root() / "origins" / digest(files.get("report.json", ""))


def remember(files: Mapping[str, str], args: argparse.Namespace) -> None:
    options = _Options(
        bytes(args.service.absolute()),
        bytes(args.spec.absolute()) if args.spec else None,
        args.backend,
        [bytes(folder.absolute()) for folder in args.includes],
        list(map(os.fsencode, args.defines)),
        args.whole,
        args.allow_unsound,
    )
    # Generating needs no cache, and without this record `build` asks for --from.
    with suppress(OSError):
        _place(files).parent.mkdir(parents=True, exist_ok=True)
        write(_place(files), msgspec.json.encode(options))


def recall(files: Mapping[str, str]) -> argparse.Namespace | None:
    try:
        options = msgspec.json.decode(_place(files).read_bytes(), type=_Options)
    except (OSError, msgspec.DecodeError):
        return None
    if not (service := Path(os.fsdecode(options.service))).exists():
        return None
    return argparse.Namespace(
        service=service,
        spec=Path(os.fsdecode(options.spec)) if options.spec else None,
        backend=options.backend,
        includes=[Path(os.fsdecode(folder)) for folder in options.includes],
        defines=list(map(os.fsdecode, options.defines)),
        whole=options.whole,
        allow_unsound=options.allow_unsound,
    )
