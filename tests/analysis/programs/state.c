/* Labels of handles and globals hold for calls in any order. */
#include "common.h"
#include <stdlib.h>

static uint8_t first, second, third;
static uint32_t calls;
static uint8_t table[4] = { 1, 2, 3, 4 };

SPLIT_ENTRY void show(OUT) { out[0] = third; } // secret-leak
SPLIT_ENTRY void pass_on(void) { third = second; second = first; }
SPLIT_ENTRY void hide(KEY) { first = k->secret[0]; }
SPLIT_ENTRY void count(SPLIT_OUT uint32_t *out) { *out = ++calls + table[calls & 3]; }

SPLIT_ENTRY void previous(OUT, KEY)
{
	static uint8_t last;

	out[0] = last; // secret-leak
	last = k->secret[0];
}

typedef struct { uint8_t shown[4], hidden[4]; } box;

SPLIT_ENTRY void box_show(OUT, SPLIT_HANDLE const box *b) { out[0] = b->shown[1]; } // secret-leak
SPLIT_ENTRY void box_show_other(OUT, SPLIT_HANDLE const box *b) { out[0] = b->shown[0]; }
SPLIT_ENTRY void box_make(SPLIT_NEW box *b) { entropy(b->hidden, 4); }
SPLIT_ENTRY void box_spoil(SPLIT_HANDLE box *b) { b->shown[1] = b->hidden[0] + 1; }

typedef struct { uint8_t bytes[4]; } orphan;
SPLIT_ENTRY void never_made(OUT, SPLIT_HANDLE const orphan *o) { out[0] = o->bytes[0]; } // secret-leak

typedef struct { uint8_t *secret, *name; } holder;

SPLIT_ENTRY int holder_make(SPLIT_NEW holder *h, CHOSEN)
{
	h->secret = malloc(16);
	h->name = malloc(16);
	if (!h->secret || !h->name)
		return 1;
	entropy(h->secret, 16);
	memcpy(h->name, in, 16);
	return 0;
}

SPLIT_ENTRY void holder_name(OUT, SPLIT_HANDLE const holder *h) { memcpy(out, h->name, 16); }
SPLIT_ENTRY void holder_secret(OUT, SPLIT_HANDLE const holder *h) { memcpy(out, h->secret, 16); } // secret-leak

typedef struct { uint8_t state[32]; size_t used; } stream;

SPLIT_ENTRY void stream_start(SPLIT_NEW stream *s, KEY) { memcpy(s->state, k->secret, 16); }

SPLIT_ENTRY void stream_add(SPLIT_HANDLE stream *s, SPLIT_CHOSEN("any") SPLIT_LEN(n, 100) const uint8_t *in, size_t n)
{
	while (n--) {
		s->state[s->used++] ^= *in++;
		if (s->used == sizeof(s->state)) {
			scramble(s->state, sizeof(s->state));
			s->used = 0;
		}
	}
}
