import re
from pathlib import Path

import pytest

from partitioner import pipeline

# One header for two parameter sets, whose macros the sources never see.
KEM_HEADER = """#include <stdint.h>
#define acme_small_PUBLICKEYBYTES 8
#define acme_small_SECRETKEYBYTES 12
#define acme_small_CIPHERTEXTBYTES 20
#define acme_small_BYTES 4
#define acme_big_PUBLICKEYBYTES 16
#define acme_big_SECRETKEYBYTES 24
#define acme_big_CIPHERTEXTBYTES 40
#define acme_big_BYTES 6
#define DECLARE(set) int acme_##set##_keypair(uint8_t *, uint8_t *); \\
    int acme_##set##_enc(uint8_t *, uint8_t *, const uint8_t *); \\
    int acme_##set##_dec(uint8_t *, const uint8_t *, const uint8_t *);
DECLARE(small)
DECLARE(big)
"""
KEM = """#include <stdint.h>
#include <stddef.h>
void randombytes(uint8_t *out, size_t size);
int acme_big_keypair(uint8_t *pk, uint8_t *sk) { randombytes(sk, 24); return 0; }
int acme_big_enc(uint8_t *c, uint8_t *k, const uint8_t *pk) { return 0; }
int acme_big_dec(uint8_t *k, const uint8_t *c, const uint8_t *sk) { return 0; }
"""

SIGNATURE_HEADER = """#include <stdint.h>
#include <stddef.h>
#define CRYPTO_PUBLICKEYBYTES 8
#define CRYPTO_SECRETKEYBYTES 12
#define CRYPTO_BYTES 20
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk);
int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk);
"""
DETACHED = """int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
"""


def start(run, header, code, choice):
    """The interface of the starter spec, once `choice` replaces each mark."""
    Path("my lib").mkdir()
    Path("my lib/api.h").write_text(header)
    Path("my lib/code.c").write_text(code)
    Path("my lib/test.c").write_text("int main(void) { return absent; }")
    Path("my lib/rng.c").write_text("void randombytes(char *p, int n)\n{ absent(); }")
    assert run("init", "my lib/api.h", "-o", "specs/acme.split").status == 0
    refused = run("--annotate", "specs/acme.split")
    assert refused.status == 2
    assert "is still to be chosen" in refused.err
    spec = Path("specs/acme.split")
    spec.write_text(spec.read_text().replace("CHOOSE", choice))
    return pipeline.declare(spec).interface


def sizes(interface):
    return {entry.name: [p.size for p in entry.parameters] for entry in interface.entries}


def test_a_kem_gets_the_sizes_of_the_set_that_is_built(run):
    interface = start(run, KEM_HEADER, KEM, 'release("why")')
    assert sizes(interface) == {"keygen": [16, 24], "encaps": [40, 6, 16], "decaps": [6, 40, 24]}
    assert (interface.name, list(interface.random)) == ("acme", ["randombytes"])


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("", {"sign": [120, 8, 100, 8, 12], "open": [120, 8, 120, 8, 8]}),
        (DETACHED, {"sign": [20, 8, 100, 8, 255, 8, 12], "verify": [20, 8, 100, 8, 255, 8, 8]}),
    ],
    ids=["attached", "detached"],
)
def test_both_forms_of_the_signature_api_are_recognised(run, more, expected):
    header = SIGNATURE_HEADER + more
    interface = start(run, header, re.sub(r"\);", ") { return 0; }", header), "100")
    assert sizes(interface) == {"keygen": [8, 12], **expected}


def test_a_spec_is_never_overwritten(run):
    Path("api.h").write_text("void f(char *p);")
    Path("api.split").write_text("mine")
    assert run("init", "api.h").status == 2
    assert Path("api.split").read_text() == "mine"
