"""The emitted TA is analysed again, and faults planted in it are found."""

from pathlib import Path

import pytest

from partitioner import pipeline, recheck
from tests.support.services import ROOT, partitioner

SERVICES = Path(__file__).parent / "services"

COPY_TEXT = "split_copy(frame + at_text, shared + at_text, length_text);"
COPY_OUT = "split_copy(shared + at_out, frame + at_out, bytes_out);"
REPLY = "without a release"

# Each replaces the last occurrence of some text in split_ta.c.
FAULTS = {
    "a buffer is fetched twice": (COPY_TEXT, COPY_TEXT * 2, "read twice"),
    "a length is fetched twice": (
        "length_text = value_size;",
        "length_text = split_get(shared + at_size, 8);",
        "read twice",
    ),
    "an output is read from the host": (
        COPY_TEXT,
        COPY_TEXT + "split_copy(frame + at_out, shared + at_out, 16);",
        "not an input",
    ),
    "the service is given shared memory": (
        "frame + at_text, value_size",
        "(char *)shared + at_text, value_size",
        "private copy",
    ),
    "shared memory is read in place": (
        COPY_TEXT,
        "frame[at_text] = shared[at_text];",
        "forged-input",
    ),
    "an unendorsed input is taken for a chosen one": (
        COPY_TEXT,
        COPY_TEXT + "frame[at_text] = frame[at_hint];",
        "forged-input",
    ),
    "a handle of another kind": ("KIND_key, handle_k", "KIND_other, handle_k", "wrong kind"),
    "the key is copied to a release": (
        COPY_OUT,
        "split_copy(shared + at_out, object_k, 16);",
        "secret-leak",
    ),
    "a release is copied to a plain output": (
        "shared + at_echo, frame + at_echo",
        "shared + at_echo, frame + at_out",
        REPLY,
    ),
    "a copy is too long": (
        "frame + at_echo, bytes_echo",
        "frame + at_echo - 17, 16",
        REPLY,
    ),
    "shared memory is written in place": (COPY_OUT, COPY_OUT + "shared[9] = object_k[0];", REPLY),
    "a status holds a secret": (
        "split_put(shared, 8, status);",
        "split_put(shared, 8, status + object_k[0]);",
        REPLY,
    ),
    "a branch on the key": (COPY_OUT, f"if (object_k[0]) {COPY_OUT}", "secret-branch"),
    "an imported key is not wiped": (
        "split_close(session, new_o, false);\n\tsplit_wipe(frame, BLOCK_import);",
        "",
        "stays in the TA's frame",
    ),
}


def emitted(path: Path):
    service = pipeline.load(path)
    return service, pipeline.emit(service, allow_unsound=True)


@pytest.fixture(scope="module")
def seal():
    return emitted(SERVICES / "seal.c")


@pytest.mark.parametrize("name", ["seal.c", "forms.split", "vault.split", "relay.split"])
def test_generated_tas_are_clean(name, tmp_path):
    assert recheck.check(*emitted(SERVICES / name), tmp_path).findings == []


@pytest.mark.parametrize("fault", FAULTS)
def test_planted_fault(seal, fault, tmp_path):
    (service, files), (old, new, expected) = seal, FAULTS[fault]
    before, found, after = files["ta/split_ta.c"].rpartition(old)
    assert found
    findings = recheck.check(
        service, {**files, "ta/split_ta.c": before + new + after}, tmp_path
    ).findings
    assert any(expected in f"{finding.rule} {finding.message}" for finding in findings), findings


def test_a_fault_of_the_rewriter_is_found(seal, tmp_path):
    service, files = seal
    source = files["ta/src/seal.c"].replace("= hint[0]", "= k->bytes[0]")
    [finding] = recheck.check(service, {**files, "ta/src/seal.c": source}, tmp_path).findings
    assert finding.rule == "secret-leak"


def test_a_cached_value_may_be_released(tmp_path):
    service, files = emitted(ROOT / "tests/placement/programs/passive.split")
    assert service.halves.plan.caches
    assert recheck.check(service, files, tmp_path).findings == []


def test_a_cached_position_keeps_its_range(tmp_path):
    service, files = emitted(SERVICES / "sponge.c")
    assert service.halves.plan.caches
    assert recheck.check(service, files, tmp_path).findings == []


def test_a_position_that_the_cache_spoils_is_found(tmp_path):
    service, files = emitted(SERVICES / "sponge.c")
    source = files["ta/src/sponge.c"]
    assert source.count("_ready = 1;") == 1
    spoilt = source.replace("_ready = 1;", "_ready = 1; ((char *)split_key_cache)[201] = 1;")
    findings = recheck.check(service, {**files, "ta/src/sponge.c": spoilt}, tmp_path).findings
    assert {finding.rule for finding in findings} == {"out-of-bounds"}


def test_what_a_passive_host_sends_is_forged_to_an_active_one(tmp_path):
    service, files = emitted(SERVICES / "relay.split")
    model = files["service.json"].replace('"passive": true', '"passive": false')
    findings = recheck.check(service, {**files, "service.json": model}, tmp_path).findings
    assert {finding.rule for finding in findings} == {"forged-input"}


@pytest.mark.stress
def test_shipped_services(stress):
    sound = [spec for spec in sorted(ROOT.glob("spec/*.split")) if "published" not in spec.name]
    for spec in sound if stress else [ROOT / "spec/mlkem512-core.split"]:
        done = partitioner("recheck", spec)
        assert (done.returncode, done.stderr) == (0, ""), done.stdout
