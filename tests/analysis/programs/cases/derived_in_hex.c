// expect: secret-leak
// A derived key is released in hexadecimal.
#include "../common.h"

typedef struct {
	SPLIT_SECRET uint8_t bytes[16];
} session;

SPLIT_ENTRY void derive(SPLIT_NEW session *s, KEY)
{
	uint8_t work[16];

	memcpy(work, k->secret, 16);
	scramble(work, 16);
	memcpy(s->bytes, work, 16);
}

SPLIT_ENTRY void get(TAG, SPLIT_HANDLE const session *s, CHOSEN)
{
	for (int i = 0; i < 16; i++) {
		int n = s->bytes[i / 2] >> (i % 2 * 4) & 15;
		out[i] = '0' + n + ((9 - n) >> 8 & 39);
	}
}
