/* Hoisting in functions that macros rename, and whose calls they rewrite. */
#include "common.h"

DEFINE_KEY_NEW

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define PREFIXED(name) JOIN(lib_, name)
#define WITHOUT_CONTEXT(a, b, c, context) (a, b, c)
#define ALLOCATE(name, size)         \
	uint8_t storage_##name[size]; \
	uint8_t *name = storage_##name
#define RELEASE(name)                                              \
	do {                                                       \
		memset(storage_##name, 0, sizeof(storage_##name)); \
		(name) = NULL;                                     \
	} while (0)

#define seal PREFIXED(seal) WITHOUT_CONTEXT

static int seal(uint8_t out[16], const key *k, const uint8_t in[16], no_such_type context)
{
	int status = 0;
	ALLOCATE(table, 32);

	if (table == NULL || in[0] == 7) {
		status = -1;
		goto cleanup;
	}
	expand(table, k->secret);
	combine(out, table, in);
cleanup:
	RELEASE(table);
	return status;
}

// hoisted: expand
// cached: 32
SPLIT_ENTRY int drops_an_argument(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	return seal(out, k, in, context);
}

static void mix(uint8_t out[16], const key *k, const uint8_t in[16], const uint8_t also[16],
		int8_t turn, const char *unused)
{
	uint8_t table[32];

	expand(table, k->secret);
	combine(out, table, in);
	out[0] = (uint8_t)(out[0] + turn + also[1] + (unused != NULL));
}

#define mix(in, out) mix((out), k, (in), in, 3 - 100, NULL)

// hoisted: expand
// cached: 32
SPLIT_ENTRY void adds_and_repeats_arguments(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	mix(in + 0 /* a comment, with a comma */, out);
}

// hoisted: expand expand
// cached: 64
SPLIT_ENTRY void passes_a_cached_local(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t labels[32];

	expand(labels, k->label);
	mix(labels + (in[0] & 15), out);
}

#define mix_shifted(in, out) (mix)(out, k, in + 0, in, 1, "")

// hoisted:
SPLIT_ENTRY void builds_an_expression(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	mix_shifted(in, out);
}

#define mix_and_stir(in, out) mix(in, out), stir(out, 16)

// hoisted:
SPLIT_ENTRY void does_more_than_call(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	mix_and_stir(in, out);
}
