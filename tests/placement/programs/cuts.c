/* Cuts under `host active`, and work that must not be cut off. */
#include "common.h"

DEFINE_KEY_NEW

static void authenticate(uint8_t out[16], const key *k, const uint8_t in[16])
{
	for (size_t i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ in[i];
	stir(out, 16);
}

static uint8_t checksum(const uint8_t *bytes, size_t size)
{
	uint8_t sum = 0;

	for (size_t i = 0; i < size; i++)
		for (int bit = 0; bit < 8; bit++)
			sum = (uint8_t)(sum * 3 + (bytes[i] >> bit));
	return sum;
}

// parts: host
SPLIT_ENTRY void no_secret(SPLIT_OUT uint8_t wide[32], SPLIT_IN const uint8_t in[16])
{
	expand(wide, in);
}

// parts: host ta
SPLIT_ENTRY void before(SPLIT_OUT uint8_t wide[32], TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	expand(wide, in);
	authenticate(out, k, in);
}

// parts: ta host
// crosses: tag
SPLIT_ENTRY int after(SPLIT_OUT uint8_t wide[32], KEY k, ANY const uint8_t in[16])
{
	uint8_t tag[32];
	const uint8_t *const first = tag;

	if (in[0] & 1)
		return 4;
	authenticate(tag, k, in);
	memcpy(tag + 16, k->secret, 16);
	SPLIT_DECLASSIFY(tag, 16, "a tag");
	expand(wide, first);
	return 0;
}

// Independent work costs no call, even from the middle.
// parts: host ta
SPLIT_ENTRY void between(SPLIT_OUT uint8_t wide[32], TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	size_t i;

	for (i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ in[i];
	for (i = 0; i < 32; i++)
		wide[i] = in[i % 16];
	stir(wide, 32);
	for (i = 0; i < 3; i++)
		stir(out, 16);
}

static int inner(uint8_t wide[32], const key *k, const uint8_t in[16], int refused)
{
	uint8_t tag[16];

	if (refused)
		return refused;
	authenticate(tag, k, in);
	SPLIT_DECLASSIFY(tag, 16, "a tag");
	expand(wide, tag);
	return 0;
}

static int outer(uint8_t wide[64], const key *k, const uint8_t in[16], int refused)
{
	expand(wide + 32, in);
	return inner(wide, k, in, refused);
}

// parts: host ta host
SPLIT_ENTRY int through_wrappers(SPLIT_OUT uint8_t wide[64], KEY k, ANY const uint8_t in[16], ANY int refused)
{
	return outer(wide, k, in, refused);
}

static uint8_t tag_and_sum(uint8_t out[16], const key *k, const uint8_t in[16])
{
	authenticate(out, k, in);
	return checksum(in, 16);
}

// parts: host ta
SPLIT_ENTRY uint32_t result_from_the_host(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	const uint8_t sum = tag_and_sum(out, k, in);

	return sum + 1000U;
}

// parts: ta host
SPLIT_ENTRY uint8_t result_after(KEY k, ANY const uint8_t in[16])
{
	uint8_t tag[16] = {0};

	authenticate(tag, k, in);
	SPLIT_DECLASSIFY(tag, 16, "a tag");
	return checksum(tag, 16);
}

// parts: host ta
SPLIT_ENTRY void long_message(SPLIT_OUT uint8_t wide[32], TAG uint8_t out[16], KEY k,
			      SPLIT_IN SPLIT_LEN(size, 500) const uint8_t *message, size_t size)
{
	const uint8_t seed[16] = {1};

	expand(wide, seed);
	wide[0] ^= checksum(message, size);
	authenticate(out, k, k->label);
}

// parts: ta
SPLIT_ENTRY void feeds_a_secret(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t wide[32];

	expand(wide, in);
	authenticate(out, k, wide);
}

// parts: ta
SPLIT_ENTRY void feeds_a_handle(SPLIT_HANDLE key *k, ANY const uint8_t in[16])
{
	uint8_t wide[32];

	expand(wide, in);
	memcpy(k->label, wide, 16);
}

// The index meets no secret, but a forged one would reach past the label.
// parts: ta
SPLIT_ENTRY void feeds_an_index(SPLIT_OUT uint8_t *out, KEY k, ANY const uint8_t in[16])
{
	const uint8_t at = checksum(in, 16) & 15;

	*out = k->label[at];
}

// parts: ta
SPLIT_ENTRY int is_a_check(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	if (checksum(in, 16) & 1)
		return 1;
	authenticate(out, k, in);
	return 0;
}

// The tag must not cross when the call then fails.
// parts: ta
SPLIT_ENTRY int fails_late(SPLIT_OUT uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	authenticate(out, k, in);
	SPLIT_DECLASSIFY(out, 16, "a tag");
	return checksum(out, 16) & 1;
}

// On the early path the buffer still holds the key.
// parts: ta
SPLIT_ENTRY int succeeds_early(SPLIT_OUT uint8_t wide[32], KEY k, ANY const uint8_t in[16])
{
	uint8_t buffer[16];

	memcpy(buffer, k->secret, 16);
	if (in[0] & 1)
		return 0;
	memcpy(buffer, k->label, 16);
	expand(wide, buffer);
	return 0;
}

// parts: ta
SPLIT_ENTRY void too_little(SPLIT_OUT uint8_t *first, TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	*first = in[0];
	authenticate(out, k, in);
}

#define BOTH(wide, out, k, in) \
	expand(wide, in);      \
	authenticate(out, k, in)

// parts: ta
SPLIT_ENTRY void one_macro(SPLIT_OUT uint8_t wide[32], TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	BOTH(wide, out, k, in);
}

// A pointer cannot cross.
// parts: ta
SPLIT_ENTRY void moving_pointer(SPLIT_OUT uint8_t wide[48], KEY k, ANY const uint8_t in[16])
{
	memcpy(wide, k->label, 16);
	wide += k->label[0] & 15;
	expand(wide, in);
}

// The host fills the buffer anew, so the key in the TA's copy must not cross.
// parts: ta host
// crosses:
SPLIT_ENTRY void buffer_that_held_the_key(SPLIT_OUT uint8_t wide[32], TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t buffer[32];

	expand(buffer, k->secret);
	combine(out, buffer, in);
	expand(buffer, in);
	expand(wide, buffer);
}

static void wipe(volatile uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		bytes[i] = 0;
}

// In the host, the wipe would clear nothing.
// parts: ta
SPLIT_ENTRY void wipes(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	expand(table, k->secret);
	combine(out, table, in);
	wipe(table, sizeof(table));
}

// Both sides write the output, and the later bytes must win.
SPLIT_ENTRY void overlapping_writes(SPLIT_OUT uint8_t wide[40], KEY k, ANY const uint8_t in[16])
{
	expand(wide, in);
	memcpy(wide + 20, k->label, 16);
	if (in[1] & 1)
		expand(wide + 4, in);
}

// parts: host ta host
// hoisted: expand
SPLIT_ENTRY void with_a_hoist(SPLIT_OUT uint8_t *sum, SPLIT_OUT uint8_t wide[32], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32], tag[16];

	*sum = checksum(in, 16);
	expand(table, k->secret);
	combine(tag, table, in);
	SPLIT_DECLASSIFY(tag, 16, "a tag");
	expand(wide, tag);
}

SPLIT_HOST static void decorate(uint8_t wide[32], const uint8_t seed[16])
{
	expand(wide, seed);
}

// parts: ta host
SPLIT_ENTRY void pinned_on_a_handle(SPLIT_OUT uint8_t wide[32], KEY k)
{
	decorate(wide, k->label);
}

// The pinned result returns to the TA, but meets no secret there.
// parts: ta host ta
SPLIT_ENTRY void pinned_between(SPLIT_OUT uint8_t out[16], TAG uint8_t tag[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t hidden[16];
	uint8_t wide[32];

	authenticate(hidden, k, in);
	decorate(wide, k->label);
	for (size_t i = 0; i < 16; i++)
		out[i] = wide[i] ^ k->label[i];
	authenticate(tag, k, hidden);
}

SPLIT_TA static void attested(uint8_t wide[32], const uint8_t seed[16])
{
	expand(wide, seed);
}

// parts: ta
SPLIT_ENTRY void pinned_to_the_ta(SPLIT_OUT uint8_t wide[32], SPLIT_IN const uint8_t in[16])
{
	attested(wide, in);
}
