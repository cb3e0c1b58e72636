/* The small service whose glue is mutated. Its cipher is a toy. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
	uint8_t bytes[4];
	uint8_t label;
} key;

typedef struct SPLIT_PUBLIC {
	uint8_t uses;
} token;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

SPLIT_ENTRY void make_key(SPLIT_NEW key *k)
{
	entropy(k->bytes, sizeof(k->bytes));
	k->label = 7;
}

SPLIT_ENTRY void make_token(SPLIT_NEW token *t)
{
	t->uses = 0;
}

SPLIT_ENTRY int describe(SPLIT_OUT uint8_t out[4], SPLIT_HANDLE const key *k,
			 SPLIT_IN const uint8_t request[4])
{
	out[0] = k->label;
	return request[0] > 1;
}

SPLIT_ENTRY uint8_t are_alike(SPLIT_HANDLE const key *a,
			      SPLIT_HANDLE const key *b)
{
	return a->label == b->label;
}

SPLIT_ENTRY void sign(SPLIT_RELEASE("a tag") uint8_t tag[1],
		      SPLIT_HANDLE const key *k,
		      SPLIT_CHOSEN("any message") SPLIT_LEN(size, 8)
			      const uint8_t *message,
		      size_t size)
{
	tag[0] = (uint8_t)(k->bytes[0] * k->bytes[1]);
	for (size_t i = 0; i < size; i++)
		tag[0] = (uint8_t)(tag[0] * 3 + (message[i] ^ k->bytes[i & 3]));
}
