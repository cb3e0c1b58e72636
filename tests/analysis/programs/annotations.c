/* SPLIT_SECRET in each place where it may stand. */
#include "common.h"

struct pair {
	uint8_t open;
	SPLIT_SECRET uint8_t closed;
};
static struct pair pairs[4];
static SPLIT_SECRET uint8_t blank;

static uint8_t by_value(SPLIT_SECRET uint8_t x) { return x; }
static uint8_t by_pointer(SPLIT_SECRET const uint8_t *x) { return x ? x[1] : 0; }

SPLIT_ENTRY void local(OUT) { SPLIT_SECRET uint8_t x = 5; out[0] = x; } // secret-leak
SPLIT_ENTRY void const_local(OUT) { SPLIT_SECRET const uint8_t x = 5; out[0] = x + 1; } // secret-leak
SPLIT_ENTRY void known_but_secret(TAG) { SPLIT_SECRET int x = 0; if (x) out[0] = 1; } // secret-branch
SPLIT_ENTRY void global(OUT) { out[0] = blank; } // secret-leak
SPLIT_ENTRY void parameter(OUT, CHOSEN) { out[0] = by_value(in[0]); } // secret-leak
SPLIT_ENTRY void pointer_parameter(OUT, CHOSEN) { out[0] = by_pointer(in); } // secret-leak
SPLIT_ENTRY void open_field(OUT, CHOSEN) { out[0] = pairs[in[0] & 3].open; }
SPLIT_ENTRY void closed_field(OUT, CHOSEN) { out[0] = pairs[in[0] & 3].closed; } // secret-leak
SPLIT_ENTRY void whole_struct(OUT) { struct pair p = { 1, 2 }; memcpy(out, &p, sizeof(p)); } // secret-leak
SPLIT_ENTRY void cast_buffer(OUT, CHOSEN) { out[0] = ((const struct pair *)in)->closed; } // secret-leak
SPLIT_ENTRY void untrusted(UNTRUSTED) { SPLIT_SECRET uint8_t x = in[0]; (void)x; } // forged-input

SPLIT_ENTRY void declassified_length(SPLIT_OUT SPLIT_LEN(n, 64) uint8_t *out, size_t n, KEY)
{
	for (size_t i = 0; i < n; i++)
		out[i] = (uint8_t)(k->secret[i & 15] * MIXED);
	SPLIT_DECLASSIFY(out, n, "a key stream");
}

SPLIT_ENTRY void declassified_in_part(OUT, KEY)
{
	memcpy(out, k->secret, 16);
	scramble(out, 16); // secret-leak, elsewhere
	SPLIT_DECLASSIFY(out, 15, "all but one");
}
