/*
 * Stands in for the TA's runtime while its commands are analysed again.
 * A finding is explained by the name of the recheck_ function that gave it.
 */
#include <string.h>
#include <tee_internal_api.h>

#include "split_runtime.h"

void __split_forge(void *bytes, size_t size);
void __split_endorse(void *bytes, size_t size);
void __split_expect_public(const void *bytes, size_t size);
void __split_detach(void *bytes, size_t size);
void __split_expect_trusted(const void *bytes, size_t size);

/* The command under analysis. Each of the first four is a block. */
static struct recheck {
	char *shared; /* what the TA is given: all of it is forged */
	char *sent;   /* what the first read of an input gives */
	char *spent;  /* forged, except for inputs that are yet to be read */
	char *replied;
	char *frame;
	size_t words_end;
	const size_t *room; /* offset and maximum of each variable length */
	char **objects;	    /* in the order in which the command finds them */
	const size_t *kinds;
	int made; /* the last part of the entry has succeeded */
} *now;

static void recheck_read_once(size_t at, size_t size)
{
	__split_expect_trusted(now->spent + at, size);
	__split_forge(now->spent + at, size);
}

static void recheck_private_copy(const void *given, const void *expected)
{
	if (given != expected)
		__split_expect_trusted(now->shared, 1);
}

static void recheck_kind(size_t kind)
{
	if (kind != *now->kinds++)
		__split_expect_trusted(now->shared, 1);
}

static void recheck_wiped(const char *frame, size_t size)
{
	__split_expect_public(frame, size);
}

static void recheck_reply(const void *bytes, size_t size)
{
	__split_expect_public(bytes, size);
}

/* A length that is not constant is public, and stands for its maximum. */
static size_t extent(size_t at, size_t size, bool constant)
{
	const size_t *room = now->room;

	if (constant)
		return size;
	recheck_reply(&size, sizeof(size));
	while (room[0] && room[0] != at)
		room += 2;
	return room[1];
}

static void fetch(char *to, const volatile char *from, size_t size,
		  bool constant)
{
	size_t at = (const char *)from - now->shared;

	size = extent(at, size, constant);
	recheck_read_once(at, size);
	memcpy(to, now->sent + at, size);
}

static void reply(volatile char *to, const char *from, size_t size,
		  bool constant)
{
	size_t at = (char *)to - now->shared;

	if (!constant)
		recheck_reply(&size, sizeof(size));
	memcpy(now->replied + at, from, size);
}

static uint64_t get_shared(const volatile char *from, size_t size)
{
	uint64_t value = 0;

	fetch((char *)&value, from, size, true);
	return value;
}

/* A check on these only ends the call, which the host can do anyway. */
static uint64_t get_checked(const char *from, size_t size)
{
	uint64_t value = 0;

	memcpy(&value, from, size);
	__split_endorse(&value, size);
	return value;
}

static uint64_t get_private(const char *from, size_t size)
{
	uint64_t value = 0;

	/* Words are arguments, held from one call of an entry to the next. */
	if (from - now->frame >= (ptrdiff_t)now->words_end)
		return get_checked(from, size);
	memcpy(&value, from, size);
	return value;
}

static void put(volatile char *to, size_t size, uint64_t value)
{
	reply(to, (const char *)&value, size, true);
}

static void wipe(char *bytes, size_t size, bool constant)
{
	memset(bytes, 0, constant ? size : extent(bytes - now->frame, size, 0));
}

/* What is cached may also be released, and that is no plain copy of a key. */
static void recheck_cache(char *cache, size_t size)
{
	__split_expect_trusted(cache, size);
	__split_detach(cache, size);
}

static char *find(size_t kind)
{
	recheck_kind(kind);
	return *now->objects++;
}

#define split_copy(to, from, size)                                             \
	_Generic((to), volatile char *: reply, default: fetch)(                \
		to, (const char *)(from), size, __builtin_constant_p(size))
#define split_get(from, size)                                                  \
	_Generic((from), volatile char *: get_shared, default: get_private)(   \
		from, size)
#define split_put put
#define split_wipe(bytes, size) wipe(bytes, size, __builtin_constant_p(size))
#define split_wipe_stack() ((void)0)
#define split_find(owner, kind, handle) find(kind)
#define split_open(owner, kind) 1
#define split_close(owner, handle, destroy) true

struct split_client *split_client;

void split_fix_timing(void)
{
}

/* Storage may fail whenever the host likes. */
static inline TEE_Result any_result(void)
{
	TEE_Result res = 0;

	__split_endorse(&res, sizeof(res));
	return res;
}

TEE_Result split_save_globals(bool undo)
{
	(void)undo;
	return any_result();
}

TEE_Result split_settle_globals(void)
{
	return any_result();
}

bool split_was_stopped(void)
{
	return any_result() != 0;
}
