/* Entries that the trace check cannot run, or cannot run far. */
#include "tags.h"

typedef struct {
	uint8_t bytes[8];
} token;

SPLIT_ENTRY int unlock(SPLIT_NEW token *t, ANY uint32_t password)
{
	if (password * 2654435761U != 0x0badcafe)
		return 1;
	entropy(t->bytes, sizeof(t->bytes));
	return 0;
}

SPLIT_ENTRY void behind_lock(SHOWN uint8_t out[1], SPLIT_HANDLE const token *t)
{
	out[0] = t->bytes[0] ^ t->bytes[1];
}

SPLIT_ENTRY void crashes(SHOWN uint8_t out[1], SPLIT_HANDLE const key *k,
			 ANY uint8_t mode)
{
	SPLIT_BOUNDS_OK("untrue, so that the trace meets a crash")
	out[0] = k->bytes[1] ^ k->bytes[mode * 0x1000000UL];
}
