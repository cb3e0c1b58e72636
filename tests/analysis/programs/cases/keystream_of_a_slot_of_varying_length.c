// expect: clean
// The key of one slot is mixed only with itself and with a message.
#include "../stream.h"

static uint8_t keys[4][32];
SPLIT_ENTRY void fill(ANY uint8_t slot, ANY uint8_t size) { entropy(keys[slot % 4], size % 33); }
SPLIT_ENTRY void seal(TAG, CHOSEN, ANY uint8_t slot) { encrypt(out, in, keys[slot % 4], 1); }
