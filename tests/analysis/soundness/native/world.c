/* Plays a script of calls as the glue would, and records what each did. */
#include "driver.h"

#include <string.h>

enum {
	OUT_SIZE = 8,
	LONGEST = 12,
	LARGEST_GLOBAL = 64,
	FRAME_ALIGNMENT = 64
};

struct seen probes[MOST_PROBES];

static const struct program *program;
static struct settings settings;
static int entries;
static uint8_t initial[MOST_PARTS][LARGEST_GLOBAL];

/* Of the call that is running. */
static const uint8_t *secret;
static struct record *record;
static const struct record *replayed;

uint64_t draw(uint64_t *state)
{
	uint64_t x = *state += 0x9e3779b97f4a7c15;

	x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
	x = (x ^ x >> 27) * 0x94d049bb133111eb;
	return x ^ x >> 31;
}

static void mix(uint64_t *hash, uint64_t value)
{
	*hash = (*hash ^ *hash >> 29 ^ value) * 0x9e3779b97f4a7c15 + 1;
}

static void mix_bytes(uint64_t *hash, const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		mix(hash, bytes[i]);
}

void __sanitizer_cov_trace_pc(void)
{
	mix(&record->branches, (uintptr_t)__builtin_return_address(0));
}

/* ASan moves a frame from call to call, so only the offset in it counts. */
#define TRACE_ACCESS(kind)                                                     \
	void __sanitizer_cov_##kind(const void *address)                       \
	{                                                                      \
		mix(&record->addresses, (uintptr_t)address % FRAME_ALIGNMENT); \
	}
#define TRACE_SIZE(size) TRACE_ACCESS(load##size) TRACE_ACCESS(store##size)
TRACE_SIZE(1)
TRACE_SIZE(2)
TRACE_SIZE(4)
TRACE_SIZE(8)

void trace_operand(uint64_t value)
{
	mix(&record->operands, value);
}

void entropy(uint8_t *out, size_t size)
{
	memcpy(out, secret, size);
}

void fill_unwritten(void *bytes, size_t size)
{
	memset(bytes, settings.zeroes ? 0 : secret[0], size);
}

void declassify(void *bytes, size_t size)
{
	size_t at = TAG_SIZE + record->declassified;

	if (size > MOST_SHOWN - at)
		conclude("too much is declassified to record");
	memcpy(record->shown + at, bytes, size);
	if (replayed)
		memcpy(bytes, replayed->shown + at, size);
	record->declassified += size;
}

void probe(int site, int64_t value)
{
	struct seen *seen = &probes[site];
	uint64_t count = seen->count++;

	if (!count || value < seen->least)
		seen->least = value;
	if (!count || value > seen->most)
		seen->most = value;
	if (draw(&count) % seen->count == 0)
		seen->sample = value;
	if (site == settings.site &&
	    (settings.low <= value && value <= settings.high) ==
		    settings.outside)
		conclude("out-of-bounds");
}

void load(const struct program *given, const struct settings *chosen)
{
	program = given;
	settings = *chosen;
	for (entries = 0; program->entries[entries];)
		entries++;
	for (int i = 0; program->globals[i].size; i++)
		memcpy(initial[i], program->globals[i].bytes,
		       program->globals[i].size);
}

/* Mostly a small number, and otherwise one beside a power of two. */
static uint64_t boundary(uint64_t *state)
{
	static const int powers[] = {5, 6, 7, 8, 15, 16, 31, 32, 62, 63};
	uint64_t bits = draw(state), kind = bits % 10, rest = bits >> 8;

	if (kind < 4)
		return rest % 5;
	if (kind < 7)
		return rest % 14;
	if (kind < 8)
		return -(1 + rest % (rest >> 20 & 1 ? 2 : 13));
	if (kind < 9)
		return (1ULL << powers[rest % 10]) + (rest >> 20) % 3 - 1;
	return rest >> 20 & 1 ? rest % 64 : draw(state);
}

static void *new_handle(void)
{
	uint8_t *handle = heap_block(program->handle_size);

	for (const struct member *m = program->members; handle && m->size; m++)
		fence(handle + m->offset + m->size);
	return handle;
}

static void record_state(void *const handles[HANDLES])
{
	for (const struct global *g = program->globals; g->size; g++)
		if (!g->is_pointer)
			mix_bytes(&record->state, g->bytes, g->size);
	for (int i = 0; i < HANDLES; i++)
		for (const struct member *m = program->members; m->size; m++)
			if (handles[i] && !m->is_pointer)
				mix_bytes(&record->state,
					  (uint8_t *)handles[i] + m->offset,
					  m->size);
}

static void record_kept(const uint8_t *handle)
{
	for (size_t i = 0; i < TAG_SIZE + record->declassified; i++) {
		unsigned int place = 0;

		for (const struct member *m = program->members; m->size; m++)
			for (size_t j = 0; j < m->size; j++, place++)
				if (handle[m->offset + j] == record->shown[i])
					record->kept[i] |= 1ULL << place % 64;
	}
}

/* The buffers keep their places, and have the sizes of this call. */
static void arrange(struct call *call, uint64_t seed, bool forges)
{
	uint8_t *in = (uint8_t *)call->in;
	bool uniform = draw(&seed) % 4 == 0;
	uint64_t forged = draw(&seed) + forges;

	call->a = boundary(&seed);
	call->b = (int)boundary(&seed);
	call->n = draw(&seed) % (draw(&seed) % 3 ? LONGEST + 1 : 5);
	call->forged = boundary(&forged);
	heap_fail(draw(&seed) % 4 ? 0 : draw(&seed));
	memset(call->out, 0, OUT_SIZE);
	memset(call->tag, 0, TAG_SIZE);
	heap_resize(call->echo, call->n);
	heap_resize(in, call->n);
	for (size_t i = 0; i < call->n; i++)
		in[i] = uniform && i ? in[0] : boundary(&seed);
}

static void perform(int entry, const struct call *call)
{
	int status = program->entries[entry](call);

	mix(&record->outputs, status);
	record->succeeded = !status;
	if (!status) {
		mix_bytes(&record->outputs, call->out, OUT_SIZE);
		mix_bytes(&record->outputs, call->echo, call->n);
		memcpy(record->shown, call->tag, TAG_SIZE);
	}
}

void play(struct script script, struct world *world, const struct world *model)
{
	void *handles[HANDLES] = {0};
	struct call call = {0};
	uint64_t state = script.seed, inputs = 0;
	/* Some scripts dwell on one entry, which drives a count to its end. */
	uint64_t dwell =
		script.calls == MOST_CALLS ? 500 : 1 << draw(&state) % 4;
	int makers = program->handle_size != 0, index = 0, slot = 0;

	heap_reset();
	call.out = heap_block(OUT_SIZE);
	call.tag = heap_block(TAG_SIZE);
	call.echo = heap_block(0);
	call.in = heap_block(0);
	for (int i = 0; program->globals[i].size; i++)
		memcpy(program->globals[i].bytes, initial[i],
		       program->globals[i].size);
	memset(world->records, 0, script.calls * sizeof(struct record));

	for (int i = 0; i < script.calls; i++) {
		bool moves = draw(&state) % dwell == 0 || index < makers || !i;
		bool twice = draw(&state) % 2, repeats = draw(&state) % 8 == 0;
		uint64_t choice = draw(&state), fresh = draw(&state);

		if (moves) {
			slot = (choice >> 8) % 4 == 0;
			index = makers +
				(int)((choice >> 16) % (entries - makers));
		}
		if (makers && (!handles[0] || !handles[1] ||
			       (moves && choice % 32 == 0))) {
			slot = !handles[0] ? 0 : !handles[1] ? 1 : slot;
			index = 0;
		}
		twice &= !(settings.writers >> index & 1);
		inputs = repeats ? inputs : fresh;
		arrange(&call, inputs, world->forges);
		call.k = index < makers ? new_handle() : handles[slot];
		call.other = handles[twice ? slot : !slot];
		if (makers && !call.k)
			return;

		secret = world->secrets + slot * KEY_SIZE;
		record = &world->records[i];
		replayed = model ? &model->records[i] : NULL;
		perform(index, &call);
		if (index < makers && record->succeeded)
			handles[slot] = call.k;
		if (program->forged)
			record_state(handles);
		if (program->secret && call.k)
			record_kept(call.k);
	}
}
