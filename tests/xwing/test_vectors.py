"""X25519, ChaCha20-Poly1305 and X-Wing give the known answers, on each back end."""

import random

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from partitioner.base import cache
from tests.mldsa.vectors import flipped, read, wrong_answers
from tests.support import libraries
from tests.support.services import ROOT
from tests.xwing import model

P = 2**255 - 19


@pytest.fixture(params=[*libraries.BACKENDS, "armv7"])
def program(request, run_folder):
    def build(into):
        files = [file for name in ("x25519", "xwing") for file in ROOT.glob(f"src/{name}/*.c")]
        (into / "mlkem.c").write_text(
            "".join(f'#include "{file}"\n' for file in sorted(ROOT.glob("src/mlkem/*.c")))
        )
        files += [into / "mlkem.c", ROOT / "tests/xwing/library.c"]
        libraries.compile_for(request.param, ["-O2", *files], into / "library")

    built = cache.once(run_folder / f"xwing-{request.param}", build)
    return libraries.program(request.param, built / "library")


def test_rfc_7748(program):
    one = "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"
    thousand = "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"
    pairs = [
        ("a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
         "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
         "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552"),
        ("4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
         "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
         "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957"),
    ]  # fmt: skip
    cases = [(("iterate", n), (0, bytes.fromhex(k))) for n, k in ((1, one), (1000, thousand))]
    for scalar, point, shared in (map(bytes.fromhex, each) for each in pairs):
        cases.append((("x25519", scalar, point), (0, shared)))
    assert wrong_answers(program, cases) == []


def test_x25519_on_points_that_strain_the_limbs(program):
    draw = random.Random(1)
    points = [P - 2, P + 2, P + 9, 2**255 - 1, 2**256 - 1, 2**255 + 9, 2, 2**51 - 1, 2**254]
    points += [2**255 - 1 - (1 << draw.randrange(255)) for _ in range(30)]
    points += [draw.getrandbits(256) for _ in range(30)]
    scalars = [bytes(32), b"\xff" * 32, *(draw.randbytes(32) for _ in points[2:])]
    inputs = [(k, u.to_bytes(32, "little")) for k, u in zip(scalars, points, strict=True)]
    cases = [(("x25519", k, u), (0, model.x25519(k, u))) for k, u in inputs]
    small = [u.to_bytes(32, "little") for u in (0, 1, P - 1, P, P + 1)]
    cases += [(("x25519", scalars[2], u), (0, bytes(32))) for u in small]
    assert wrong_answers(program, cases) == []


def test_chacha20_poly1305(program):
    draw, cases = random.Random(2), []
    for size in (0, 1, 15, 16, 17, 63, 64, 65, 128, 1000, 16384):
        key, nonce = draw.randbytes(32), draw.randbytes(12)
        aad, text = draw.randbytes(draw.choice([0, 1, 16, 33])), draw.randbytes(size)
        sealed = ChaCha20Poly1305(key).encrypt(nonce, text, aad)
        cases.append((("seal", key, nonce, aad, text), (0, sealed)))
        cases.append((("open", key, nonce, aad, sealed), (0, text)))
        cases += [(("open", key, nonce, aad, flipped(sealed, at, 7)), (1,)) for at in (0, -16, -1)]
        cases.append((("open", key, nonce, aad + b"\0", sealed), (1,)))
    assert wrong_answers(program, cases) == []


def test_poly1305_at_its_bounds(program):
    clamp, draw = 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF, random.Random(3)
    cases = [
        (r, total, block)
        for r in (clamp, 1, clamp & draw.getrandbits(128))
        for total in (0, 5 * 2**128 - 1, 2**130 - 5, 2**130 - 6, 2**128 - 1)
        for block in (0, 2**128 - 1, draw.getrandbits(128))
    ]
    requests = [
        ("poly1305", (r | total << 128).to_bytes(36, "little"), block.to_bytes(16, "little"))
        for r, total, block in cases
    ]
    for (r, total, block), (_, reply) in zip(cases, program.ask(requests), strict=True):
        found = int.from_bytes(reply, "little")
        assert found < 5 * 2**128
        assert (found - (total + block + 2**128) * r) % (2**130 - 5) == 0


def exchanges(seed, ek, coins, secret, c):
    yield ("keygen", seed), (0, ek)
    yield ("encaps", ek, coins), (0, secret, c)
    yield ("decaps", seed, c), (0, secret)


def test_x_wing_agrees_with_the_model(program):
    draw = random.Random(4)
    seed, coins = draw.randbytes(32), draw.randbytes(64)
    ek = model.public_key(seed)
    secret, c = model.encaps(ek, coins)
    cases = [*exchanges(seed, ek, coins, secret, c), (("encaps", b"\xff" * 1216, coins), (1,))]
    assert wrong_answers(program, cases) == []
    others = program.ask(("decaps", seed, flipped(c, at)) for at in (0, -2))
    assert len({secret, *(reply[1] for reply in others)}) == 3


def test_the_drafts_vectors(program, shared):
    own = read(shared / "vectors/xwing/test-vectors.json.gz")
    records = [[each[name] for name in ("seed", "pk", "eseed", "ss", "ct")] for each in own]
    for each in read(shared / "vectors/hpke-pq/test-vectors.json.gz"):
        if each["kem_id"] == 0x647A:
            records.append(
                [each[name] for name in ("skRm", "pkRm", "ikmE", "shared_secret", "enc")]
            )
    assert len(records) == 5
    cases = [case for record in records for case in exchanges(*map(bytes.fromhex, record))]
    assert wrong_answers(program, cases) == []
