"""Guards in generated code: on the board, under the checks, and in the report."""

import json
import re
from pathlib import Path

import pytest

from partitioner import pipeline, recheck
from tests.support.services import ROOT, partitioner

SPEC = Path(__file__).parent / "services/guarded.split"


@pytest.fixture(scope="module")
def emitted():
    service = pipeline.load(SPEC)
    return service, pipeline.emit(service)


def test_a_guard_that_fails_ends_the_call(board, example):
    example("guarded").install(board)
    result = board.run(["guarded"])
    assert (result.status, result.stdout, result.stderr) == (0, b"", b"")


def test_the_emitted_code_is_proved(emitted, tmp_path):
    assert recheck.check(*emitted, tmp_path).findings == []


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("src/guarded.c", "= t->cells[split_at_most(dial(), 7)]", "= t->cells[dial()]"),
        ("src/guarded.c", "split_at_most(dial(), 8)", "split_at_most(dial(), 9)"),
        ("split_bounds.h", "split_value > split_most", "0"),
    ],
)
def test_a_missing_guard_is_found(emitted, tmp_path, file, old, new):
    service, files = emitted
    assert old in files[f"ta/{file}"]
    planted = {**files, f"ta/{file}": files[f"ta/{file}"].replace(old, new)}
    assert {f.rule for f in recheck.check(service, planted, tmp_path).findings} == {"out-of-bounds"}


def test_the_report_lists_guards_and_waivers(emitted):
    files = emitted[1]
    report = json.loads(files["report.json"])
    assert (report["accesses"]["guarded"], report["accesses"]["waived"]) == (8, 1)
    assert {"function": "poke", "text": "memset(t->cells, 'x', dial())"}.items() <= (
        report["guards"][2].items()
    )
    assert "the tests pass few rows" in files["report.html"]
    assert "t-&gt;cells[dial()]" in files["report.html"]


def test_annotate_lists_them_too():
    shown = partitioner("--annotate", SPEC).stdout
    assert re.search(r"\d+ proved, 8 guarded, 1 waived", shown)
    assert re.search(r"guard +\S+guarded.c:\d+, in count: tally\[dial\(\)\]", shown)
    assert re.search(r"waiver +\S+guarded.c:\d+, in row: the tests pass few rows", shown)


def test_ml_kem_has_no_guard():
    report = json.loads((ROOT / "generated/mlkem768/report.json").read_text())
    assert (report["guards"], report["waivers"]) == ([], [])


AWKWARD = {
    "a.split": """service awkward; sources "a.c"; persistent uses; accept rollback("a test");
        external level { returns public; body ta, host "level.c"; }""",
    "level.c": "unsigned long level(void);\nunsigned long level(void) { return 9; }",
    "shape.h": """#include <stdint.h>
        #define LEAST(a, b) ((a) < (b) ? (a) : (b))
        #define SHAPE ANY uint8_t rows, ANY uint8_t cols, ANY uint8_t r, ANY uint8_t c
        #define INSIDE (rows * cols <= 16 && r < rows && c < cols)
        static const uint8_t order[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};
        static inline uint8_t ordered(unsigned at) { return LEAST(order[at], 7); }""",
    "a.c": """\ufeff#include <split.h>
        #include <string.h>
        #include "shape.h"
        #define ANY SPLIT_CHOSEN("any")
        typedef struct { uint8_t seed[16]; } key;
        unsigned long level(void);
        SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
        static uint32_t uses;
        SPLIT_ENTRY void make(SPLIT_NEW key *k) { entropy(k->seed, 16); }
        static void expand(uint8_t wide[16], const key *k) {
            memcpy(wide, k->seed, 16);
            for (unsigned i = 0; i < 4000; i++)
                wide[i % 16] = (uint8_t)(wide[i % 16] * 5 + wide[(i + 1) % 16]);
        }
        SPLIT_ENTRY void cached(SPLIT_RELEASE("a tag") uint8_t out[1],
                                SPLIT_HANDLE const key *k, SHAPE) {
            uint8_t wide[16];
            expand(wide, k);
            if (INSIDE) out[0] = wide[r * cols /* é */ +
                                      c] * wide[ordered(c * rows + r)];
        }
        SPLIT_ENTRY void nested(SPLIT_OUT uint32_t out[16], SHAPE) {
            const uint32_t words[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
            if (!INSIDE) return;
            memcpy(out + r * cols, &words[r * cols], 4 * cols);
            out[0] >>= 31 / (16 - r * cols - c);
        }
        SPLIT_ENTRY void overruns(SPLIT_OUT uint8_t out[8]) { out[level()] = 1; }
        SPLIT_ENTRY void counts(SPLIT_OUT uint8_t out[8]) {
            uses++;
            SPLIT_DECLASSIFY(out, 8, "a test");
            out[level()] = 1;
        }""",
}


def test_guards_keep_the_meaning_and_a_failing_one_is_reported(tmp_path):
    folder = tmp_path / "a folder"
    folder.mkdir()
    for name, text in AWKWARD.items():
        (folder / name).write_text(f"{text}\n", newline="\r\n")
    done = partitioner("build", "a.split", "-o", "out", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    ended = re.findall(r"a guard ended `(\w+)\(", done.stdout + done.stderr)
    assert sorted(ended) == ["counts", "overruns"]
    model = json.loads((folder / "out/service.json").read_text())
    assert model["kinds"][0]["slot_size"] > model["kinds"][0]["cache_offset"]
    assert not any("counts" in thunk for thunk in model["recovering"])
