"""What the analysis saw of flags and header folders must be what the halves are built with."""

import json

import pytest

from partitioner import pipeline
from partitioner.base.errors import UsageError
from partitioner.model.program import Source
from partitioner.model.target import DEFINED_BEHAVIOUR
from partitioner.spec import dialect
from tests.support.sources import emit, run, write


def flags_for(*each_source, own=""):
    sources = [Source(f"/{n}.c", tuple(flags.split())) for n, flags in enumerate(each_source)]
    flags = dialect.for_half(sources, "ta", own.split())
    assert flags[: len(DEFINED_BEHAVIOUR)] == list(DEFINED_BEHAVIOUR)
    return " ".join(flags[len(DEFINED_BEHAVIOUR) :])


@pytest.mark.parametrize(
    ("sources", "carried"),
    [
        (["-DA -Ib -O3 -std=c99"], ""),
        (["-fwrapv", "-fms-extensions -fwrapv", ""], "-fms-extensions"),
        (["-fwrapv -fno-wrapv"], ""),
        (["-fsigned-char", "-fno-unsigned-char"], "-fsigned-char"),
        (["-fsigned-char -funsigned-char", ""], ""),
        (["-march=armv8-a+crypto"], "-march=armv8-a+crypto"),
    ],
)
def test_flags_that_change_meaning_are_carried(sources, carried):
    assert flags_for(*sources) == carried


@pytest.mark.parametrize(
    ("sources", "own", "cause"),
    [
        (["-fsigned-char", ""], "", "`char` is signed in /0.c but not in /1.c"),
        ([""], "-fsigned-char", "another sign"),
        (["-fsigned-char"], "-funsigned-char", "another sign"),
        (["-fpack-struct=2"], "", "/0.c has -fpack-struct=2"),
        ([""], "-fshort-enums", "`flags ta` has -fshort-enums"),
    ],
)
def test_a_half_that_would_differ_from_what_was_analysed_is_refused(sources, own, cause):
    with pytest.raises(UsageError, match=cause):
        flags_for(*sources, own=own)


def test_the_folder_of_a_c_library_stays_a_system_folder(tmp_path):
    write(tmp_path, {"libc/string.h": ""})
    flags = ["-isystem/vendor", "-isystem", f"{tmp_path}/libc", "-Iown"]
    assert dialect.with_own_headers(flags) == (*flags[1:], "-I/vendor")


def test_a_database_brings_its_dialect_and_its_system_headers(tmp_path):
    command = "cc -march=x86-64 -fms-extensions -isystem vendor -c a.c"
    files = {
        "vendor/sdk/answer.h": "static inline int answer(void) { return 42; }",
        "a.c": "#include <sdk/answer.h>\nint f(void) { return answer(); }",
        "db.json": json.dumps([{"directory": ".", "file": "a.c", "command": command}]),
        "a.split": 'service a; compile_commands "db.json"; flags ta "-O3"; entry f;',
    }
    write(tmp_path, files)
    declared = pipeline.declare(tmp_path / "a.split")
    both = [*DEFINED_BEHAVIOUR, "-fms-extensions"]
    assert declared.interface.flags == {"ta": [*both, "-O3"], "host": both}
    assert run(tmp_path, emit(declared.program, ["f"])) == 42


ASSERTING = "#include <assert.h>\nint f(void) { int runs = 0; assert(++runs); return runs; }"


@pytest.mark.parametrize(("statement", "runs"), [("", 1), ("define NDEBUG;", 0)])
def test_an_assert_runs_if_the_analysis_saw_it_whatever_the_build_defines(
    tmp_path, statement, runs
):
    write(
        tmp_path, {"a.c": ASSERTING, "a.split": f'service a; sources "a.c"; {statement} entry f;'}
    )
    half = emit(pipeline.declare(tmp_path / "a.split").program, ["f"])
    half.files["a.c"] = "#define NDEBUG\n" + half.files["a.c"]
    assert run(tmp_path, half) == runs


def test_a_macro_of_one_half_must_not_change_its_code(tmp_path):
    spec = 'service a; sources "a.c"; flags ta "-DNDEBUG -DUNUSED {}"; entry f; pin ta f;'
    write(
        tmp_path, {"a.c": ASSERTING, "a.split": spec.format(""), "b.split": spec.format("-Druns")}
    )
    assert not pipeline.load(tmp_path / "a.split").findings
    with pytest.raises(UsageError, match="`flags ta` defines `runs`"):
        pipeline.load(tmp_path / "b.split")
