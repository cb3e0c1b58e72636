import re
from pathlib import Path

import pytest

from partitioner import pipeline
from partitioner.base.files import write_tree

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


TREE = {
    "include/acme/mac.h": """#include <acme/types.h>
        #define ACME_TAG_SIZE 4
        void acme_free(acme_key *key);
        int acme_make(acme_key *key, int (*f_rng)(void *, uint8_t *, size_t), void *p_rng);
        int acme_mac(const acme_key *key, uint8_t *in, size_t inlen, uint8_t *tag);
        int acme_export(const acme_key *key, uint8_t *out, size_t *outlen);
        void acme_other(void);""",
    "include/acme/types.h": """#include <stddef.h>
        #include <stdint.h>
        typedef struct { uint8_t bytes[4]; } acme_key;""",
    "lib/mac/mac.c": """#include <acme/mac.h>
#include "inner.h"
void acme_free(acme_key *key) {}
int acme_make(acme_key *key, int (*f_rng)(void *, uint8_t *, size_t), void *p_rng)
{ return f_rng(p_rng, key->bytes, 4); }
int acme_mac(const acme_key *key, uint8_t *in, size_t inlen, uint8_t *tag)
{ for (size_t i = 0; i < inlen; i++) tag[i % 4] = mix(key->bytes, in[i]); return 0; }
int acme_export(const acme_key *key, uint8_t *out, size_t *outlen) { return 0; }
void acme_other(void) { unwanted(); }""",
    "lib/private/inner.h": "uint8_t mix(const uint8_t *key, uint8_t x); void unwanted(void);",
    "lib/core/mix.c": """#include <stdint.h>
uint8_t
mix(const uint8_t *key, uint8_t x) { return key[0] * key[1] + x; }""",
    "lib/core/unwanted.c": "void unwanted(void) {}",
    "tests/fake.c": "int mix(void) { return 0; }\nint main(void) { return 0; }",
}


def test_named_entries_get_their_sources_and_guessed_roles(run):
    write_tree(Path("acme"), TREE)
    wanted = ["acme/include/acme/mac.h", "--entry", "acme_make", "--entry", "acme_mac"]
    assert run("init", *wanted).status == 0
    service = pipeline.load(Path("mac.split"))
    assert not service.findings
    assert re.findall(r"\w+\.c", Path("mac.split").read_text()) == ["mix.c", "mac.c"]
    assert [kind.destructor for kind in service.interface.kinds] == ["acme_free"]
    assert [(p.flow, p.size) for p in service.interface.entries[1].parameters] == [
        ("handle", 4), ("in", 1024), ("in", 8), ("out", 4),
    ]  # fmt: skip

    # An output that is not named like a public one is never guessed.
    printed = run("init", wanted[0], "--entry", "acme_export", "-o", "-").out
    assert "acme_export(handle key, CHOOSE len(outlen, 1024) out, capacity outlen);" in printed
    assert "did you mean `acme_mac`" in run("init", wanted[0], "--entry", "acme_mc", "-o", "-").err
