/*
 * Unicorn hooks that record one run and compare later runs with it.
 *
 * The path is kept block by block, so that a run stops at the first branch
 * that goes another way. Addresses and division operands are hashed for each
 * instruction, so that one run finds all the instructions that differ.
 */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unicorn/unicorn.h>

enum mode {
	IDLE,
	RECORD,
	COMPARE
};
enum outcome {
	FOLLOWED,
	DIVERGED,
	TOO_LONG
};
enum channel {
	ADDRESS,
	OPERAND,
	CHANNELS
};

/* One for each byte of code. */
enum flag {
	OWN = 1,     /* other code is charged to the place that called it */
	WAIVED = 2,  /* its branches are made to follow the recorded run */
	HELPER = 4,  /* a library's division: only its arguments count */
	THUMB = 8,   /* jumps here must set the low bit */
	DIVIDES = 16 /* by a value in memory */
};

#define MAX_OPERANDS 4

struct division {
	struct tracer *tracer;
	uint32_t count;
	int32_t registers[MAX_OPERANDS];
	uint32_t sizes[MAX_OPERANDS];
};

/* Mirrored in tracer.py, which owns the arrays. Places are offsets in code. */
struct tracer {
	uint64_t base, size;
	const uint8_t *flags;
	uint16_t *covered;   /* the size of the block that began here */
	uint64_t *hashes[2]; /* recorded and compared; by place and channel */
	uint32_t *path;
	uint64_t path_limit, path_length, position;
	int32_t pc_register, has_thumb, mode, outcome;
	uint32_t block, block_end, previous_end;
	uint32_t own_end; /* of the last block of own code */
	uint32_t helper_blocks;
	uint32_t steered; /* whether a waived branch has been overruled */
};

static void absorb(struct tracer *t, uint64_t place, enum channel channel,
		   uint64_t value)
{
	if (!(t->flags[place] & OWN))
		place = t->own_end - 1;

	uint64_t *hash =
		&t->hashes[t->mode == COMPARE][place * CHANNELS + channel];
	uint64_t mixed = (*hash ^ value) * 0x9e3779b97f4a7c15U + 1;

	*hash = mixed ^ mixed >> 29;
}

static void stop(uc_engine *uc, struct tracer *t, enum outcome outcome)
{
	t->outcome = outcome;
	t->mode = IDLE;
	uc_emu_stop(uc);
}

static bool record(uc_engine *uc, struct tracer *t, uint32_t place)
{
	if (t->path_length == t->path_limit) {
		stop(uc, t, TOO_LONG);
		return false;
	}
	t->path[t->path_length++] = place;
	return true;
}

static bool follow(uc_engine *uc, struct tracer *t, uint32_t place)
{
	if (t->position == t->path_length) {
		stop(uc, t, DIVERGED);
		return false;
	}

	uint32_t expected = t->path[t->position];

	if (place == expected) {
		t->position++;
		return true;
	}
	if (t->flags[t->own_end - 1] & WAIVED) {
		uint64_t pc = t->base + expected;

		if (t->flags[expected] & THUMB)
			pc |= 1;
		uc_reg_write(uc, t->pc_register, &pc);
		t->steered = true;
	} else {
		stop(uc, t, DIVERGED);
	}
	return false;
}

static void on_block(uc_engine *uc, uint64_t address, uint32_t size, void *data)
{
	struct tracer *t = data;
	uint64_t place = address - t->base;

	if (t->mode == IDLE || place >= t->size)
		return;
	if (t->flags[place] & HELPER) {
		t->helper_blocks++;
		return;
	}
	t->helper_blocks = 0;
	if (!(t->mode == RECORD ? record : follow)(uc, t, place))
		return;

	t->previous_end = t->block_end;
	t->block = place;
	t->block_end = place + size;
	if (t->flags[place] & OWN)
		t->own_end = t->block_end;
	if (t->covered[place] < size)
		t->covered[place] = size;
}

/*
 * Before an access inside a Thumb IT block, Unicorn 2.1 writes the IT state to
 * CPSR and leaves it there, so that the next block would skip instructions.
 */
static void clear_it_state(uc_engine *uc)
{
	const uint32_t it_bits = 0x0600fc00;
	uint32_t cpsr = 0;

	uc_reg_read(uc, UC_ARM_REG_CPSR, &cpsr);
	if (cpsr & it_bits) {
		cpsr &= ~it_bits;
		uc_reg_write(uc, UC_ARM_REG_CPSR, &cpsr);
	}
}

static void on_access(uc_engine *uc, uc_mem_type type, uint64_t address,
		      int size, int64_t value, void *data)
{
	struct tracer *t = data;
	uint64_t pc = 0;

	(void)type;
	(void)value;
	if (t->has_thumb)
		clear_it_state(uc);
	if (t->mode == IDLE || t->helper_blocks)
		return;
	uc_reg_read(uc, t->pc_register, &pc);

	uint64_t place = pc - t->base;

	if (place < t->block || place >= t->block_end)
		place = t->block;
	absorb(t, place, ADDRESS, address);
	if (t->flags[place] & DIVIDES) {
		uint64_t divisor = 0;

		uc_mem_read(uc, address, &divisor, size < 8 ? size : 8);
		absorb(t, place, OPERAND, divisor);
	}
}

static void on_division(uc_engine *uc, uint64_t address, uint32_t size,
			void *data)
{
	const struct division *division = data;
	struct tracer *t = division->tracer;

	(void)size;
	if (t->mode == IDLE || t->helper_blocks > 1)
		return;
	for (uint32_t i = 0; i < division->count; i++) {
		uint64_t value[2] = {0};
		uint32_t used = division->sizes[i];

		uc_reg_read(uc, division->registers[i], value);
		memset((char *)value + used, 0, sizeof(value) - used);
		absorb(t, address - t->base, OPERAND, value[0]);
		absorb(t, address - t->base, OPERAND, value[1]);
	}
}

int tracer_attach(uc_engine *uc, struct tracer *t)
{
	uc_hook hook = 0;

	return uc_hook_add(uc, &hook, UC_HOOK_BLOCK, on_block, t, 1, 0) ||
	       uc_hook_add(uc, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE,
			   on_access, t, 1, 0);
}

int tracer_watch(uc_engine *uc, struct division *division, uint64_t address)
{
	uc_hook hook = 0;

	return uc_hook_add(uc, &hook, UC_HOOK_CODE, on_division, division,
			   address, address);
}

void tracer_begin(struct tracer *t, enum mode mode)
{
	memset(t->hashes[mode == COMPARE], 0,
	       t->size * CHANNELS * sizeof(uint64_t));
	if (mode == RECORD)
		t->path_length = 0;
	t->mode = mode;
	t->outcome = FOLLOWED;
	t->position = 0;
	t->block = t->block_end = t->previous_end = t->helper_blocks = 0;
	t->own_end = 1;
	t->steered = false;
}

/* The first index from `start` at which the two runs' hashes differ, or -1. */
int64_t tracer_difference(const struct tracer *t, int64_t start)
{
	for (int64_t i = start; i < (int64_t)t->size * CHANNELS; i++)
		if (t->hashes[0][i] != t->hashes[1][i])
			return i;
	return -1;
}
