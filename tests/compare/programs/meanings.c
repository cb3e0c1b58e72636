/* Each entry is right as it stands. The tests plant wrong translations of it. */
#include "common.h"

/* With -DEAGER the generator sees a simpler source, and so caches or sends too much. */
#ifdef EAGER
#define DOMAIN_OF(a, b) 2
#define SHOWN(size) 16
#else
#define DOMAIN_OF(a, b) (a == b ? 1 : 2)
#define SHOWN(size) size
#endif
#define OWN_NAME __func__

static void format(uint8_t text[16], const uint8_t tag[16])
{
	memcpy(text, tag, 16);
	stir(text, 16);
}

SPLIT_ENTRY void sized(SPLIT_OUT uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t tag[16];
	uint8_t mask[sizeof(tag)];
	__typeof__(tag) text;

	memcpy(tag, in, sizeof(tag));
	for (size_t i = 0; i < sizeof(mask); i++)
		mask[i] = k->secret[i] + in[0];
	for (size_t i = 0; i < sizeof(mask); i++)
		tag[i] ^= mask[i];
	stir(tag, sizeof(tag));
	SPLIT_DECLASSIFY(tag, sizeof(tag), "a tag");
	format(text, tag);
	memcpy(out, text, sizeof(text));
}

SPLIT_ENTRY void named(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t subkey[16];

	derive(subkey, k, sizeof(OWN_NAME));
	apply(out, subkey, in);
}

static void tag_in(uint8_t out[16], const key *k, const uint8_t in[16], unsigned int domain)
{
	uint8_t shared[16];

	derive(shared, k, domain);
	apply(out, shared, in);
}

static void tag_for(uint8_t out[16], const key *k, const uint8_t in[16], bool server)
{
	tag_in(out, k, in, server);
}

SPLIT_ENTRY void first(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	tag_in(out, k, in, 2);
}

SPLIT_ENTRY void second(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	tag_for(out, k, in, 2);
}

SPLIT_ENTRY void both(TAG uint8_t out[16], KEY a, KEY b)
{
	uint8_t paired[16];

	derive(paired, a, DOMAIN_OF(a, b));
	apply(out, paired, b->secret);
}

SPLIT_ENTRY void rekey(SPLIT_HANDLE key *k)
{
	stir(k->secret, 16);
}

SPLIT_ENTRY int absorb(TAG uint8_t out[16], KEY k, ANY SPLIT_LEN(size, 200) const uint8_t *text,
		       size_t size)
{
	if (size == 77)
		return -77;
	for (size_t i = 0; i < size; i++)
		out[i % 16] += text[i] ^ k->secret[i % 16];
	stir(out, 16);
	return 0;
}

static void encode(uint8_t id[16], const uint8_t *bytes, size_t size)
{
	memcpy(id, bytes, size);
	stir(id, 16);
}

SPLIT_ENTRY void identify(SPLIT_OUT uint8_t id[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t derived[16];

	apply(derived, k->secret, in);
	SPLIT_DECLASSIFY(derived, SHOWN(8), "half of it names the key");
	encode(id, derived, SHOWN(8));
}
