/* Each entry has something ordinary that Eva needs help with. */
#include <split.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum mode {
	IDLE,
	ARMED,
	FIRED
};

typedef struct {
	uint8_t secret[4];
	struct {
		bool on;
		uint8_t size;
		uint8_t name[8];
	} label;
} key;

typedef struct {
	bool on;
	uint16_t count;
} request;

static struct {
	int32_t total;
	bool flags[3];
	enum mode mode;
} state;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

static uint8_t mixed(const key *k)
{
	return (uint8_t)(k->secret[0] * k->secret[1] + k->secret[2]);
}

SPLIT_ENTRY int make(SPLIT_NEW key *k, SPLIT_CHOSEN("any") uint8_t size)
{
	if (size > sizeof(k->label.name))
		return 1;
	entropy(k->secret, sizeof(k->secret));
	k->label.size = size;
	k->label.on = size > 0;
	return 0;
}

SPLIT_ENTRY void name(SPLIT_OUT uint8_t out[8], SPLIT_HANDLE const key *k)
{
	if (k->label.on)
		memcpy(out, k->label.name, k->label.size);
}

SPLIT_ENTRY char step(SPLIT_CHOSEN("any") const request in[2],
		      SPLIT_CHOSEN("any") int32_t amount)
{
	static const char letters[3] = {'i', 'a', 'f'};
	char letter = letters[state.mode];

	state.total += amount;
	state.mode = state.flags[1] ? FIRED : ARMED;
	state.flags[1] = in[1].on;
	return letter;
}

SPLIT_ENTRY SPLIT_RELEASE("a test") int as_status(SPLIT_OUT uint8_t out[1],
						  SPLIT_HANDLE const key *k)
{
	out[0] = 1;
	return mixed(k) & 1;
}

SPLIT_ENTRY SPLIT_RELEASE("a test") bool as_bool(SPLIT_HANDLE const key *k)
{
	return mixed(k) & 1;
}

SPLIT_ENTRY SPLIT_RELEASE("a test") int64_t as_long(SPLIT_HANDLE const key *k)
{
	return -mixed(k);
}

SPLIT_ENTRY SPLIT_RELEASE("a test") enum mode as_enum(SPLIT_HANDLE const key *k)
{
	return (enum mode)(mixed(k) & 1);
}

SPLIT_ENTRY SPLIT_RELEASE("a test") request as_struct(SPLIT_HANDLE const key *k)
{
	return (request){true, mixed(k)};
}

SPLIT_ENTRY int on_heap(SPLIT_RELEASE("a test") uint8_t out[1],
			SPLIT_HANDLE const key *k)
{
	uint8_t *scratch = malloc(2);

	if (!scratch)
		return 1;
	scratch[1] = mixed(k);
	out[0] = scratch[1];
	free(scratch);
	return 0;
}

SPLIT_ENTRY void mask(SPLIT_RELEASE("a test") SPLIT_LEN(size, 1 << 20)
			      uint8_t *out,
		      SPLIT_HANDLE const key *k,
		      SPLIT_CHOSEN("any") SPLIT_LEN(size, 1 << 20)
			      const uint8_t *in,
		      size_t size)
{
	memcpy(out, in, size);
	if (size)
		out[size - 1] ^= mixed(k);
}
