"""A back end that requires optional instructions, and PSTATE.DIT."""

import shutil
from pathlib import Path

import pytest

from partitioner.base.errors import UsageError
from partitioner.board import run_script
from partitioner.build import for_board
from partitioner.spec import loader
from tests.support.services import ROOT, partitioner, plant

HERE = Path(__file__).parent
SPEC = HERE / "cpu.split"
MLKEM = ROOT / "spec/mlkem768.split"
READ_DIT = r'{ uint64_t dit; __asm__ volatile("mrs %0, s3_3_c4_c2_5" : "=r"(dit)); *seen = !!dit; }'


@pytest.fixture
def hardened(request):
    if not request.config.getoption("--all-boards"):
        pytest.skip("`make test-targets` builds this board")
    return "hardened"


def run(generated, tmp_path, kind, *faults):
    generated = shutil.copytree(generated, tmp_path / "generated")
    for file, pattern, fault in faults:
        plant(generated / file, pattern, fault)
    built = for_board.build(generated, tmp_path, kind)
    files = {"/bin/cpu": built.link([HERE / "cpu_host.c"], tmp_path / "cpu")}
    return run_script("cpu", tas=[built.ta], files=files, kind=kind).check().decode()


def test_such_a_back_end_is_chosen_only_by_name():
    assert (loader.load(MLKEM).backend, loader.load(MLKEM).features) == ("neon", [])
    assert loader.load(SPEC).backend == "plain"
    assert loader.load(MLKEM, "sha3").features == ["sha3"]
    with pytest.raises(UsageError, match="`sha3` requires `sha3`, and the TA is for armv7"):
        loader.load(MLKEM, "sha3", "armv7")


@pytest.mark.parametrize(
    ("backend", "host", "said"),
    [
        ("sha3", "aarch64", "CPU_ERROR_CPU CPU_ERROR_CPU"),
        ("dit", "aarch64", "CPU_ERROR_CPU CPU_ERROR_CPU"),
        ("sha3", "armv7", "CPU_ERROR_ARGUMENT CPU_ERROR_CPU"),  # every entry needs a session
    ],
)
def test_a_processor_without_them_gives_a_named_error(services, tmp_path, backend, host, said):
    generated = services.generate(SPEC, "--backend", backend, "--host-target", host)
    assert run(generated, tmp_path, "default") == said


@pytest.mark.parametrize("backend", ["sha3", "dit"])
def test_the_ta_does_not_start_for_a_host_that_does_not_look(services, tmp_path, backend):
    generated = services.generate(SPEC, "--backend", backend, "--host-target", "aarch64")
    blind = ("host/split_api.c", r"\.hwcaps = \w+", ".hwcaps = 0")
    assert run(generated, tmp_path, "default", blind) == "CPU_OK CPU_ERROR_DEAD"


def test_a_service_with_sha3_intrinsics_passes_the_gate(tmp_path):
    flags = " ".join(f'flags {side} "-march=armv8.2-a+sha3";' for side in ("source", "ta", "host"))
    spec = f'service mix; sources "mix.c"; backend fast {{ requires sha3; {flags} }}'
    (tmp_path / "mix.split").write_text(spec)
    (tmp_path / "mix.c").write_text(
        "#include <arm_neon.h>\n#include <split.h>\n"
        "SPLIT_ENTRY SPLIT_TA void mix(SPLIT_OUT uint64_t out[2], SPLIT_IN const uint64_t in[6])\n"
        "{ vst1q_u64(out, veor3q_u64(vld1q_u64(in), vld1q_u64(in + 2), vld1q_u64(in + 4))); }\n"
    )
    done = partitioner("build", "mix.split", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_waiver_holds_with_a_dev_kit_that_has_no_debug_information(tmp_path, hardened):
    (tmp_path / "part.c").write_text(
        "#include <split.h>\nSPLIT_SECRET static unsigned key = 77777;\n"
        'SPLIT_TIMING_OK("a test") static unsigned by(unsigned n) { return key / (n | 1); }\n'
        'SPLIT_ENTRY void part(SPLIT_CHOSEN("any") unsigned n) { key += by(n); }\n'
    )
    done = partitioner("build", "part.c", "--board", hardened, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


_UNSET = ("ta/split_ta.c", r"split_fix_timing\(\);", "")
_UNREPORTED = ("ta/split_cpu.c", "feat_bti", "feat_none")


@pytest.mark.parametrize(
    ("backend", "faults", "seen"),
    [
        ("plain", [], "1 1"),
        ("sha3", [], "1 1"),
        ("plain", [_UNSET], "0 0"),
        ("plain", [_UNREPORTED], "0 0"),
        ("dit", [], "1 1"),
    ],
)
def test_each_call_has_dit_set(services, tmp_path, hardened, backend, faults, seen):
    generated = services.generate(SPEC, "--backend", backend)
    reading = ("ta/src/cpu.c", r"\*seen = \+\+calls;", READ_DIT)
    assert run(generated, tmp_path, hardened, reading, *faults) == f"CPU_OK CPU_OK {seen}"
