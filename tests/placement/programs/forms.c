/* Awkward C that the rewriter must get right. */
#include "common.h"
#include <stdbool.h>

DEFINE_KEY_NEW

#define WIDE SPLIT_OUT uint8_t wide[32]
#define INPUT ANY const uint8_t in[16]
#define CHECK(condition)           \
	do {                       \
		if (!(condition))  \
			return -7; \
	} while (0)
#define TWICE(statement) statement; statement

static void sign(uint8_t out[16], const key *k, const uint8_t in[16])
{
	for (size_t i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ in[i];
	stir(out, 16);
}

// parts: ta host
SPLIT_ENTRY int one_line(WIDE, KEY k, INPUT) { uint8_t t[16]; CHECK(in[0] & 1); sign(t, k, in); SPLIT_DECLASSIFY(t, 16, "a tag"); expand(wide, t); return 0; }

// parts: ta host
SPLIT_ENTRY void local_types(WIDE, KEY k, INPUT)
{
	enum { SIZE = 16 };
	static const uint8_t salt[2] = {3, 4};
	struct { unsigned low : 3, high : 5; } bits;
	uint8_t tag[SIZE]; // a comment with a } in it

	sign(tag, k, in);
#if 0
	stir(tag, SIZE);
#elif 1
	SPLIT_DECLASSIFY(tag, SIZE, "a tag");
#endif
	/* Only the host needs the salt. */
	expand(wide, tag);
	bits.low = salt[wide[0] & 1];
	wide[1] ^= bits.low;
}

static int checked(uint8_t wide[32], const key *k, const uint8_t in[16])
{
	uint8_t tag[16];

	expand(wide, in);
	sign(tag, k, in);
	SPLIT_DECLASSIFY(tag, 16, "a tag");
	return tag[0] & 1;
}

// parts: host ta
SPLIT_ENTRY int status_in_a_variable(WIDE, KEY k, INPUT)
{
	int status;

	status = checked(wide, k, in);
	if (status != 0)
		return status;
	return 0;
}

// parts: host ta
SPLIT_ENTRY int status_in_a_condition(WIDE, TAG uint8_t out[16], KEY k, INPUT)
{
	if (!checked(wide, k, in)) {
		const int status = 6;

		return status;
	}
	sign(out, k, in);
	return 0;
}

// parts: host ta
SPLIT_ENTRY int with_cleanup(WIDE, TAG uint8_t out[16], KEY k, INPUT)
{
	int status = 0;

	expand(wide, in);
	if (in[2] & 1) {
		status = 2;
		goto done;
	}
	sign(out, k, in);
done:
	return status;
}

// parts: ta host
SPLIT_ENTRY void shadowed(WIDE, KEY k, INPUT)
{
	uint8_t tag[16];

	sign(tag, k, in);
	SPLIT_DECLASSIFY(&tag, sizeof tag, "a tag");
	{
		const uint8_t *outer = tag;
		uint8_t copy[32];

		expand(copy, outer);
		TWICE(stir(tag, sizeof(tag)));
		expand(wide, &tag[0]);
		wide[0] ^= copy[0];
	}
}

// The local is written in part, so the tool zeroes it on both sides.
// parts: ta host
SPLIT_ENTRY void zeroed_across(WIDE, KEY k, INPUT)
{
	uint8_t some[16], spare[16];

	some[in[0] & 15] = k->label[0];
	spare[in[1] & 15] = 1;
	expand(wide, some);
	combine(wide, wide, spare);
}

typedef struct {
	uint8_t bytes[16];
} block;

// parts: host ta
SPLIT_ENTRY void by_value(WIDE, TAG uint8_t out[16], KEY k, ANY block given, ANY bool flip)
{
	expand(wide, given.bytes);
	wide[0] ^= flip;
	sign(out, k, given.bytes);
}

// The parameter changes, so its users stay together.
// parts: ta
SPLIT_ENTRY void changed_parameter(WIDE, TAG uint8_t out[16], KEY k, INPUT, ANY uint8_t count)
{
	count = (uint8_t)(count + k->label[0]);
	sign(out, k, in);
	for (size_t i = 0; i < 32; i++)
		wide[i] = (uint8_t)(count + i);
}

// parts: ta host
SPLIT_ENTRY void length_set_later(SPLIT_OUT SPLIT_LEN(size, 32) uint8_t *out, SPLIT_OUT size_t *size, KEY k, INPUT)
{
	memcpy(out, k->label, 16);
	expand(out, in);
	*size = out[0] & 31;
}

// The second half is neither changed nor secret.
// parts: host ta
SPLIT_ENTRY void in_place_buffer(WIDE, ANY TAG uint8_t buffer[32], KEY k)
{
	sign(buffer, k, buffer);
	expand(wide, buffer + 16);
}

// The host reads the buffer before the TA changes it.
// parts: host ta
SPLIT_ENTRY void read_then_changed(WIDE, ANY TAG uint8_t buffer[16], KEY k)
{
	expand(wide, buffer);
	sign(buffer, k, buffer);
}

// hoisted: expand
SPLIT_ENTRY void through_a_pointer(TAG uint8_t out[16], KEY k, INPUT)
{
	void (*const derive)(uint8_t *, const uint8_t *) = expand;
	_Alignas(32) uint8_t table[32];

	derive(table, k->secret);
	combine(out, table, in);
}

// hoisted: stir stir
SPLIT_ENTRY void in_a_switch(TAG uint8_t out[16], KEY k, INPUT)
{
	uint8_t table[32];

	memcpy(table, k, 32);
	stir(table, 32);
	switch (k->label[0] & 1) {
	case 0:
		stir(table, 16);
		break;
	default:
		table[0]++;
	}
	combine(out, table, in);
}

SPLIT_ENTRY void compound_literal(WIDE, TAG uint8_t out[16], KEY k, INPUT)
{
	uint8_t *scratch = (uint8_t[32]){0};

	expand(scratch, k->label);
	combine(out, scratch, in);
	expand(wide, scratch);
}

static block scheduled(const key *k, const uint8_t in[16])
{
	block result;
	uint8_t table[32];

	memcpy(result.bytes, k->secret, 16);
	stir(result.bytes, 16);
	expand(table, k->secret);
	result.bytes[0] ^= table[0] ^ in[0];
	return result;
}

// The result may be built in the caller's memory, so it is not cached.
// hoisted: expand
SPLIT_ENTRY void returned_struct(TAG uint8_t out[16], KEY k, INPUT)
{
	const block result = scheduled(k, in);

	memcpy(out, result.bytes, 16);
	stir(out, 16);
}

// hoisted: expand
SPLIT_ENTRY void dangling_else(TAG uint8_t out[16], KEY k, INPUT)
{
	uint8_t table[32] = {0};

	if (in[0] & 1) // the usual case
		if (in[1] & 1) expand(table, k->secret); // once
		else table[0] = 1;
	else
		table[0] = 2;
	combine(out, table, in);
}
