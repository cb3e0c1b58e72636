/* For scripted.split only. */
#include "../../services/edhoc/methods.h"

#define SCRIPT_BYTES 256

static uint8_t entropy[SCRIPT_BYTES];
static uint8_t drawn;

/* clang-format off */
SPLIT_ENTRY void script(
	SPLIT_SECRET SPLIT_CHOSEN("a test") const uint8_t bytes[SCRIPT_BYTES])
/* clang-format on */
{
	for (size_t i = 0; i < SCRIPT_BYTES; i++)
		entropy[i] = bytes[i];
	drawn = 0;
}

void edhoc_random(uint8_t *out, size_t size)
{
	for (size_t i = 0; i < size; i++)
		out[i] = entropy[drawn++];
}

/*
 * Trace 2 begins by selecting suite 6, which initiate() refuses, though with a
 * P-256 key.
 */
SPLIT_ENTRY int offer_suite_6(SPLIT_RELEASE("a test") uint8_t message[37])
{
	handshake state = {.own_connection = {1, {0x0e}}};
	exchange x = {.state = &state};

	x.suite = select_suite(EDHOC_P256_SHA256, &x.status);
	put_int(&x.reply, EDHOC_CLASSICAL);
	put_int(&x.reply, 6);
	classical_initiate(&x);
	for (size_t i = 0; i < 37; i++)
		message[i] = x.reply.bytes[i];
	return x.status;
}
