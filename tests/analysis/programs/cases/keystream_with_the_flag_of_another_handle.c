// expect: secret-leak
// The flag that is tested is not that of the handle whose key is used.
#include "../stream.h"

typedef struct {
	uint8_t kek[32];
	uint8_t keyed;
} session;
SPLIT_ENTRY void begin(SPLIT_NEW session *s)
{
	memset(s, 0, sizeof(*s));
}
SPLIT_ENTRY void rekey(SPLIT_HANDLE session *s)
{
	entropy(s->kek, 32);
	s->keyed = 1;
}
SPLIT_ENTRY int wrap(WRAPPED, KEY, SPLIT_HANDLE const session *s, SPLIT_HANDLE const session *t)
{
	if (!t->keyed)
		return -1;
	encrypt(out, k->secret, s->kek, 1);
	return 0;
}
