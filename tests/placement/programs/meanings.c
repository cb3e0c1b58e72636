/* C whose meaning a careless copy, cut or cache would change. */
#include "common.h"
#include <assert.h>
#include <stdbool.h>

DEFINE_KEY_NEW

#define WIDE SPLIT_OUT uint8_t wide[32]
#define INPUT ANY const uint8_t in[16]
#define TAGGING TAG uint8_t out[16], KEY k, INPUT

static inline void sign(uint8_t out[16], const key *k, const uint8_t in[16])
{
	for (size_t i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ in[i];
	stir(out, 16);
}

#define DOMAIN __func__

// hoisted: expand
SPLIT_ENTRY void own_name(TAGGING)
{
	uint8_t table[32];

	expand(table, k->secret);
	combine(out, table, in);
	out[0] ^= sizeof(DOMAIN);
}

// The words are in a comment and a string, and assert() only prints the name.
// hoisted: expand
SPLIT_ENTRY void only_words(TAGGING)
{
	uint8_t table[32]; /* not __func__ */

	assert(out);
	expand(table, k->secret);
	combine(out, table, in);
	out[0] ^= sizeof("cleanup(__func__)");
}

static void invert(uint8_t **bytes)
{
	(*bytes)[0] ^= 0xff;
}

#define AT_EXIT __attribute__((cleanup(invert)))

// parts: ta
SPLIT_ENTRY void hidden_cleanup(WIDE, TAGGING)
{
	AT_EXIT uint8_t *last = wide;

	expand(wide, in);
	sign(out, k, in);
	(void)last;
}

#define MARK(byte) ((byte) ^= (uint8_t)(__LINE__ + 16 * __COUNTER__))

// parts: ta host
SPLIT_ENTRY void positions(WIDE, KEY k, INPUT)
{
	uint8_t tag[16];

	sign(tag, k, in);
	MARK(tag[0]);
	SPLIT_DECLASSIFY(tag, 16, "a tag");
	expand(wide, tag);
	MARK(wide[1]);
	wide[2] ^= (uint8_t)__LINE__;
}

// parts: ta host
// crosses: tag
SPLIT_ENTRY void sized_by_a_moved_local(WIDE, KEY k, INPUT)
{
	uint8_t tag[16];
	uint8_t subkey[sizeof tag];
	enum { SIZE = sizeof tag };
	typedef __typeof__(tag) like_tag;
	static const uint8_t size = sizeof(tag);
	like_tag copy;
	_Static_assert(sizeof tag == 16, "a tag");

	for (size_t i = 0; i < sizeof subkey; i++)
		subkey[i] = k->secret[i] + in[0];
	memset(tag, 0, sizeof(like_tag));
	memcpy(tag, subkey, sizeof subkey);
	stir(tag, SIZE);
	SPLIT_DECLASSIFY(tag, sizeof tag, "a tag");
	expand(wide, tag);
	memcpy(copy, wide + 16, sizeof copy);
	wide[0] ^= copy[sizeof copy - 1] + SIZE + size;
}

// The host names `subkey` only in a type.
// parts: ta host
SPLIT_ENTRY void sized_by_the_other_side(WIDE, KEY k, INPUT)
{
	uint8_t subkey[16], tag[16];
	uint8_t text[2 * sizeof subkey];

	sign(subkey, k, in);
	sign(tag, k, subkey);
	SPLIT_DECLASSIFY(tag, 16, "a tag");
	expand(text, tag);
	memcpy(wide, text, sizeof text);
}

#define LABELLED(out, bytes) (expand(out, bytes), (out)[0] ^= sizeof(#bytes))

// parts: ta host
// crosses: tag
SPLIT_ENTRY void quoted_local(WIDE, KEY k, INPUT)
{
	uint8_t tag[16];

	sign(tag, k, in);
	SPLIT_DECLASSIFY(tag, 16, "a tag");
	LABELLED(wide, tag);
	wide[1] ^= sizeof(DOMAIN) + sizeof(__PRETTY_FUNCTION__);
}

static void in_domain(uint8_t out[16], const key *k, const uint8_t in[16], unsigned domain)
{
	uint8_t table[32];

	for (size_t i = 0; i < 32; i++)
		table[i] = (uint8_t)(k->secret[i % 16] + domain + (domain >> 8));
	stir(table, 32);
	combine(out, table, in);
}

static void as_bool(uint8_t out[16], const key *k, const uint8_t in[16], bool domain)
{
	in_domain(out, k, in, domain);
}

static void as_byte(uint8_t out[16], const key *k, const uint8_t in[16], uint8_t domain)
{
	in_domain(out, k, in, domain);
}

static void narrowed(uint8_t out[16], const key *k, const uint8_t in[16], unsigned domain)
{
	as_byte(out, k, in, domain);
}

// hoisted: stir
SPLIT_ENTRY void domain_as_it_is(TAGGING) { in_domain(out, k, in, 258); }

// hoisted: stir
SPLIT_ENTRY void domain_as_bool(TAGGING) { as_bool(out, k, in, 258); }

// hoisted: stir
SPLIT_ENTRY void domain_narrowed(TAGGING) { narrowed(out, k, in, 258); }

// parts: ta
SPLIT_ENTRY void packed_for_a_while(WIDE, KEY k, INPUT)
{
	uint8_t tag[16];
#pragma pack(push, 1)
	struct frame {
		uint8_t type;
		uint32_t length;
	};
#pragma pack(pop)
	sign(tag, k, in);
	SPLIT_DECLASSIFY(tag, 16, "a tag");
	struct plain {
		uint8_t type;
		uint32_t length;
	};
	expand(wide, tag);
	wide[0] = sizeof(struct plain) + 16 * sizeof(struct frame);
}

// hoisted:
SPLIT_ENTRY void own_alignment(TAGGING)
{
	uint8_t table[32] __attribute__((aligned(16)));

	expand(table, k->secret);
	combine(out, table, in);
	out[0] ^= __alignof__(table);
}

// parts: ta
SPLIT_ENTRY void local_label(WIDE, KEY k, INPUT)
{
	__label__ done;
	uint8_t tag[16];

	sign(tag, k, in);
	SPLIT_DECLASSIFY(tag, 16, "a tag");
	expand(wide, tag);
	if (wide[0] & 1)
		goto done;
	wide[1]++;
done:
	wide[2]++;
}
