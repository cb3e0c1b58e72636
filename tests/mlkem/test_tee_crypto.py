"""The bodies and contracts of annotations/split_tee.h."""

import hashlib
import hmac
import json
from pathlib import Path

import pytest

from tests.mlkem.requests import Program
from tests.support.services import partitioner

HERE = Path(__file__).parent
FAILED = (-201,)


@pytest.fixture
def program(services, board, tmp_path):
    built = services.build(HERE / "tee.split")
    board.install(built.ta)
    board.put("/bin/probe", built.link([HERE / "tee_host.c"], tmp_path / "probe"))
    return Program(lambda data: board.run("probe", stdin=data).check())


def test_hashes_agree_with_python(program):
    inputs = [bytes(range(size)) for size in (0, 1, 16, 32, 64)]
    assert program.ask(("hash", x) for x in inputs) == [
        (0, hashlib.sha256(x).digest()) for x in inputs
    ]
    assert program.ask(("mac", x) for x in inputs) == [
        (0, hmac.digest(x, x, "sha256")) for x in inputs
    ]
    assert program.ask([("mac", bytes(65))]) == [FAILED]


def test_a_unique_key_depends_on_its_label_alone(program):
    requests = [("unique", label) for label in (b"", b"a", b"b", bytes(1024))]
    keys = program.ask(requests)
    assert len({key for _, key in keys}) == len(requests)
    assert program.ask([*requests, ("unique", bytes(1025))]) == [*keys, FAILED]


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("return split_unique_key(out, 0, 0);", "secret-leak"),
        ("return split_sha256(out, key, 32);", "secret-leak"),
        ("return split_hmac_sha256(out, key, 32, in, 32);", "secret-leak"),
        ("return split_aes_gcm_seal(out, out + 16, key, 32, in, 0, 0, in, 16);", "secret-leak"),
        ("if (split_aes_gcm_open(key, in, key, 32, in, 0, 0, in, 16)) draw(key, 1); return 0;",
         "secret-branch"),
    ],
)  # fmt: skip
def test_the_contracts_carry_secrecy(tmp_path, body, rule):
    (tmp_path / "a.c").write_text(
        "#include <split.h>\n#include <split_tee.h>\n"
        "SPLIT_RANDOM void draw(uint8_t *, size_t);\n"
        'SPLIT_ENTRY int f(SPLIT_OUT uint8_t out[32], SPLIT_CHOSEN("any") const uint8_t in[32])\n'
        f"{{ uint8_t key[32]; draw(key, 32); {body} }}\n"
    )
    (tmp_path / "a.split").write_text('service a; import "split_tee.split"; sources "a.c";')
    done = partitioner("--annotate", tmp_path / "a.split", "--format", "json")
    assert [finding["rule"] for finding in json.loads(done.stdout)["findings"]] == [rule]
