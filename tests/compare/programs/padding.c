/* Each entry leaves its key on the stack, and then shows all the bytes of a record there. */
#include "common.h"

#define APART __attribute__((noipa, noinline))

struct reply {
	uint8_t type;
	uint64_t value;
};

struct flags {
	unsigned int low : 3;
	struct reply inner[2];
};

APART static void soil(const key *k)
{
	volatile uint8_t work[256];

	for (size_t i = 0; i < sizeof(work); i++)
		work[i] = k->secret[i % 16];
}

APART static void send(uint8_t *out, const void *bytes, size_t size)
{
	memcpy(out, bytes, size);
}

APART static struct reply make(uint8_t type)
{
	struct reply made = {0, 5};

	made.type = type;
	return made;
}

#define SHOWING(name, size, body)                                              \
	SPLIT_ENTRY SPLIT_TA void name(SPLIT_OUT uint8_t out[size], KEY k)     \
	{                                                                      \
		soil(k);                                                       \
		body(out);                                                     \
	}

APART static void by_list(uint8_t *out)
{
	struct reply listed = {.type = 1, .value = 5};

	send(out, &listed, sizeof(listed));
}
SHOWING(listed, 16, by_list)

APART static void by_constant(uint8_t *out)
{
	const struct flags nested = {5, {{1, 2}, {3, 4}}};

	send(out, &nested, sizeof(nested));
}
SHOWING(nested, 40, by_constant)

APART static void by_assignment(uint8_t *out)
{
	struct reply first = {0, 5};
	struct reply second;

	first.type = out[0];
	second = first;
	send(out, &second, sizeof(second));
}
SHOWING(assigned, 16, by_assignment)

APART static void by_result(uint8_t *out)
{
	struct reply first = make(1);
	struct reply second;

	second = make(2);
	send(out, &first, sizeof(first));
	send(out + 16, &second, sizeof(second));
}
SHOWING(returned, 32, by_result)

APART static void pass(uint8_t *out, struct reply given)
{
	send(out, &given, sizeof(given));
}

APART static void by_argument(uint8_t *out)
{
	struct reply given = {0, 5};

	given.type = out[0];
	pass(out, given);
}
SHOWING(passed, 16, by_argument)
