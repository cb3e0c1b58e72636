/* The emulator can run all of it, though its neighbour needs the TEE. */
#include <stdint.h>
#include <tee_internal_api.h>

static volatile uint8_t table[256];

void neighbour(TEE_Time *time);
void halve(uint8_t out[1], const uint8_t in[1]);

void neighbour(TEE_Time *time)
{
	TEE_GetSystemTime(time);
}

void halve(uint8_t out[1], const uint8_t in[1])
{
	uint8_t *copy = TEE_Malloc(1, 0);

	if (!copy) {
		TEE_Panic(0);
		return;
	}
	TEE_MemMove(copy, in, 1);
	out[0] = table[*copy]; /* secret-index */
	out[0] ^= TEE_MemCompare(copy, out, 1);
	TEE_MemFill(copy, 0, 1);
	TEE_Free(copy);
}
