/* Work that must be cached. */
#include "common.h"

DEFINE_KEY_NEW

/* Changes the key, which must drop every cache. */
SPLIT_ENTRY void rekey(SPLIT_HANDLE key *k)
{
	stir(k->secret, 16);
	stir(k->label, 16);
}

// hoisted: expand
// cached: 32
SPLIT_ENTRY void in_place(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	expand(table, k->secret); /* the key schedule */
	combine(out, table, in);
}

// hoisted: expand
SPLIT_ENTRY void overwritten_later(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	expand(table, k->secret);
	table[3] ^= in[0];
	combine(out, table, in);
}

// hoisted: expand
// cached: 32
SPLIT_ENTRY void half_a_buffer(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t buffer[48];

	memcpy(buffer, in, 16);
	expand(buffer + 16, k->secret);
	stir(buffer, sizeof(buffer));
	memcpy(out, buffer, 16);
}

// hoisted: expand
SPLIT_ENTRY void reused_buffer(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t buffer[32];
	uint8_t mixed[16];

	memcpy(buffer, in, 16);
	memcpy(buffer + 16, in, 16);
	combine(mixed, buffer, in);
	expand(buffer, k->secret);
	combine(out, buffer, mixed);
}

// hoisted: stir
// cached: 16
SPLIT_ENTRY void shared_counter(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32] = {1, 2, 3}, *alias = table;
	size_t i;

#pragma GCC unroll 2
	for (i = 0; i < 16; i++)
		table[2 * i + 1] ^= k->secret[i];
	stir(table, sizeof table);
	for (i = 0; i < 16; i++)
		out[i] = alias[i] ^ in[i];
	stir(out, 16);
}

static uint32_t digest(const uint8_t seed[16])
{
	uint8_t wide[32];

	expand(wide, seed);
	return wide[0] | (uint32_t)wide[9] << 8;
}

// hoisted: digest
// cached: 4
SPLIT_ENTRY void initialiser(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	const uint32_t word = digest(k->secret);

	memcpy(out, in, 16);
	out[0] ^= (uint8_t)word;
	out[1] ^= (uint8_t)(word >> 8);
}

typedef struct {
	uint8_t bytes[32];
} schedule;

static schedule make_schedule(const key *k)
{
	schedule made;

	expand(made.bytes, k->secret);
	return made;
}

// hoisted: make_schedule
SPLIT_ENTRY void struct_result(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	const schedule table = make_schedule(k);

	combine(out, table.bytes, in);
}

// hoisted: expand stir
// cached: 16
SPLIT_ENTRY void chain(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t wide[32];
	uint8_t narrow[16];

	expand(wide, k->secret);
	memcpy(out, in, 16);
	stir(wide, 32);
	memcpy(narrow, wide + 8, 16);
	for (size_t i = 0; i < 16; i++)
		out[i] ^= narrow[i];
}

// hoisted: expand
SPLIT_ENTRY int after_a_check(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	if (in[0] & 1)
		return -3;
	expand(table, k->secret);
	combine(out, table, in);
	return 0;
}

// hoisted: expand
SPLIT_ENTRY void sometimes(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32] = {0};

	if (in[0] & 1)
		expand(table, k->secret);
	else
		table[0] = 9;
	combine(out, table, in);
}

// hoisted: expand
SPLIT_ENTRY void skipped_by_goto(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	memset(table, 7, sizeof(table));
	if (in[0] & 1)
		goto finish;
	expand(table, k->secret);
finish:
	combine(out, table, in);
}

// hoisted: expand stir
SPLIT_ENTRY void read_half_way(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];
	uint8_t first[16];

	expand(table, k->secret);
	combine(first, table, in);
	stir(table, 32);
	combine(out, table, first);
}

typedef struct {
	uint8_t table[32];
	const uint8_t *input;
} context;

static void begin(context *restrict c, const key *k, const uint8_t *in)
{
	expand(c->table, k->secret);
	c->input = in;
}

// hoisted: expand
SPLIT_ENTRY void callers_local(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	context c;

	begin(&c, k, in);
	combine(out, c.table, c.input);
}

// hoisted: expand
SPLIT_ENTRY void into_the_output(TAG uint8_t out[32], KEY k, ANY const uint8_t in[16])
{
	expand(out, k->secret);
	combine(out, out, in);
}

// hoisted: expand
SPLIT_ENTRY int before_a_goto_loop(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];
	int round = 0;

	if (in[1] & 1)
		return 1;
	expand(table, k->secret);
	memcpy(out, in, 16);
again:
	round++;
	combine(out, table, out);
	if (round < (in[0] & 3))
		goto again;
	return 0;
}

#define FIRST_BYTE table[0]

// hoisted: expand
SPLIT_ENTRY void named_by_a_macro(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	static const uint8_t domain[2] = {4, 2};
	uint8_t table[32];

	expand(table, k->secret);
	combine(out, table, in);
	out[0] ^= FIRST_BYTE ^ domain[in[0] & 1];
}

// hoisted: expand expand
SPLIT_ENTRY void two_keys(TAG uint8_t out[16], KEY a, KEY b, ANY const uint8_t in[16])
{
	uint8_t first[32];
	uint8_t second[32];
	uint8_t between[16];

	expand(first, a->secret);
	expand(second, b->label);
	combine(between, first, in);
	combine(out, second, between);
}

// cached: 32
SPLIT_ENTRY void steered_by_the_key(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	memcpy(table, in, 16);
	memcpy(table + 16, in, 16);
	if (k->label[0] & 1)
		expand(table, k->secret);
	combine(out, table, in);
}
