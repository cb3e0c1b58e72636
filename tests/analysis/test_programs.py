"""Accepted and rejected programs. A comment beside a line names the finding that it must get.

    // RULE[: part of the message]    on this line
    // RULE, elsewhere[: ...]         on another line, with this entry named
    // zeroed                         this local is zeroed by the generator

No other finding may appear.
"""

import re
from pathlib import Path

import pytest

from partitioner import pipeline
from partitioner.analyzer import engine
from partitioner.model.analysis import RULES

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.c"))
EXPECTED = re.compile(rf"// ({'|'.join(RULES)})(, elsewhere)?(?:: (.*))?$")


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_findings_are_those_written_beside_the_lines(path):
    declared = pipeline.declare(path)
    analysis = engine.analyse(declared.program, declared.interface)
    lines = dict(enumerate(path.read_text().splitlines(), 1))

    unmatched, missing, entry = list(analysis.findings), [], ""
    for number, line in lines.items():
        if named := re.match(r"(?:SPLIT_ENTRY|WAIVED) [\w ]+ (\w+)\(", line):
            entry = named[1]
        if not (expected := EXPECTED.search(line)):
            continue
        rule, elsewhere, message = expected.groups("")
        found = [
            finding
            for finding in unmatched
            if finding.rule == rule
            and message in finding.message
            and (finding.entry == entry if elsewhere else finding.line == number)
        ]
        if found:
            unmatched.remove(found[0])
        else:
            missing.append(f"{number}: {line.strip()}")
    unexpected = [f"{f.line}: {f.rule} in {f.entry}: {f.message}" for f in unmatched]
    assert not missing + unexpected, "\n".join(["missing:", *missing, "unexpected:", *unexpected])

    zeroed = {number for number, line in lines.items() if line.endswith("// zeroed")}
    assert {note.location.line for note in analysis.zeroed} == zeroed
    assert all(f.fix and (f.trace or f.rule == "unsupported") for f in analysis.findings)

    unremembered = engine.analyse(declared.program, declared.interface, memoise=False)
    assert [(f.rule, f.entry) for f in unremembered.findings] == [
        (f.rule, f.entry) for f in analysis.findings
    ]
