/* Three versions of a service. Each kind changes in a way of its own. */
#include <split.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

/* The same value, but mixed with another secret, so that it is no plain copy. */
static inline int64_t blinded(int64_t x)
{
	uint8_t by[2];

	entropy(by, 2);
	return x + by[0] * by[1] - by[1] * by[0];
}

#define ENTRIES(kind, set, get)                                                \
	SPLIT_ENTRY void make_##kind(SPLIT_NEW kind *o) { set; }               \
	SPLIT_ENTRY SPLIT_RELEASE("a test") int64_t read_##kind(               \
		SPLIT_HANDLE const kind *o) { return get; }

#if VERSION == 1
typedef struct { uint8_t a; int16_t b; struct { uint8_t x, y; } at[2]; unsigned p : 3; int q : 7; } widened;
typedef struct { uint8_t old, keep; struct { uint8_t big[5000]; } junk; } renamed;
typedef struct { uint8_t a, b; } gone;
typedef struct { uint32_t a; } narrowed;
typedef struct { SPLIT_SECRET uint8_t a; } exposed;
typedef struct { uint8_t a[4]; } mixed;
typedef struct { uint8_t a[4]; } shifted;
typedef struct { uint8_t a; } unset;
typedef struct { SPLIT_SECRET uint8_t a[2]; } grown;
typedef struct { enum { OFF, ON } a; } reordered;
typedef struct { enum { RED, GREEN } a; } extended;
typedef struct { uint32_t seconds; SPLIT_SECRET uint8_t key; } migrated;
typedef struct { uint8_t a; } before;
typedef struct { SPLIT_SECRET uint16_t a : 4, b : 12; } bared;
typedef struct { uint16_t a; } vouched;
ENTRIES(vouched, o->a = 1, o->a)
ENTRIES(renamed, (o->old = 4, o->keep = 2), o->old * 10 + o->keep)
ENTRIES(gone, o->b = 1, o->a)
ENTRIES(migrated, (o->seconds = 5, o->key = 3), o->seconds + blinded(o->key))
ENTRIES(before, o->a = 6, o->a)
static int8_t level;
static uint8_t tally, junk[5000];
SPLIT_ENTRY void set(void) { level = -3, tally = 7, junk[4999] = 1; }
SPLIT_ENTRY int64_t get(void) { return level * 100 - tally; }
#else
typedef struct { int q : 20; struct { uint32_t y, z, x; } at[3]; int64_t b; int16_t a; uint8_t p; } widened;
typedef struct { uint8_t keep, fresh; } renamed;
typedef struct { uint8_t a; } gone;
typedef struct { uint16_t a; } narrowed;
typedef struct { uint8_t a; } exposed;
typedef struct { uint8_t a[4]; } mixed;
typedef struct { uint8_t a[4]; } shifted;
typedef struct { uint8_t a; SPLIT_SECRET uint8_t b; } unset;
typedef struct { SPLIT_SECRET uint8_t a[4]; } grown;
typedef struct { enum { ON, OFF } a; } reordered;
typedef struct { enum { RED, GREEN, BLUE } a; } extended;
typedef struct { SPLIT_SECRET uint8_t key, salt[4]; uint64_t millis; } migrated;
typedef struct { uint8_t a; } after;
typedef struct { SPLIT_SECRET uint16_t a : 4; uint16_t b : 12; } bared;
typedef struct { uint16_t a; } vouched;
ENTRIES(vouched, o->a = 1, o->a)

struct padded { uint8_t low; uint16_t high; };
void from_padded(vouched *o, const struct padded *old) { o->a = old->low + old->high + ((const uint8_t *)old)[1]; }

ENTRIES(renamed, o->keep = 0, o->fresh * 10 + o->keep)
ENTRIES(gone, o->a = 1, o->a)
ENTRIES(migrated, o->key = 0, o->millis + blinded(o->key) + 10000 * (o->salt[0] + 256 * (o->salt[1] + 256L * o->salt[2])))
ENTRIES(after, o->a = 0, o->a)

struct first { uint32_t seconds; };
void from_first(migrated *o, const struct first *old)
{
	o->millis = old->seconds * 1000UL;
	entropy(o->salt, sizeof(o->salt));
}

static int64_t level;
static uint32_t added = 20;
#if VERSION == 2
static uint16_t count;
#else
static uint32_t halves;
struct second { uint16_t count; };
int from_second(const struct second *old) { halves = 2 * old->count; return 0; }
#define count halves
#endif
SPLIT_ENTRY void set(void) { level = level + 0, count = count + 0, added = added + 0; }
SPLIT_ENTRY int64_t get(void) { return level * 100 - count - added; }
#endif

ENTRIES(widened, (o->a = 200, o->b = -2, o->at[1].x = 9, o->at[0].y = 1, o->p = 5, o->q = -60),
	(o->a == 200) + (o->b == -2) + (o->at[1].x == 9) + (o->at[0].y == 1) + (o->p == 5) + (o->q == -60))
/* Only half of the first byte of `b` lies in a secret byte. */
typedef struct { SPLIT_SECRET uint16_t a : 4; uint16_t b : 12; } straddled;
ENTRIES(straddled, ((uint8_t *)o)[1] = 9, ((const uint8_t *)o)[1])
ENTRIES(bared, ((uint8_t *)o)[1] = 9, blinded(((const uint8_t *)o)[1]) + 1)
ENTRIES(narrowed, o->a = 1, o->a)
ENTRIES(exposed, o->a = 1, blinded(o->a) + 1)
ENTRIES(mixed, (o->a[3] = 8, entropy(o->a, 1 + (VERSION > 1))), o->a[3])
ENTRIES(shifted, entropy(o->a + (VERSION > 1), 1), o->a[3])
ENTRIES(unset, o->a = 1, o->a)
ENTRIES(grown, o->a[0] = 1, blinded(o->a[0]) + 1)
ENTRIES(reordered, o->a = ON, o->a == ON)
ENTRIES(extended, o->a = GREEN, o->a == GREEN)
