/* Memory, panics, randomness and properties of the GlobalPlatform API. */
#include <sanitizer/common_interface_defs.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <string_ext.h>
#include <sys/random.h>
#include <tee_internal_api.h>
#include <tee_internal_api_extensions.h>

#include "simulator.h"

struct simulator_block {
	void *bytes;
	void (*finish)(void *bytes);
	struct simulator_block *next;
};

static bool randomness_is_fixed;
static uint64_t fixed_state;

void simulator_die(const char *expected)
{
	fprintf(stderr, "simulator: the TA died; expected %s\n", expected);
	__sanitizer_print_stack_trace();
	abort();
}

void TEE_Panic(TEE_Result panicCode)
{
	fprintf(stderr, "simulator: TEE_Panic(%#x)\n", panicCode);
	simulator_die("no panic");
}

void *simulator_allocate(size_t size, void (*finish)(void *bytes))
{
	struct simulator_block *block = malloc(sizeof(*block));
	void *bytes = calloc(1, size);

	simulator_require(block && bytes, "memory");
	*block = (struct simulator_block){bytes, finish,
					  simulator_current->blocks};
	simulator_current->blocks = block;
	return bytes;
}

void simulator_free(void *bytes)
{
	struct simulator_block **link = &simulator_current->blocks;
	struct simulator_block *block = NULL;

	if (!bytes)
		return;
	while (*link && (*link)->bytes != bytes)
		link = &(*link)->next;
	block = *link;
	simulator_require(block, "a live block or handle to free");
	*link = block->next;
	if (block->finish)
		block->finish(bytes);
	free(bytes);
	free(block);
}

void simulator_free_all(void)
{
	while (simulator_current->blocks)
		simulator_free(simulator_current->blocks->bytes);
}

void *TEE_Malloc(size_t size, uint32_t hint __unused)
{
	return simulator_allocate(size, NULL);
}

void TEE_Free(void *buffer)
{
	simulator_free(buffer);
}

void TEE_MemMove(void *dest, const void *src, size_t size)
{
	memmove(dest, src, size);
}

void TEE_MemFill(void *buff, uint32_t x, size_t size)
{
	memset(buff, (int)x, size);
}

int32_t TEE_MemCompare(const void *buffer1, const void *buffer2, size_t size)
{
	return memcmp(buffer1, buffer2, size);
}

void memzero_explicit(void *s, size_t count)
{
	explicit_bzero(s, count);
}

int consttime_memcmp(const void *p1, const void *p2, size_t nb)
{
	return memcmp(p1, p2, nb);
}

void trace_printf(const char *func, int line, int level __unused,
		  bool level_ok __unused, const char *fmt, ...)
{
	va_list arguments;

	fprintf(stderr, "TA: %s:%d ", func, line);
	va_start(arguments, fmt);
	vfprintf(stderr, fmt, arguments);
	va_end(arguments);
	fputc('\n', stderr);
}

void trace_ext_puts(const char *str)
{
	fputs(str, stderr);
}

void simulator_fix_randomness(void)
{
	randomness_is_fixed = true;
	fixed_state = 0;
}

void TEE_GenerateRandom(void *randomBuffer, size_t randomBufferLen)
{
	uint8_t *bytes = randomBuffer;

	for (size_t done = 0; done < randomBufferLen;) {
		ssize_t drawn = 1;

		if (randomness_is_fixed) {
			fixed_state = fixed_state * 6364136223846793005U + 1;
			bytes[done] = fixed_state >> 56;
		} else {
			drawn = getrandom(bytes + done, randomBufferLen - done,
					  0);
		}
		simulator_require(drawn > 0, "random bytes");
		done += drawn;
	}
}

TEE_Result TEE_GetPropertyAsIdentity(TEE_PropSetHandle propsetOrEnumerator,
				     const char *name, TEE_Identity *value)
{
	if (propsetOrEnumerator != TEE_PROPSET_CURRENT_CLIENT ||
	    strcmp(name, "gpd.client.identity") != 0)
		return TEE_ERROR_ITEM_NOT_FOUND;
	*value = simulator_client;
	return TEE_SUCCESS;
}

/* The simulator has no such property. */
TEE_Result TEE_GetPropertyAsU32(TEE_PropSetHandle propsetOrEnumerator,
				const char *name, uint32_t *value)
{
	(void)propsetOrEnumerator;
	(void)name;
	*value = 0;
	return TEE_ERROR_ITEM_NOT_FOUND;
}
