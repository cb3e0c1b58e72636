// expect: clean
// A queue never reads more than it has written.
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
typedef struct { uint8_t items[6]; uint32_t read, written; } queue;
SPLIT_ENTRY void make(SPLIT_NEW queue *q) {}
SPLIT_ENTRY void put(SPLIT_HANDLE queue *q, ANY uint8_t x) { if (q->written < 6) q->items[q->written++] = x; }
SPLIT_ENTRY void skip(SPLIT_HANDLE queue *q) { if (q->read < q->written) q->read++; }
SPLIT_ENTRY void rest(SPLIT_OUT uint8_t out[6], SPLIT_HANDLE queue *q) { memcpy(out, q->items + q->read, q->written - q->read); }
