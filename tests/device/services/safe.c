/* Keys, notes of its own, a lock, and a PIN with three tries. */
#include <split.h>
#include <split_store.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct { SPLIT_SECRET uint8_t seed[16]; uint8_t label; } key;
typedef struct SPLIT_PUBLIC { uint8_t text; } note;
typedef struct SPLIT_PUBLIC { uint8_t *bytes; } blob;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
SPLIT_STORE(note, note);

static bool locked;
static uint8_t tries, code;
static struct { int16_t low; uint32_t high; } serial;

SPLIT_ENTRY void make(SPLIT_NEW key *k, SPLIT_CHOSEN("any") uint8_t label)
{
	entropy(k->seed, sizeof(k->seed));
	k->label = label;
}

SPLIT_ENTRY uint8_t label(SPLIT_HANDLE const key *k) { return k->label; }

SPLIT_ENTRY int pin(SPLIT_CHOSEN("any") uint8_t name)
{
	note n = {name};

	return locked ? 1 : split_keep_note(&n, &name, 1);
}

SPLIT_ENTRY int find(SPLIT_OUT uint8_t *text, SPLIT_CHOSEN("any") uint8_t name)
{
	note n = {0};
	int status = split_find_note(&n, &name, 1);

	*text = n.text;
	return status;
}

SPLIT_ENTRY void lock(void) { locked = true; }
SPLIT_ENTRY bool is_locked(void) { return locked; }
SPLIT_ENTRY uint32_t next(void) { serial.low--; return ++serial.high; }
SPLIT_ENTRY uint8_t left(void) { return tries; }

SPLIT_ENTRY void set_code(SPLIT_SECRET SPLIT_CHOSEN("the owner") uint8_t value)
{
	code = value;
	tries = 3;
}

static bool is_right(uint8_t value)
{
	bool right = value == code;

	SPLIT_DECLASSIFY(&right, sizeof(right), "the verdict; three tries");
	return right;
}

/* The abort stands for anything that the host can see. */
SPLIT_ENTRY int guess(SPLIT_HANDLE key *k, SPLIT_CHOSEN("a guess") uint8_t value)
{
	if (!tries)
		return 1;
	tries--;
	k->label++;
	if (is_right(value))
		abort();
	return 2;
}

int judge(const uint8_t *code, uint8_t value);
void show(void);

SPLIT_TIMING_OK("the verdict") static void hesitate(uint8_t value)
{
	if (value == code)
		show();
}

/* The same, told by an external or by timing. */
SPLIT_ENTRY int tell(SPLIT_CHOSEN("a guess") uint8_t value, SPLIT_CHOSEN("any") bool by_timing)
{
	if (!tries)
		return 1;
	tries--;
	if (!by_timing)
		return judge(&code, value);
	hesitate(value);
	return 2;
}

SPLIT_ENTRY int allocate(SPLIT_NEW blob *b)
{
	b->bytes = malloc(1000);
	return !b->bytes;
}

void release(blob *b) { free(b->bytes); }

/* No analysis can count what this takes, since it is never given back. */
SPLIT_ENTRY int leak(void) { return locked || !malloc(1000); }
