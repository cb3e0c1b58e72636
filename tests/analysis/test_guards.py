"""Which accesses get a guard, which a finding, and what a waiver covers.

In guards/, a comment beside a line says `// guarded`, or `// RULE[: part of the message]`.
"""

import random
import re
from pathlib import Path

import pytest

from partitioner import pipeline
from partitioner.analyzer import guards
from partitioner.base.errors import InputError

HERE = Path(__file__).parent / "guards"


def analysed(path: Path):
    declared = pipeline.declare(path, HERE / "externals.split", includes=[HERE])
    return guards.analyse(declared.program, declared.interface)


@pytest.mark.parametrize("path", sorted(HERE.glob("*.c")), ids=lambda path: path.stem)
def test_outcomes_are_those_written_beside_the_lines(path):
    analysis = analysed(path)
    expected = {
        number: comment.groups("")
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if (comment := re.search(r"// ([a-z-]+)(?:: (.*))?$", line))
    }
    found = {guard.location.line: ("guarded", "") for guard in analysis.guards}
    for finding in analysis.findings:
        part = expected.get(finding.line, ("", ""))[1]
        # A guard that was tried must not count as a refusal by the policy.
        tried = path.stem == "refused" and found.get(finding.line) == ("guarded", "")
        found[finding.line] = ("tried" if tried else finding.rule, part * (part in finding.message))
    assert found == expected


TERMS = (
    "r * cols + c",
    "c * rows + r",
    "r * rows + c",
    "(r + 1) * cols",
    "r * c",
    "(r ^ c) + rows",
)


def test_no_access_that_can_overrun_is_guarded(tmp_path):
    """Each random entry has few enough inputs to try them all."""
    draw, lines, overruns = random.Random(16), ['#include "common.h"'], {}
    for number in range(2, 42):
        side, area = draw.randint(4, 12), draw.randint(28, 35)
        test = f"rows * cols <= {area} && r {draw.choice(['<', '<', '<='])} rows && c < cols"
        index = draw.choice(TERMS)
        holds, value = (compile(each.replace("&&", "and"), "", "eval") for each in (test, index))
        inputs = (
            {"rows": rows, "cols": cols, "r": r, "c": c}
            for rows in range(side + 1)
            for cols in range(side + 1)
            for r in range(rows + 1)
            for c in range(cols)
        )
        overruns[number] = any(eval(holds, each) and eval(value, each) >= 32 for each in inputs)
        lines.append(
            f"SPLIT_ENTRY void f{number}(OUT, PLACE) "
            f"{{ if (rows <= {side} && cols <= {side} && {test}) out[{index}] = 1; }}"
        )
    (tmp_path / "random.c").write_text("\n".join(lines))
    analysis = analysed(tmp_path / "random.c")
    assert {each.line for each in analysis.findings} == {n for n in overruns if overruns[n]}
    assert not any(overruns[guard.location.line] for guard in analysis.guards)
    assert min(len(analysis.guards), len(analysis.findings)) >= 5


LIBRARY = """
#include <split.h>
SPLIT_ENTRY SPLIT_TA void f(SPLIT_OUT char out[4], SPLIT_CHOSEN("any") unsigned i)
{
    static const char table[4] = "abc";
    out[0] = table[i];
    out[1] = table[i] /* again */ + 1;
    out[i] = table[i % 4];
}
"""


def load(tmp_path, spec: str, code: str = LIBRARY):
    (tmp_path / "a.c").write_text(code)
    (tmp_path / "a.split").write_text(f'service a; sources "a.c";\n{spec}')
    return pipeline.load(tmp_path / "a.split")


@pytest.mark.parametrize("before", ["", "\ufeff/* é */\r\n\r\n"])
@pytest.mark.parametrize(
    ("access", "left"), [("out [ i ]", [6, 7]), ("table[i] + 1", [6, 8]), ("= table[i];", [7, 8])]
)
def test_a_spec_waives_one_place_wherever_it_moves(tmp_path, before, access, left):
    service = load(tmp_path, f'bounds_ok("a test") "{access}" in f;', before + LIBRARY)
    assert [each.line - before.count("\n") for each in service.findings] == left
    assert not service.warnings


@pytest.mark.parametrize(
    ("access", "message"),
    [
        ("table[i]", "`table\\[i\\]` 2 times, on lines 6, 7"),
        ("table[j]", "has no access `table\\[j\\]`"),
        ("", "has no access"),
        ("% 4", "only a part of an access"),
        ("table[i]; out[1]", "one statement at most"),
    ],
)
def test_a_spec_must_name_exactly_one_place(tmp_path, access, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, f'bounds_ok("a test") "{access}" in f;')


def test_what_comes_before_tells_two_statements_apart(tmp_path):
    code = LIBRARY.replace("out[0] = table[i];", "out[0] = table[i];\nout[0] = table[i];")
    every = len(load(tmp_path, "", code).findings)
    waiver = 'bounds_ok("a test") "table[i]; out[0] = table[i]" in f;'
    left = load(tmp_path, waiver, code).findings
    first = code[: code.index("out[0] = table[i];")].count("\n") + 1
    assert len(left) == every - 1
    assert first in [each.line for each in left]


def test_a_waiver_that_nothing_needs_is_reported(tmp_path):
    code = LIBRARY.replace("static const", 'SPLIT_BOUNDS_OK("idle") out[3] = 0; static const')
    service = load(tmp_path, 'bounds_ok("idle") "table[i % 4]" in f;', code)
    assert [(Path(each.file).name, each.line, each.message) for each in service.warnings] == [
        ("a.c", 5, "nothing needs this waiver"),
        ("a.split", 2, "nothing needs this waiver"),
    ]


def test_a_spec_can_take_waivers_back(tmp_path):
    code = LIBRARY.replace("out[0]", 'SPLIT_BOUNDS_OK("a test") out[0]')
    assert len(load(tmp_path, "", code).findings) == 2
    assert len(load(tmp_path, "ignore bounds_ok f;", code).findings) == 3


@pytest.mark.parametrize(
    ("old", "new"), [("SPLIT_TA", "{}"), ("out[0] = table[i];", "{} {{ out[0] = table[i]; }}")]
)
def test_the_macro_covers_no_function_and_no_block(tmp_path, old, new):
    with pytest.raises(InputError, match="one statement"):
        load(tmp_path, "", LIBRARY.replace(old, new.format('SPLIT_BOUNDS_OK("a test")')))
