#include "common.h"

static const uint8_t box[256] = { 1, 2, 3 };

SPLIT_ENTRY void branch(OUT, KEY) { if (k->secret[0]) out[0] = 1; } // secret-branch: branch on a secret
SPLIT_ENTRY void ternary(TAG, KEY) { out[0] = k->secret[0] ? 5 : 9; } // secret-branch
SPLIT_ENTRY void short_circuit(TAG, KEY, CHOSEN) { out[0] = k->secret[0] && in[0]; } // secret-branch
SPLIT_ENTRY void comparison(TAG, KEY, CHOSEN) { out[0] = k->secret[0] < in[0]; }
SPLIT_ENTRY void lookup(TAG, KEY) { out[0] = box[k->secret[0]]; } // secret-index
SPLIT_ENTRY void store(TAG, KEY) { out[k->secret[0] & 15] = 1; } // secret-index
SPLIT_ENTRY void copy_from(TAG, KEY) { memcpy(out, box + (k->secret[0] & 63), 16); } // secret-index
SPLIT_ENTRY void fetch_early(TAG, KEY) { __builtin_prefetch(box + k->secret[0]); } // secret-index
SPLIT_ENTRY void divide(TAG, KEY) { out[0] = MIXED / 3; } // secret-division
SPLIT_ENTRY void divisor(TAG, KEY) { out[0] = 200 % (MIXED | 1); } // secret-division
SPLIT_ENTRY void divide_wide(TAG, KEY) { out[0] = (uint8_t)(((unsigned __int128)MIXED << 70) / 7); } // secret-division
SPLIT_ENTRY void length(TAG, KEY, CHOSEN) { memcpy(out, in, k->secret[0] & 15); } // secret-branch: length
SPLIT_ENTRY int compare(KEY, CHOSEN) { return memcmp(k->secret, in, 16) != 0; } // secret-branch: first difference
SPLIT_ENTRY int compare_public(KEY, CHOSEN) { return memcmp(k->label, in, 16) != 0; }
SPLIT_ENTRY void measure(TAG, KEY) { out[0] = (uint8_t)strnlen((const char *)k->secret, 16); } // secret-branch
SPLIT_ENTRY void measure_literal(OUT, KEY) { const char *text = "abc"; memcpy(out, k, strlen(text)); }
SPLIT_ENTRY void copy_literal(OUT) { char text[8]; strcpy(text, "abc"); memcpy(out, text, 4); }
SPLIT_ENTRY void copy_secret_string(TAG, KEY) { char text[16], from[2] = { k->secret[0] }; strcpy(text, from); } // secret-branch: first zero

SPLIT_ENTRY void loop_bound(TAG, KEY)
{
	for (int i = 0; i < k->secret[0]; i++) // secret-branch
		out[i & 15] ^= box[i] / 3;
}

SPLIT_ENTRY void array_size(TAG, KEY)
{
	uint8_t scratch[k->secret[0] + 1]; // secret-branch

	scratch[0] = 0;
}

static uint8_t halve(uint8_t x) { return x / 2; } // secret-division

SPLIT_ENTRY void one_cause(TAG, KEY)
{
	for (int i = 0; i < 16; i++)
		out[i] = halve(k->secret[i]) + halve(k->secret[15 - i]);
}

SPLIT_ENTRY int declassified_verdict(OUT, KEY, CHOSEN)
{
	uint8_t differs = 0;

	for (int i = 0; i < 16; i++)
		differs |= k->secret[i] ^ in[i];
	differs = differs != 0;
	SPLIT_DECLASSIFY(&differs, 1, "whether the guess was right");
	if (differs)
		return 1;
	out[0] = 1;
	return 0;
}

SPLIT_ENTRY void through_barrier(TAG, KEY)
{
	uint32_t mask = k->secret[0], known = 3;

	__asm__("" : "+r"(mask), "+r"(known));
	__asm__ volatile("" ::: "memory");
	out[known] = ((const uint8_t *)k)[known] / 3;
	if (mask) // secret-branch
		out[0] = 1;
}
