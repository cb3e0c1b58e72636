/* A Unicorn hook that measures the code that runs, and stops it at a limit. */
#include <unicorn/unicorn.h>

/* Mirrored in meter.py. Both count bytes of instructions. */
struct meter {
	uint64_t used, limit;
};

static void on_block(uc_engine *uc, uint64_t address, uint32_t size, void *data)
{
	struct meter *meter = data;

	(void)address;
	meter->used += size;
	if (meter->used > meter->limit)
		uc_emu_stop(uc);
}

int meter_attach(uc_engine *uc, struct meter *meter)
{
	uc_hook hook = 0;

	return uc_hook_add(uc, &hook, UC_HOOK_BLOCK, on_block, meter, 1, 0);
}
