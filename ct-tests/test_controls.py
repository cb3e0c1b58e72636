"""Which check catches which control. docs/studies/kyberslash.md has the same table."""

import json

import builds
import pytest

from tests.support.services import partitioner

# The rule, the build in which it leaks, and whether the source and the optimised IR show it.
CONTROLS = {
    "kyberslash1": ("secret-division", "aarch64 gcc Os", True),
    "kyberslash2": ("secret-division", "aarch64 gcc Os", True),
    "clangover": ("secret-branch", "x86-64 clang Os", False),
    "float_division": ("secret-division", "aarch64 gcc O2", True),
    "early_exit": ("secret-branch", "aarch64 gcc O2", True),
    "table_index": ("secret-index", "aarch64 gcc O2", True),
}


def rules(control, *arguments):
    done = partitioner(*arguments, builds.HERE / "controls" / f"{control}.c", "--format", "json")
    assert done.returncode in (0, 1), done.stderr
    report = json.loads(done.stdout)
    findings = [f for result in report.get("results", [report]) for f in result["findings"]]
    assert done.returncode == bool(findings)
    assert all(finding["file"].endswith(f"{control}.c") for finding in findings)
    return {finding["rule"] for finding in findings}


def traced(control, build):
    target, compiler, level = build.split()
    cell = ["--target", target, "--compiler", compiler, "--level", level]
    return rules(control, "ct", "--only", "trace", *cell)


def test_every_control_is_listed():
    assert set(CONTROLS) == {path.stem for path in builds.CONTROLS}


@pytest.mark.parametrize("control", CONTROLS)
def test_trace_check_catches_it(control):
    rule, build, _ = CONTROLS[control]
    assert traced(control, build) == {rule}


@pytest.mark.parametrize("command", [["--annotate"], ["ct", "--only", "static"]], ids=" ".join)
@pytest.mark.parametrize("control", CONTROLS)
def test_analysis_catches_what_is_there_before_code_generation(control, command):
    rule, _, visible = CONTROLS[control]
    assert rules(control, *command) == ({rule} if visible else set())


@pytest.mark.parametrize("build", ["armv7 gcc Os", "cortex-m4 gcc Os", "x86-64 gcc Os"])
def test_kyberslash_is_caught_on_other_processors(build):
    assert traced("kyberslash1", build) == {"secret-division"}


@pytest.mark.parametrize(
    ("control", "build"), [("kyberslash1", "aarch64 gcc O2"), ("clangover", "x86-64 gcc Os")]
)
def test_trace_is_clean_where_the_compiler_adds_no_leak(control, build):
    assert traced(control, build) == set()
