// expect: secret-leak
// A byte of the key is added to one that may be itself.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
typedef struct { uint8_t secret[4]; } key;
SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
SPLIT_ENTRY void make(SPLIT_NEW key *k) { entropy(k->secret, 4); }
SPLIT_ENTRY void doubled(SPLIT_RELEASE("mixed") uint8_t tag[1], SPLIT_HANDLE key *k, ANY size_t a)
{ tag[0] = k->secret[0] + k->secret[a & 1]; }
