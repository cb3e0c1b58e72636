/* The body of an external, which may use the TEE's API. */
#include <tee_internal_api.h>

uint32_t doubled(uint32_t value);

uint32_t doubled(uint32_t value)
{
	uint32_t copy = 0;

	TEE_MemMove(&copy, &value, sizeof(copy));
	return value + copy;
}
