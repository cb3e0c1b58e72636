#include "common.h"

static SPLIT_SECRET const uint8_t master[16] = { 1, 2, 3 };
static SPLIT_SECRET const uint32_t pin = 1234;

SPLIT_ENTRY void reversed(TAG, KEY) { for (int i = 0; i < 16; i++) out[i] = k->secret[15 - i]; } // secret-leak: plain copy
SPLIT_ENTRY void neutral(TAG, KEY) { uint8_t zero = 0; out[0] = (uint8_t)((k->secret[0] ^ zero) * (zero + 1) + zero); } // secret-leak: plain copy
SPLIT_ENTRY void global(TAG) { memcpy(out, master, 16); } // secret-leak: plain copy
SPLIT_ENTRY void folded_constant(SPLIT_OUT uint32_t *out) { *out = pin; } // secret-leak
SPLIT_ENTRY void imported(TAG, SPLIT_SECRET CHOSEN) { memcpy(out, in, 16); } // secret-leak: plain copy
SPLIT_ENTRY void chosen_byte(TAG, KEY, CHOSEN) { out[0] = k->secret[in[0] & 15]; } // secret-leak: plain copy
SPLIT_ENTRY void fresh_nonce(TAG) { entropy(out, 16); }
SPLIT_ENTRY void in_place(OUT, KEY) { SPLIT_DECLASSIFY(k->secret, 16, "a test"); } // secret-leak: is declassified

SPLIT_ENTRY void through_a_word(TAG, KEY)
{
	uint32_t word = (uint32_t)k->secret[0] << 24 | k->secret[1] << 16 | k->secret[2];

	out[0] = (uint8_t)(__builtin_bswap32(word) >> 8); // secret-leak: plain copy
}

typedef struct { uint8_t bytes[16]; } session;

SPLIT_ENTRY void kept_and_released(SPLIT_NEW session *s, TAG)
{
	uint8_t seed[16];

	entropy(seed, 16);
	scramble(seed, 16);
	memcpy(out, seed, 16); // secret-leak: plain copy
	memcpy(s->bytes, seed, 16);
}

SPLIT_ENTRY void kept_and_declassified(SPLIT_NEW session *s, OUT)
{
	entropy(s->bytes, 16);
	memcpy(out, s->bytes, 16); // secret-leak: stays in the TA
	SPLIT_DECLASSIFY(out, 16, "a test");
}

SPLIT_ENTRY void other_half(SPLIT_NEW session *s, TAG)
{
	uint8_t both[32];

	entropy(both, 32);
	scramble(both, 32);
	memcpy(s->bytes, both, 16);
	memcpy(out, both + 16, 16);
}

SPLIT_ENTRY void on_one_path(SPLIT_NEW session *s, TAG, CHOSEN)
{
	entropy(s->bytes, 16);
	if (in[0])
		entropy(out, 16);
	else
		memcpy(out, s->bytes, 16);
} // secret-leak, elsewhere: plain copy

SPLIT_ENTRY void one_bit(TAG, KEY) { out[0] = (k->secret[0] & 4) != 0; } // secret-leak: plain copy
SPLIT_ENTRY void public_pad(TAG, KEY, CHOSEN) { out[0] = k->secret[0] + in[0]; } // secret-leak: plain copy
SPLIT_ENTRY void two_bytes(TAG, KEY) { out[0] = k->secret[0] + k->secret[1]; }

SPLIT_ENTRY void rotated(TAG, KEY)
{
	uint32_t word;

	memcpy(&word, k->secret, 4);
	word = word << 5 | word >> 27;
	memcpy(out, &word, 4); // secret-leak: plain copy
}

SPLIT_ENTRY void selected(TAG, KEY, CHOSEN)
{
	uint8_t tag = k->secret[1] * k->secret[2];

	out[0] = (tag & in[0]) | (k->secret[0] & ~in[0]); // secret-leak: plain copy
}

SPLIT_ENTRY void shown_in_part(OUT, KEY, SPLIT_CHOSEN("any") uint8_t n)
{
	uint8_t tag[16];

	memcpy(tag, k->secret, 16);
	scramble(tag, 16);
	SPLIT_DECLASSIFY(tag, n & 15, "a test");
	memcpy(out, tag, n & 15);
	out[15] = tag[3]; // secret-leak
}
