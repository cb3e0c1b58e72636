#include "common.h"

SPLIT_ENTRY void by_copy(OUT, KEY) { memcpy(out, k->secret, 16); } // secret-leak: reaches the output `out`
SPLIT_ENTRY void one_byte_over(OUT, KEY) { memcpy(out, (const uint8_t *)k + 1, 16); } // secret-leak
SPLIT_ENTRY void neighbours(OUT, KEY) { memcpy(out, k->label, 8), memcpy(out + 8, k->note, 8); }
SPLIT_ENTRY int by_status(KEY) { return k->secret[0] > 3; } // secret-leak: the result of `by_status`
SPLIT_ENTRY SPLIT_RELEASE("a verdict") int released_status(KEY) { return k->secret[0] > 3; }
SPLIT_ENTRY void index_within_field(OUT, KEY, CHOSEN) { out[0] = k->label[in[0] & 15]; }
SPLIT_ENTRY void index_over_object(OUT, KEY, CHOSEN) { out[0] = ((const uint8_t *)k)[in[0] & 31]; } // secret-leak
SPLIT_ENTRY void an_address(SPLIT_OUT uint64_t *out, KEY) { *out = (uintptr_t)k; } // secret-leak: an address
SPLIT_ENTRY void scrambled_address(SPLIT_OUT uint64_t *out, KEY) { *out = (uintptr_t)k ^ 5; } // secret-leak: an address
SPLIT_ENTRY void randomness(OUT) { entropy(out, 16); } // secret-leak

SPLIT_ENTRY void overwritten(OUT, KEY)
{
	memcpy(out, k->secret, 16);
	memset(out, 0, 16);
}

SPLIT_ENTRY void overwritten_on_one_path(OUT, KEY, CHOSEN)
{
	memcpy(out, k->secret, 16); // secret-leak
	if (in[0])
		memset(out, 0, 16);
}

SPLIT_ENTRY void overwritten_on_both_paths(OUT, KEY, CHOSEN)
{
	memcpy(out, k->secret, 16);
	if (in[0])
		memset(out, 0, 16);
	else
		memcpy(out, in, 16);
}

SPLIT_ENTRY void overwritten_for_a_chosen_length(OUT, KEY, size_t n, SPLIT_CHOSEN("any") SPLIT_LEN(n, 16) const uint8_t *in)
{
	memcpy(out, k->secret, 16); // secret-leak
	memcpy(out, in, n);
}

SPLIT_ENTRY void either_pointer(OUT, KEY, CHOSEN)
{
	const uint8_t *from = in[0] ? k->label : k->secret;

	out[0] = from[3]; // secret-leak
}

SPLIT_ENTRY void either_public_pointer(OUT, KEY, CHOSEN)
{
	const uint8_t *from = in[0] ? k->label : k->note;

	out[0] = from[in[1] & 15];
}

SPLIT_ENTRY void on_a_late_iteration(OUT, KEY, CHOSEN)
{
	uint8_t a = 0, b = 0, c = 0, d = 0;

	for (int i = 0; i < in[0]; i++) {
		out[0] = a; // secret-leak
		a = b, b = c, c = d, d = k->secret[0];
	}
}

SPLIT_ENTRY void masked_away(SPLIT_OUT uint32_t *out, KEY)
{
	uint32_t word;

	memcpy(&word, (const uint8_t *)k + 14, 4);
	*out = (word & 0xffff) + (word << 16);
}

SPLIT_ENTRY void carried_up(OUT, KEY)
{
	uint32_t word;

	memcpy(&word, (const uint8_t *)k + 31, 4);
	out[0] = (uint8_t)((word + 1) >> 8); // secret-leak
}

SPLIT_ENTRY void length_set_from_secret(SPLIT_OUT SPLIT_LEN(n, 16) uint8_t *out, size_t *n, KEY)
{
	*n = k->secret[0] & 15; // secret-leak
}

SPLIT_ENTRY void undefined_shift(OUT, KEY)
{
	volatile int by = 32;

	out[0] = (uint8_t)((uint32_t)k->secret[0] >> by) & 0; // out-of-bounds: shift
}

SPLIT_ENTRY void masked_index(OUT, KEY, CHOSEN)
{
	const uint8_t *bytes = (const uint8_t *)k;

	out[0] = bytes[32 + (in[0] & 15)];
	out[1] = bytes[31 + (in[0] & 15)]; // secret-leak
}
