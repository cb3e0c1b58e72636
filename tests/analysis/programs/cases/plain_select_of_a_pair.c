// expect: secret-leak
// One side of a select is the key, and the other is computed from it.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
typedef struct { uint8_t secret[4]; } key;
SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
SPLIT_ENTRY void make(SPLIT_NEW key *k) { entropy(k->secret, 4); }
SPLIT_ENTRY void choose(SPLIT_RELEASE("mixed") uint8_t tag[1], SPLIT_HANDLE key *k, ANY size_t a) {
	uint8_t one = k->secret[0] ^ k->secret[3], two = k->secret[3];
	tag[0] = one ^ ((uint8_t)-(a & 1) & (one ^ two));
}
