"""The engine's verdict on each program of a batch.

Clang reads the batch as one unit. The engine gets a request for each program, and answers each in
a process of its own, so that no program's findings, retries or crash bear on another.
"""

import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from partitioner import pipeline
from partitioner.analyzer import engine, native
from partitioner.base import llvm
from partitioner.model.analysis import Analysis

# Only the native run has gaps between members, and the hooks of its oracles.
PRELUDE = """\
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define MEMBER(declaration) declaration
#define FENCE(member)
#define UNWRITTEN(object)
#define OPERAND(value) (value)
SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
"""

# One program in fifty would spend seconds on the further tries that follow a finding. A try that
# passes this limit is dropped, and the finding stands.
_MOST_STEPS = 500_000


@dataclass(frozen=True)
class Verdict:
    findings: list[tuple[str, str]] = field(default_factory=list)  # the rule and the message
    zeroes: bool = False  # the generated code would zero a local
    writers: frozenset[str] = frozenset()  # entries for which the glue refuses one handle twice
    crashed: bool = False  # or ran out of time


class Judge:
    def __init__(self, folder):
        self._forker = folder / "fork_server.so"
        source = Path(__file__).parent / "native" / "fork_server.c"
        subprocess.run([llvm.CLANG, "-shared", "-fPIC", source, "-o", self._forker], check=True)

    def verdicts(self, programs, texts, folder):
        source, bitcode = folder / "analysed.c", folder / "analysed.bc"
        source.write_text(PRELUDE + "".join(texts))
        declared = pipeline.declare(source)
        bitcode.write_bytes(declared.program.bitcode)
        requests = [folder / f"{program.seed}.json" for program in programs]
        for program, path in zip(programs, requests, strict=True):
            path.write_bytes(msgspec.json.encode(_request(declared, program.prefix, bitcode)))
        done = subprocess.run(
            [native.tool("engine"), *requests],
            env=os.environ
            | {"LD_PRELOAD": self._forker.name, "LD_LIBRARY_PATH": self._forker.parent},
            stdout=subprocess.PIPE,
            check=True,
        )
        statuses = [int(status) for status in done.stdout.split()]
        return [
            Verdict(crashed=True) if status else _verdict(Path(f"{path}.answer").read_bytes())
            for path, status in zip(requests, statuses, strict=True)
        ]


def _request(declared, prefix, bitcode):
    def own(items):
        return [each for each in items if each.name.startswith(prefix)]

    whole = declared.interface
    interface = replace(
        whole,
        entries=own(whole.entries),
        kinds=own(whole.kinds),
        timing_ok={name: why for name, why in whole.timing_ok.items() if prefix in name},
    )
    program = replace(declared.program, functions=own(declared.program.functions))
    request = engine._request(program, interface, optimised=False, memoise=True)
    return replace(request, bitcode=str(bitcode), steps=_MOST_STEPS)


def _verdict(answer):
    analysis = msgspec.json.decode(answer, type=Analysis)
    return Verdict(
        findings=[(finding.rule, finding.message) for finding in analysis.findings],
        zeroes=bool(analysis.zeroed),
        writers=frozenset(entry.name for entry in analysis.entries if entry.written_handles),
    )
