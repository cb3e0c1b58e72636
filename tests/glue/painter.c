/*
 * Added to a copy of a generated TA. It paints the stack before each command,
 * then prints how deep the command went and how many words survive the wipe.
 */
#include <tee_internal_api.h>

#include "split_runtime.h"

#define PAINT 0xa5c3a5c3a5c3a5c3
#define WORDS ((SPLIT_STACK + 8192) / 8)
/* The entry point's and the wipe's own frames, which hold only addresses. */
#define OWN_WORDS 16

TEE_Result painted_invoke(void *session, uint32_t command, uint32_t types,
			  TEE_Param params[4]);
void painter_look(void);

static volatile uint64_t *top;
static size_t deepest;

static inline __attribute__((always_inline)) volatile uint64_t *stack(void)
{
	volatile uint64_t *pointer = NULL;

	__asm__ volatile("mov %0, sp" : "=r"(pointer));
	return pointer;
}

/* The TA calls this just before it wipes. It needs no stack of its own. */
void painter_look(void)
{
	size_t words = WORDS;

	while (top && words && *(top - words) == PAINT)
		words--;
	deepest = words * 8;
}

TEE_Result TA_InvokeCommandEntryPoint(void *session, uint32_t command,
				      uint32_t types, TEE_Param params[4])
{
	TEE_Result res = TEE_SUCCESS;
	size_t left = 0;

	top = stack();
	for (size_t i = 1; i <= WORDS; i++)
		*(top - i) = PAINT;
	res = painted_invoke(session, command, types, params);
	for (size_t i = OWN_WORDS; i <= deepest / 8; i++)
		left += *(top - i) != 0;
	top = NULL;
	MSG("painted %zu %zu", deepest, left);
	return res;
}
