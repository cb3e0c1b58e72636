/* The source is clean. The assembly that ships in its place is not. */
#include "tags.h"

void halve(uint8_t out[1], const uint8_t in[1]);

void halve_in_c(uint8_t out[1], const uint8_t in[1])
{
	out[0] = in[0] >> 1;
}

SPLIT_ENTRY void half(SHOWN uint8_t out[1], SPLIT_HANDLE const key *k)
{
	halve(out, (uint8_t[]){k->bytes[0] + k->bytes[1]});
}
