/*
 * A Unicorn hook that counts instructions by calling context.
 *
 * A context is a chain of call sites. Instructions are named by their ordinal
 * in the listing, and places by their offset in the code.
 */
#include <stdbool.h>
#include <string.h>
#include <unicorn/unicorn.h>

#define MAX_RECORDS (1U << 20)
#define BUCKETS (2 * MAX_RECORDS)
#define MAX_DEPTH 4096

/* As a record's length: it is a context, entered by a call or by a jump. */
#define CALL 0xffffffffU
#define TAIL_CALL 0xfffffffeU

enum transfer {
	OTHER,
	CALLS,
	BRANCHES /* to a fixed address */
};

/* As a record's length: its hits are samples of one instruction. */
#define SAMPLE 0

/* `length` instructions from `ordinal` ran `hits` times in `context`. */
struct record {
	uint32_t context, ordinal, length;
	uint64_t hits;
};

/* Mirrored in counter.py, which owns the arrays. Record 0 is the root. */
struct counter {
	uint64_t base, size;
	const uint32_t *ordinals;  /* by place */
	const uint32_t *functions; /* by ordinal */
	const uint8_t *transfers;  /* by ordinal */
	struct record *records;
	uint32_t *buckets;
	uint64_t *calls;      /* by the ordinal at which they arrive */
	uint64_t period;      /* between samples, or 0 to take none */
	uint64_t next_sample; /* as a value of `total` */
	uint64_t total, limit;
	uint32_t record_count, overflowed;
	uint32_t context, depth, block_end;
	uint32_t returns[MAX_DEPTH], callers[MAX_DEPTH];
};

static uint32_t find(struct counter *c, uint32_t ordinal, uint32_t length)
{
	uint64_t key = (uint64_t)c->context << 32 | ordinal;
	uint32_t bucket = (key * 0x9e3779b97f4a7c15U >> 32) % BUCKETS;

	for (; c->buckets[bucket]; bucket = (bucket + 1) % BUCKETS) {
		const struct record *r = &c->records[c->buckets[bucket]];

		if (r->context == c->context && r->ordinal == ordinal &&
		    r->length == length)
			return c->buckets[bucket];
	}
	if (c->record_count == MAX_RECORDS) {
		c->overflowed = true;
		return 0;
	}
	c->records[c->record_count] =
		(struct record){c->context, ordinal, length, 0};
	c->buckets[bucket] = c->record_count;
	return c->record_count++;
}

/* A jump to another function is a tail call, unless it goes back to one. */
static void jump(struct counter *c, uint32_t site, uint32_t function)
{
	for (const struct record *r = &c->records[c->context];
	     r->length == TAIL_CALL; r = &c->records[r->context]) {
		if (c->functions[r->ordinal] == function) {
			c->context = r->context;
			return;
		}
	}
	c->context = find(c, site, TAIL_CALL);
}

static void enter(struct counter *c, uint32_t place)
{
	uint32_t last = c->ordinals[c->block_end - 1];
	uint32_t function = c->functions[c->ordinals[place]];
	bool starts = function == c->base + place;

	/* A call may go to the very next address, where a function starts. */
	if (c->transfers[last] == CALLS && (place != c->block_end || starts)) {
		/* A subroutine within a function is not another call of it. */
		if (starts || function != c->functions[last])
			c->calls[c->ordinals[place]]++;
		if (c->depth == MAX_DEPTH) {
			c->overflowed = true;
			return;
		}
		c->returns[c->depth] = c->block_end;
		c->callers[c->depth++] = c->context;
		c->context = find(c, last, CALL);
	} else if (c->depth && place == c->returns[c->depth - 1] &&
		   place != c->block_end && c->transfers[last] != BRANCHES) {
		c->context = c->callers[--c->depth];
	} else if (function != c->functions[last]) {
		c->calls[c->ordinals[place]] += starts;
		jump(c, last, function);
	}
}

static void on_block(uc_engine *uc, uint64_t address, uint32_t size, void *data)
{
	struct counter *c = data;
	uint64_t place = address - c->base;

	if (!c->limit || place + size > c->size || place >= c->size || !size)
		return;
	if (c->block_end)
		enter(c, place);
	else
		c->calls[c->ordinals[place]]++;
	c->block_end = place + size;

	uint32_t first = c->ordinals[place];
	uint32_t length = c->ordinals[c->block_end - 1] + 1 - first;

	c->records[find(c, first, length)].hits++;
	for (; c->period && c->next_sample < c->total + length;
	     c->next_sample += c->period)
		c->records[find(c, first + (c->next_sample - c->total), SAMPLE)]
			.hits++;
	c->total += length;
	if (c->overflowed || c->total > c->limit)
		uc_emu_stop(uc);
}

int counter_attach(uc_engine *uc, struct counter *c)
{
	uc_hook hook = 0;

	return uc_hook_add(uc, &hook, UC_HOOK_BLOCK, on_block, c, 1, 0);
}

void counter_begin(struct counter *c)
{
	memset(c->buckets, 0, BUCKETS * sizeof(*c->buckets));
	c->record_count = 1;
	c->total = c->overflowed = 0;
	c->context = c->depth = c->block_end = 0;
}
