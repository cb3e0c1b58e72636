"""The bodies and contracts of annotations/split_tee.h."""

import hashlib
import hmac
import json
import random
import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESCCM

from tests.support.requests import Program
from tests.support.services import partitioner

HERE = Path(__file__).parent
FAILED, FORGED, INVALID = (-201,), (-202,), (-203,)
PRIME = 2**256 - 2**224 + 2**192 + 2**96 - 1
ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
ECDSA = ec.ECDSA(utils.Prehashed(hashes.SHA256()))
DIGEST = hashlib.sha256(b"a message").digest()


@pytest.fixture(params=["board", "simulator"])
def program(request, services, tmp_path):
    if request.param == "simulator":
        probe = services.simulate(HERE / "tee.split").link(
            [HERE / "tee_host.c"], tmp_path / "probe"
        )
        return Program(lambda data: subprocess.check_output([probe], input=data))
    board, built = request.getfixturevalue("board"), services.build(HERE / "tee.split")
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


def test_ccm_agrees_with_python_and_refuses_any_change(program):
    chance, requests, expected = random.Random(1), [], []
    for size, aad_size, tag_size in [
        (0, 45, 8),
        (1, 0, 4),
        (16, 16, 16),
        (17, 77, 8),
        (256, 256, 16),
    ]:
        keyed, aad, text = (chance.randbytes(n) for n in (16 + 13, aad_size, size))
        whole = AESCCM(keyed[:16], tag_size).encrypt(keyed[16:], text, aad)
        genuine = [keyed, aad, whole[:size], whole[size:]]
        requests += [("seal", keyed, aad, text, bytes(tag_size)), ("open", *genuine)]
        expected += [(0, *genuine[2:]), (0, text, bytes(tag_size))]
        for index, field in enumerate(genuine):
            if field:
                spoilt = field[:-1] + bytes([field[-1] ^ 1])
                requests.append(("open", *genuine[:index], spoilt, *genuine[index + 1 :]))
                expected.append(FORGED)
    assert program.ask(requests) == expected
    bad_tags = [
        (verb, bytes(29), b"", b"", bytes(n)) for verb in ("seal", "open") for n in (0, 2, 9)
    ]
    assert program.ask(bad_tags) == [FAILED] * len(bad_tags)


def number(value: int) -> bytes:
    return value.to_bytes(32, "big")


def multiple(scalar: int) -> ec.EllipticCurvePublicNumbers:
    return ec.derive_private_key(scalar, ec.SECP256R1()).public_key().public_numbers()


def test_p256_agrees_with_python(program):
    chance = random.Random(1)
    # The TEE's numbers drop leading zeros, in a scalar, a point and a product.
    short = next(k for k in range(1, 9999) if multiple(k).x < 2**248)
    pairs = [(1, 1), (ORDER - 1, 2), (short, 1), (1, short), (short, 5)]
    pairs += [(chance.randrange(1, ORDER), chance.randrange(1, ORDER)) for _ in range(4)]
    assert program.ask(("ecdh", number(a), number(multiple(b).x)) for a, b in pairs) == [
        (0, number(multiple(a * b % ORDER).x)) for a, b in pairs
    ]
    short_y = next(
        k for k in range(1, 9999) if pow(multiple(k).y ** 2, (PRIME + 1) // 4, PRIME) < 2**248
    )
    points = [multiple(k) for k in (1, short, short_y)]
    for point, (_, y) in zip(
        points, program.ask(("lift", number(p.x)) for p in points), strict=True
    ):
        assert y in (number(point.y), number(PRIME - point.y))


def test_p256_refuses_what_would_end_the_ta(program):
    generator = number(multiple(1).x)
    requests = [("ecdh", number(scalar), generator) for scalar in (0, ORDER, 2**256 - 1)]
    # 1 is on the twist. 0 is on the curve, so only the range check refuses the prime.
    for x in map(number, (1, PRIME, 2**256 - 1)):
        requests += [("ecdh", number(5), x), ("lift", x)]
    assert program.ask(requests) == [INVALID] * len(requests)
    assert program.ask([("ecdh", number(1), bytes(32))]) == [(0, bytes(32))]


def halves(pair: bytes) -> tuple[int, int]:
    return int.from_bytes(pair[:32], "big"), int.from_bytes(pair[32:], "big")


def point_of(scalar: int) -> bytes:
    point = multiple(scalar)
    return number(point.x) + number(point.y)


def signed(scalar: int, digest: bytes) -> bytes:
    der = ec.derive_private_key(scalar, ec.SECP256R1()).sign(digest, ECDSA)
    return b"".join(map(number, utils.decode_dss_signature(der)))


def check_signature(signature: bytes, point: bytes, digest: bytes) -> None:
    key = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), b"\4" + point)
    key.verify(utils.encode_dss_signature(*halves(signature)), digest, ECDSA)


def test_ecdsa_agrees_with_python(program):
    # The TEE's numbers drop leading zeros, and it reduces a digest modulo the order.
    short_x, short_y = (next(k for k in range(1, 9999) if not point_of(k)[i]) for i in (0, 32))
    cases = [(1, DIGEST), (ORDER - 1, DIGEST), (short_x, bytes(32)), (short_y, b"\xff" * 32)]
    cases += [(random.Random(1).randrange(ORDER), DIGEST)] * 2
    replies = program.ask(("sign", number(scalar), digest) for scalar, digest in cases)
    for (scalar, digest), (_, verdict, signature) in zip(cases, replies, strict=True):
        assert verdict == bytes(4)
        check_signature(signature, point_of(scalar), digest)
    assert replies[-1] != replies[-2], "a nonce was used twice"
    # OP-TEE 4.5 refuses good signatures under the generator's negative, which is nobody's key.
    cases.remove((ORDER - 1, DIGEST))
    requests = [("verify", signed(k, digest), point_of(k), digest) for k, digest in cases]
    assert program.ask(requests) == [(0,)] * len(cases)


def test_new_keys_differ_and_sign(program, request):
    # One number in 256 has a leading zero, which only the simulator is quick enough to meet.
    count = 2000 if request.node.callspec.id == "simulator" else 2
    replies = program.ask([("keygen", DIGEST)] * count)
    for _, signature, point in replies:
        check_signature(signature, point, DIGEST)
    assert len({point for _, _, point in replies}) == count


def test_ecdsa_refuses_bad_signatures_points_and_scalars(program):
    good, point = signed(7, DIGEST), point_of(7)
    (r, s), (x, y) = halves(good), halves(point)
    assert program.ask([("verify", good, point, DIGEST)]) == [(0,)]
    pairs = [(r ^ 1, s), (r, s ^ 1), (0, 0), (0, s), (r, 0), (ORDER, s), (r, ORDER)]
    forged = [(number(a) + number(b), point, DIGEST) for a, b in pairs]
    forged += [(good, point, bytes(32)), (good, number(x) + number(PRIME - y), DIGEST)]
    # This digest makes the sum of the two products the point at infinity.
    forged.append((good, point, number(-7 * r % ORDER)))
    assert program.ask(("verify", *each) for each in forged) == [FORGED] * len(forged)

    # 0 is on the curve, so only the range check refuses the prime.
    root = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), b"\2" + bytes(32))
    points = [(0, 0), (x, y ^ 1), (x, PRIME), (PRIME, root.public_numbers().y)]
    requests = [("verify", good, number(a) + number(b), DIGEST) for a, b in points]
    assert program.ask(requests) == [INVALID] * len(points)

    refusal = (0, INVALID[0].to_bytes(4, "little", signed=True), bytes(64))
    scalars = (0, ORDER, 2**256 - 1)
    assert program.ask(("sign", number(k), DIGEST) for k in scalars) == [refusal] * len(scalars)


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("return split_unique_key(out, 0, 0);", "secret-leak"),
        ("return split_sha256(out, key, 32);", "secret-leak"),
        ("return split_hmac_sha256(out, key, 32, in, 32);", "secret-leak"),
        ("return split_aes_gcm_seal(out, out + 16, key, 32, in, 0, 0, in, 16);", "secret-leak"),
        ("if (split_aes_gcm_open(key, in, key, 32, in, 0, 0, in, 16)) draw(key, 1); return 0;",
         "secret-branch"),
        ("return split_aes_ccm_seal(out, out + 16, 8, key, 16, in, 0, 0, in, 16);", "secret-leak"),
        ("if (split_p256_ecdh(key, key, in)) draw(key, 1); return 0;", "secret-branch"),
        ("uint8_t point[64]; return split_p256_keygen(out, point);", "secret-leak"),
        ("uint8_t p[64]; split_p256_keygen(key, p); out[0] = p[63]; return 0;", "secret-leak"),
        ("uint8_t s[64]; split_p256_sign(s, key, in); out[0] = s[63]; return 0;", "secret-leak"),
        ("uint8_t s[64]; if (split_p256_sign(s, key, in)) draw(key, 1); return 0;",
         "secret-branch"),
        ("uint8_t p[64] = {0}; split_p256_verify(p, p, key); return 0;", "secret-leak"),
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


@pytest.mark.parametrize(
    ("before", "call"),
    [
        ("#include <tee_internal_api.h>", "0"),
        ("#include <tee_api_types.h>", "0"),
        ("TEE_OperationHandle operation;", "0"),
        ("", "TEE_AllocateOperation(0, 0, 0, 0)"),
        ("int TEE_AllocateOperation(void *, int, int, int);", "TEE_AllocateOperation(0, 0, 0, 0)"),
        ("#include <absent.h>", "0"),
        ("int absent(void);", "absent()"),
    ],
)
def test_only_the_global_platform_api_points_to_the_header(tmp_path, before, call):
    source = f"#include <split.h>\n{before}\nSPLIT_ENTRY int f(void) {{ return {call}; }}\n"
    (tmp_path / "a.c").write_text(source)
    done = partitioner("--annotate", tmp_path / "a.c")
    assert done.returncode
    assert ("use <split_tee.h>" in done.stdout + done.stderr) == ("absent" not in before)
