// expect: secret-leak
// The host can shift away the byte that hides another.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
typedef struct { uint8_t secret[4]; } key;
SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
SPLIT_ENTRY void make(SPLIT_NEW key *k) { entropy(k->secret, 4); }
SPLIT_ENTRY void shifted(SPLIT_RELEASE("mixed") uint8_t tag[1], SPLIT_HANDLE key *k, ANY size_t a)
{ tag[0] = k->secret[2] ^ (k->secret[3] >> (a & 15)); }
