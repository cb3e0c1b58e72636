/* Each access is proved or refused. */
#include "common.h"

#define ANY SPLIT_CHOSEN("any")
#define TEXT ANY SPLIT_LEN(n, 64) const uint8_t *text, size_t n

SPLIT_ENTRY void unchecked(OUT, KEY, ANY uint8_t i) { out[0] = k->note[i]; } // out-of-bounds: bytes 0 to 255 of a member of `k`, which has 16
SPLIT_ENTRY void checked(OUT, KEY, ANY size_t i) { if (i < 16) out[0] = k->note[i]; }
SPLIT_ENTRY void negative(OUT, KEY, ANY int i) { if (i < 16) out[0] = k->note[i]; } // out-of-bounds
SPLIT_ENTRY void both_ends(OUT, KEY, ANY int i) { if (i >= 0 && i < 16) out[0] = k->note[i]; }
SPLIT_ENTRY void truncated(OUT, KEY, ANY uint32_t i) { if ((uint8_t)i < 16) out[0] = k->note[i]; } // out-of-bounds
SPLIT_ENTRY void wraps(OUT, ANY size_t at, ANY size_t n) { if (at + n <= 16) memset(out + at, 1, n); } // out-of-bounds
SPLIT_ENTRY void sum(OUT, ANY size_t at, ANY size_t n) { if (at + n >= at && at + n <= 16) memset(out + at, 1, n); }
SPLIT_ENTRY void shorter(OUT, TEXT) { out[0] = text[3]; } // out-of-bounds: may have fewer
SPLIT_ENTRY void long_enough(OUT, TEXT) { if (n > 3) out[0] = text[3] + text[n - 1]; }
SPLIT_ENTRY void one_more(OUT, TEXT) { for (size_t i = 0; i <= n; i++) out[0] ^= text[i]; } // out-of-bounds
SPLIT_ENTRY void walks(OUT, TEXT) { for (const uint8_t *p = text; p != text + n; p++) out[0] ^= *p; }
SPLIT_ENTRY void shift(OUT, ANY uint8_t by) { out[0] = (uint8_t)(1U << by); } // out-of-bounds: shift 32 bits
SPLIT_ENTRY void divide(OUT, CHOSEN) { out[0] = in[0] / in[1]; } // out-of-bounds: divide by zero
SPLIT_ENTRY void divisor_checked(OUT, ANY int by) { if (by) out[0] = (uint8_t)(100 / by); }
SPLIT_ENTRY void no_end(OUT, CHOSEN) { out[0] = (uint8_t)strlen((const char *)in); } // out-of-bounds

static int fits(size_t at, size_t size) { return at <= 16 && size <= 16 - at; }

SPLIT_ENTRY void checked_by_a_helper(OUT, KEY, CHOSEN) { if (fits(in[0], in[1])) memcpy(out, k->note + in[0], in[1]); }

SPLIT_ENTRY void in_blocks(OUT, TEXT)
{
	for (; n >= 16; n -= 16, text += 16)
		memcpy(out, text, 16);
	memcpy(out, text, n);
}

SPLIT_ENTRY void halves_of_two_numbers(OUT, ANY uint16_t a, ANY uint16_t b)
{
	uint8_t table[257] = { 0 };

	if (a > 256 || b > 256)
		return;
	memcpy(&a, &b, 1);
	out[0] = table[a]; // out-of-bounds
}

typedef struct SPLIT_PUBLIC { uint8_t good, bad, bytes[16]; } list;

SPLIT_ENTRY void list_make(SPLIT_NEW list *l) { l->good = l->bad = 0; }
SPLIT_ENTRY void list_add(SPLIT_HANDLE list *l) { if (l->good < 16) l->bytes[l->good++] = 1; }
SPLIT_ENTRY void list_skip(SPLIT_HANDLE list *l) { l->bad++; }
SPLIT_ENTRY void list_show(OUT, SPLIT_HANDLE const list *l) { memcpy(out, l->bytes, l->good); }
SPLIT_ENTRY void list_spill(OUT, SPLIT_HANDLE const list *l) { memcpy(out, l->bytes, l->bad); } // out-of-bounds

SPLIT_ENTRY void twice(OUT, KEY, SPLIT_HANDLE const key *other) { if (k == other) out[0] = k->secret[0]; } // secret-leak

static int forgets(uint8_t x)
{
	if (x)
		return 1;
} // unsupported: without a `return`

SPLIT_ENTRY int missing_return(CHOSEN) { return forgets(in[0]); }
SPLIT_ENTRY void promised(CHOSEN) { if (in[0]) __builtin_unreachable(); } // unsupported: marked as unreachable
