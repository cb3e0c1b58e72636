/* A toy library, written in the idioms of real ones. It has no annotation, and no security. */
#ifndef TOY_H
#define TOY_H

#include <stddef.h>
#include <stdint.h>

#define SEED_BYTES 16
#define KEY_BYTES (2 * SEED_BYTES) /* the secret, and then the public seed */
#define SIGNATURE_BYTES 16
#define ROWS 64

/* Names take a prefix, and a build without contexts drops the last argument. */
#define NAMESPACE(name) toy_v1_##name
#define WITHOUT_CONTEXT(a, b, context) (a, b)
#define keypair NAMESPACE(keypair) WITHOUT_CONTEXT
#define sign NAMESPACE(sign)
#define derive(out, in) squeeze(out, KEY_BYTES, in, SEED_BYTES)

typedef struct {
	uint8_t key[SEED_BYTES];
	uint64_t counter;
} stream;

int entropy(uint8_t *out, size_t size);

int keypair(uint8_t *pk, uint8_t *sk, void *context);
int sign(uint8_t *signature, size_t *size, const uint8_t *text, size_t text_size, const uint8_t *sk);
int verify(const uint8_t *signature, const uint8_t *pk);

void start(stream *s, uint8_t key[SEED_BYTES]);
void seal(stream *s, uint8_t *sealed, uint8_t tag[1], const uint8_t *text, size_t size);
int unseal(stream *s, uint8_t *text, const uint8_t tag[1], const uint8_t *sealed, size_t size);

#endif
