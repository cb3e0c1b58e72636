// expect: secret-division
// A function that is remembered by its ranges is at last given a secret.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
typedef struct { uint8_t secret[4]; } key;
SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
SPLIT_ENTRY void make(SPLIT_NEW key *k) { entropy(k->secret, 4); }
static uint8_t flag;
static void step(uint8_t *s, unsigned n) {
	unsigned busy = 0;
	for (int j = 0; j < 200; j++) busy += j;
	if (n > 3) busy++;
	s[1] = s[0] / 3;
}
SPLIT_ENTRY void f(SPLIT_HANDLE key *k, ANY unsigned n) {
	uint8_t open[2] = {1, 2}, closed[2] = {k->secret[0] ^ k->secret[1]};
	for (int i = 0; i < 100; i++) step(open, n);
	for (int i = 0; i < 1; i++) step(closed, 1);
}
