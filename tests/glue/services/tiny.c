/* Three entries and three kinds that do almost nothing, to weigh the glue. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
	uint64_t words[300];
} key;

typedef struct SPLIT_PUBLIC {
	uint64_t words[148];
} peer;

typedef struct {
	uint64_t words[4];
} secret;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

SPLIT_ENTRY void make_key(SPLIT_NEW key *k)
{
	entropy((uint8_t *)k->words, 32);
}

SPLIT_ENTRY void make_peer(SPLIT_NEW peer *p,
			   SPLIT_CHOSEN("any") const uint64_t in[148])
{
	p->words[0] = in[147];
}

SPLIT_ENTRY void agree(SPLIT_NEW secret *s,
		       SPLIT_RELEASE("a message") uint64_t out[136],
		       SPLIT_HANDLE const key *k, SPLIT_HANDLE const peer *p,
		       SPLIT_CHOSEN("any") const uint64_t in[136])
{
	s->words[0] = k->words[0] + in[0];
	out[135] = (k->words[1] + p->words[0] + in[1]) * k->words[2];
}
