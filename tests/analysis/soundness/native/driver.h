/* What the parts of the driver share. */
#ifndef DRIVER_H
#define DRIVER_H

#include "harness.h"

enum {
	MOST_CALLS = 300,
	MOST_PROBES = 32,
	KEY_SIZE = 4,
	HANDLES = 2,
	TAG_SIZE = 4,
	MOST_SHOWN = 32,
};

/* What the engine's answer decides of the glue, and the claim at a probe. */
struct settings {
	int64_t writers, zeroes;
	int64_t site, low, high, outside;
};

/* One sequence of calls. Two worlds with one script get the same inputs. */
struct script {
	uint64_t seed;
	int calls;
};

/* What one call did. The wide fields are hashes. */
struct record {
	uint64_t branches, addresses, operands, outputs, state;
	bool succeeded;
	size_t declassified;
	uint8_t shown[MOST_SHOWN]; /* the tag, and then what it declassified */
	uint64_t kept[MOST_SHOWN]; /* the bytes of the handle that equal each */
};

struct world {
	uint8_t secrets[HANDLES * KEY_SIZE];
	bool forges;
	struct record records[MOST_CALLS];
};

struct seen {
	int64_t least, most, sample;
	uint64_t count;
};

/* driver.c */
_Noreturn void conclude(const char *fault);

/* world.c */
extern struct seen probes[MOST_PROBES];
uint64_t draw(uint64_t *state);
void load(const struct program *program, const struct settings *settings);
/* What the world declassifies is replaced by what `model` did, if given. */
void play(struct script script, struct world *world, const struct world *model);

/* heap.c */
void heap_open(void);
void heap_reset(void);
void heap_fail(unsigned int lines);
void *heap_block(size_t size);
void heap_resize(void *block, size_t size);
bool heap_was_freed(const void *address);

#endif
