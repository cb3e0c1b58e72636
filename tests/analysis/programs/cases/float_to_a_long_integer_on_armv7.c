// expect: secret-branch
// The compiler calls a routine that branches on the sign.
#include "../common.h"

SPLIT_ENTRY void round_down(SPLIT_HANDLE key *k)
{
	float real;
	int64_t whole;

	memcpy(&real, k->secret, 4);
	whole = (int64_t)real;
	memcpy(k->secret, &whole, 8);
}
