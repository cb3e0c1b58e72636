// expect: secret-leak
// A short fill sets the first half, and the keystream is of the second.
#include "../stream.h"

static uint8_t keys[64];
SPLIT_ENTRY void fill(ANY uint8_t size) { entropy(keys, size % 65); }
SPLIT_ENTRY void wrap(WRAPPED) { encrypt(out, keys, keys + 32, 1); }
