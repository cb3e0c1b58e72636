"""Every way to a signature: its checks, its keys, and the report that names it."""

import base64
import hashlib
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, utils

from partitioner.board import provision
from tests.board.keys import verifies

TAG = """#include <split.h>
#include <stddef.h>
#include <stdint.h>
typedef struct { uint8_t bytes[16]; } key;
SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
SPLIT_ENTRY void make(SPLIT_NEW key *k) { entropy(k->bytes, 16); }
SPLIT_ENTRY void tag(SPLIT_RELEASE("a tag") uint8_t out[SIZE], SPLIT_HANDLE const key *k,
                     SPLIT_CHOSEN("any") uint8_t in)
{
	for (int i = 0; i < SIZE; i++)
		out[i] = (k->bytes[i] ^ in) * k->bytes[15 - i] + k->bytes[(i + 3) % 16];
}
"""


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def report(folder: Path) -> dict:
    return json.loads((folder / "report.json").read_text())


@pytest.fixture(scope="module")
def tagged(project, tool):
    (project / "tag.c").write_text(TAG)
    done = tool("build", "tag.c", "-DSIZE=8")
    assert done.returncode == 0, done.stderr
    return project / "build/tag"


@pytest.fixture(scope="module")
def device(project):
    shutil.copytree(provision.images().dev_kit, project / "device kit")
    return {"TA_DEV_KIT_DIR": "device kit"}


def planted(project: Path, name: str) -> Path:
    """A copy of the generated folder whose TA divides by a key."""
    copy = shutil.copytree(project / "generated/tag", project / name)
    source = copy / "ta/src/tag.c"
    source.write_text(source.read_text().replace("* k->bytes[15 - i]", "/ (k->bytes[15 - i] | 1)"))
    return copy


def test_the_report_names_the_binary_and_all_that_made_it(tagged, project):
    facts = report(tagged)
    [ta], [elf] = tagged.glob("*.ta"), tagged.glob("*.stripped.elf")
    binary = facts["binary"]
    assert (binary["ta_sha256"], binary["elf_sha256"]) == (sha256(ta), sha256(elf))
    assert {"file": "tag.c", "sha256": sha256(project / "tag.c")} in facts["sources"]
    assert (facts["verdict"]["result"], facts["macros"]) == ("passed", ["-DSIZE=8"])
    assert binary["versions"]["dev kit"].startswith("OP-TEE 4.5,")
    assert binary["weakened"] == ["the signing key is OP-TEE's public test key"]
    assert str(project) not in json.dumps(facts, ensure_ascii=False)


@pytest.mark.parametrize("way", [[], ["--digest"], ["--stitch", "tag.c"]], ids=str)
def test_a_fault_in_a_generated_folder_is_never_signed(tagged, project, tool, way):
    folder = planted(project, f"edited{len(way)}")
    before = {path.name: sha256(path) for path in tagged.glob("*.*") if path.is_file()}
    done = tool("build", folder, *way)
    assert (done.returncode, "error[secret-division]" in done.stderr) == (1, True), done.stderr
    assert {path.name: sha256(path) for path in tagged.glob("*.*") if path.is_file()} == before
    refused = report(tagged / "refused")
    assert (refused["verdict"]["result"], refused["binary"]["ta_sha256"]) == ("failed", None)
    assert "the generated folder was edited: `ta/src/tag.c`" in refused["binary"]["weakened"]


def test_a_generated_folder_needs_the_source_that_gave_it(tagged, project, tool, tmp_path):
    for name in provision.BOARD_FOLDER, "hooks":
        (tmp_path / name).symlink_to(provision.images().folder.with_name(name))
    elsewhere = {"PARTITIONER_CACHE": str(tmp_path)}
    build = ["build", "generated/tag", "--build-dir", "again"]
    for options, cause in [([], "--from"), (["--from", "tag.c", "-DSIZE=4"], "generate it again")]:
        done = tool(*build, *options, env=elsewhere)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    done = tool(*build, "--from", "tag.c", "-DSIZE=8", "--skip", "trace", env=elsewhere)
    assert done.returncode == 0, done.stderr
    assert report(project / "again")["verdict"]["result"] == "incomplete"
    assert (
        report(project / "again")["binary"]["elf_sha256"] == report(tagged)["binary"]["elf_sha256"]
    )


def test_the_environment_s_flags_are_reported_or_refused(tagged, project, tool):
    build = ["build", "generated/tag", "--build-dir", "flagged"]
    for flag in ("-fsigned-char", "-fshort-enums", "-fno-wrapv"):
        done = tool(*build, env={"CFLAGS": f"-pipe {flag}"})
        assert (done.returncode, f"$CFLAGS has {flag}" in done.stderr) == (2, True), done.stderr
    assert tool(*build, env={"CFLAGS": "-pipe"}).returncode == 0
    assert "`CFLAGS=-pipe` reached" in report(project / "flagged")["binary"]["weakened"][0]


AFTER_A_BRANCH = """
static void hex(char *text, const uint8_t *tag)
{
    for (int i = 0; i < 8; i++) {
        text[2 * i] = "0123456789abcdef"[tag[i] >> 4];
        text[2 * i + 1] = "0123456789abcdef"[tag[i] & 15];
    }
}

static void mac(uint8_t *tag, const key *k, const uint8_t *in)
{
    for (int i = 0; i < 8; i++) {
        uint8_t a = in[i];
        for (int j = 0; j < 16; j++)
            a = (a ^ k->bytes[j]) * 5 + (a >> 3);
        tag[i] = a;
    }
}

SPLIT_ENTRY void name(SPLIT_OUT char text[16], SPLIT_HANDLE const key *k,
                      SPLIT_CHOSEN("any") const uint8_t in[8])
{
    uint8_t tag[8];
    mac(tag, k, in);
    if (in[0] & 1)
        tag[0] ^= k->bytes[1] * k->bytes[2];
    SPLIT_DECLASSIFY(tag, 8, "a tag");
    if (in[1] != 7)
        hex(text, tag);
    static int calls;
    calls++;
}
"""


def test_a_declassification_that_a_jump_blurs_is_built_with_its_nop(project, tool):
    (project / "named.c").write_text(TAG + AFTER_A_BRANCH)
    done = tool("build", "named.c", "-DSIZE=8")
    assert done.returncode == 0, done.stderr
    assert report(project / "build/named")["verdict"]["result"] == "passed"
    assert list(project.glob("build/named/.halves/padded*"))


def test_builds_at_once_do_not_mix(tagged, project, tool):
    def build(size: int) -> str:
        done = tool("build", "tag.c", f"-DSIZE={size}", "-o", "both", "--build-dir", f"b{size}")
        assert done.returncode == 0, done.stderr
        return (project / f"b{size}/include/tag.h").read_text()

    with ThreadPoolExecutor() as pool:
        headers = list(pool.map(build, [4, 6]))
    assert [re.search(r"out\[(\d+)\]", header)[1] for header in headers] == ["4", "6"]


def test_a_ta_of_the_users_own_makefiles_is_checked(tagged, project, tool, key, tmp_path):
    def made(generated: Path) -> Path:
        folder = shutil.copytree(generated / "ta", tmp_path / generated.name)
        options = [f"TA_DEV_KIT_DIR={provision.images().dev_kit}", f"PYTHON3={sys.executable}"]
        options.append(f"CROSS_COMPILE={provision.CROSS_PREFIX}")
        subprocess.run(["make", "-s", "O=out", *options], cwd=folder, check=True)
        return next(folder.glob("out/*.ta"))

    good, bad = made(project / "generated/tag"), made(planted(project, "own"))
    check = ["check", "tag.c", "-DSIZE=8"]
    done = tool(*check, good, "--key", provision.images().dev_kit / "keys/default_ta.pem")
    assert done.returncode == 0, done.stderr
    assert report(tagged / "checked")["binary"]["ta_sha256"] == sha256(good)
    assert report(tagged / "checked")["verdict"]["result"] == "passed"
    assert tool(*check, bad).returncode == 1
    rows = report(tagged / "checked")["verdict"]["checks"]
    assert {row["check"]: row["status"] for row in rows}["recheck"] == "incomplete"
    (project / "short.ta").write_bytes(good.read_bytes()[:-1])
    for arguments, cause in [
        ([*check, bad, "--elf", good.with_suffix(".elf")], "is not the program in"),
        ([*check, good, "--key", "our key.pub"], "is not signed by"),
        ([*check, "short.ta"], "is damaged"),
        ([*check, "tag.c"], "is not a signed TA"),
        (["check", "tally", good], "but `tally` is version 1 of"),
    ]:
        done = tool(*arguments)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_a_device_gets_no_published_key_unasked(tagged, project, tool, device):
    build = ["build", "generated/tag", "--build-dir", "device"]
    done = tool(*build, env=device)
    assert (done.returncode, "a key that OP-TEE publishes" in done.stderr) == (2, True)
    assert not list(project.glob("device/*.ta"))
    assert tool(*build, "--allow-test-key", env=device).returncode == 0


def test_a_device_gets_unsound_code_only_if_asked_again(project, tool, device, key):
    (project / "leaky.c").write_text(TAG.replace('SPLIT_RELEASE("a tag")', "SPLIT_OUT"))
    assert tool("generate", "leaky.c", "-DSIZE=8", "--allow-unsound").returncode == 0
    build = ["build", "generated/leaky", "--key", "our key.pem"]
    done = tool(*build, env=device)
    assert (done.returncode, "pass --allow-unsound again" in done.stderr) == (2, True), done.stderr
    assert not list(project.glob("build/leaky/*.ta"))
    assert tool(*build, "--allow-unsound", env=device).returncode == 0
    assert list(project.glob("build/leaky/*.ta")) and report(project / "build/leaky")["unsound"]


def test_a_device_stores_nothing_under_a_derived_uuid(tagged, project, tool, device, key):
    spec = 'service tag;\nsources "tag.c";\ndefine SIZE = 8;\nkind key { store; }\n'
    (project / "tag.split").write_text(spec)
    build = ["build", "tag.split", "-o", "stored", "--build-dir", "stores", "--key", "our key.pem"]
    done = tool(*build, env=device)
    line = f'uuid "{report(tagged)["uuid"]}";'
    assert (done.returncode, line in done.stderr) == (2, True), done.stderr
    (project / "tag.split").write_text(spec + line)
    older = project / "stores/00000000-0000-0000-0000-000000000001.ta"
    older.parent.mkdir(exist_ok=True)
    older.touch()
    assert tool(*build, env=device).returncode == 0
    assert not older.exists()
    facts = report(project / "stores")
    public = serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    fingerprint = hashlib.sha256(key.public_key().public_bytes(*public)).hexdigest()
    assert facts["binary"]["key_sha256"] == fingerprint
    assert "tag_key_store" in [command["api"] for command in facts["storage"]["commands"]]


def test_a_users_kit_compiler_and_key(built, project, tool, key):
    shutil.copytree(provision.images().dev_kit, project / "vendor kit")
    (project / "vendor tools").mkdir()
    for program in Path("/usr/bin").glob("aarch64-linux-gnu-*"):
        name = program.name.replace("aarch64-linux-gnu", "vendor")
        (project / "vendor tools" / name).symlink_to(program)
    variables = {"TA_DEV_KIT_DIR": "vendor kit", "CROSS_COMPILE": "vendor tools/vendor-"}
    done = tool("build", "generated/tally", env={**variables, "TA_SIGN_KEY": "our key.pem"})
    assert done.returncode == 0, done.stderr
    assert "test key" not in done.stderr
    assert verifies(project, "our key.pub")
    assert "vendor tools/vendor-gcc" in (project / "build/tally/toolchain.mk").read_text()
    assert not (project / "build/tally/signed-with-test-key").exists()


def test_a_kit_for_another_target_is_refused(built, project, tool):
    kit = shutil.copytree(provision.images().dev_kit, project / "arm kit")
    settings = kit / "mk/conf.mk"
    settings.write_text(settings.read_text().replace("ta_arm64", "ta_arm32"))
    done = tool("build", "generated/tally", "--build-dir", "arm", env={"TA_DEV_KIT_DIR": "arm kit"})
    assert done.returncode == 2
    assert "is for ta_arm32, but the service was analysed for aarch64" in done.stderr
    assert not list(project.glob("arm/*.ta"))


def test_offline_signing(built, project, tool, key):
    public = {"TA_PUBLIC_KEY": "our key.pub"}
    assert tool("build", "generated/tally", "--digest", env=public).returncode == 0
    assert not list(project.glob("build/tally/*.ta"))
    [digest] = project.glob("build/tally/*.dig")
    scheme = padding.PSS(padding.MGF1(hashes.SHA256()), 32), utils.Prehashed(hashes.SHA256())
    (project / "bad.sig").write_bytes(key.sign(bytes(32), *scheme))
    refused = tool("build", "generated/tally", "--stitch", "bad.sig", env=public)
    assert (refused.returncode, "not an RSA-PSS signature" in refused.stderr) == (2, True)
    signature = key.sign(base64.b64decode(digest.read_bytes()), *scheme)
    (project / "good.sig").write_bytes(base64.encodebytes(signature))
    assert tool("build", "generated/tally", "--stitch", "good.sig", env=public).returncode == 0
    assert verifies(project, "our key.pub")
