#include "echo.h"

#include <string.h>

#include "../../src/keccak/sponge.h"

/* It can be guessed only online, and must fit the smallest datagrams. */
#define ECHO_BYTES 4

static uint64_t this_minute(void)
{
	return now_ms() / 60000;
}

static uint32_t challenge(const coap_address_t *sender, uint64_t minute)
{
	static struct {
		uint64_t minute;
		uint8_t secret[32];
	} key;
	static bool keyed;
	char address[ADDRESS_TEXT_MAX];
	uint32_t value = 0;

	if (!keyed)
		fill_randomly(key.secret, sizeof(key.secret));
	keyed = true;
	key.minute = minute;
	describe_address(address, COAP_PROTO_UDP, sender);
	keccak_hash((uint8_t *)&value, ECHO_BYTES, &keccak_shake256,
		    (const uint8_t *)&key, sizeof(key),
		    (const uint8_t *)address, strlen(address));
	return value;
}

void demand_echo(coap_pdu_t *response, const coap_address_t *sender)
{
	uint32_t value = challenge(sender, this_minute());

	coap_pdu_set_code(response, COAP_RESPONSE_CODE_UNAUTHORIZED);
	coap_add_option(response, ECHO_OPTION, ECHO_BYTES,
			(const uint8_t *)&value);
}

bool has_echo(const coap_pdu_t *request, const coap_address_t *sender)
{
	struct bytes echo = get_option(request, ECHO_OPTION);
	uint32_t value = 0;

	if (echo.size != ECHO_BYTES)
		return false;
	memcpy(&value, echo.data, ECHO_BYTES);
	return value == challenge(sender, this_minute()) ||
	       value == challenge(sender, this_minute() - 1);
}
