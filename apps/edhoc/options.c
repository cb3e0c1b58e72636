#include "options.h"

#include <stdlib.h>
#include <string.h>

#include "../common/arguments.h"
#include "hex.h"
#include "link.h"

/* The timeouts are ACK_TIMEOUT and MAX_TRANSMIT_WAIT of RFC 7252. */
struct options options = {.subject = "",
			  .listen = "127.0.0.1",
			  .connection = {1, {0x37}},
			  .port = COAP_DEFAULT_PORT,
			  .timeout = 93,
			  .ack_timeout = 2};

const struct choice kinds[] = {
	{"ml-kem-512", EDHOC_MLKEM512}, {"p256", EDHOC_P256}, {0}};
const struct choice methods[] = {{"classical", EDHOC_CLASSICAL},
				 {"kem", EDHOC_KEM},
				 {"ikr", EDHOC_IKR},
				 {0}};
static const struct choice suites[] = {{"2", EDHOC_P256_SHA256},
				       {"7", EDHOC_MLKEM512_SHA256},
				       {"-22", EDHOC_MLKEM512_SHAKE256},
				       {0}};
static const struct choice framings[] = {
	{"00", EDHOC_FRAMING_00}, {"01", 0}, {0}};

const char *name_of(const struct choice *choices, int value)
{
	while (choices->name && choices->value != value)
		choices++;
	return choices->name ? choices->name : "unknown";
}

static int choose(const struct choice *choices, const char *text,
		  const char *rule)
{
	for (; choices->name; choices++)
		if (!strcasecmp(choices->name, text))
			return choices->value;
	fail(BAD_INPUT, "%s, not `%s`", rule, text);
}

static unsigned parse_number(const char *what, const char *text, unsigned least,
			     unsigned most)
{
	uint32_t number = 0;

	if (!read_number(&number, text, most) || number < least)
		fail(BAD_INPUT, "%s is a whole number from %u to %u, not `%s`",
		     what, least, most, text);
	return number;
}

edhoc_identifier parse_identifier(const char *what, const char *text)
{
	edhoc_identifier id = {0};

	id.size = from_hex(id.bytes, sizeof(id.bytes), what,
			   (struct bytes){(const uint8_t *)text, strlen(text)});
	return id;
}

static void set_link_option(int letter, const char *value)
{
	switch (letter) {
	case 'l':
		options.listen = value;
		break;
	case 'p':
		options.port = parse_number("--port", value, 0, UINT16_MAX);
		break;
	case 'u':
		options.udp = true;
		break;
	case 't':
		options.tcp = true;
		break;
	case 'M':
		options.mtu = parse_number("--mtu", value, MTU_MIN, UINT16_MAX);
		break;
	case 'T':
		options.timeout = parse_number("--timeout", value, 1, 86400);
		break;
	case 'A':
		options.ack_timeout =
			parse_number("--ack-timeout", value, 1, 600);
		break;
	default:
		abort();
	}
}

void set_option(int letter, const char *value)
{
	switch (letter) {
	case 'i':
		options.in = value;
		break;
	case 'o':
		options.out = value;
		break;
	case 'K':
		options.key = value;
		break;
	case 'N':
		options.no_peers = true;
		break;
	case 'D':
		options.delete_all = true;
		break;
	case 'x':
		options.hex = true;
		break;
	case 'n':
		options.pinned = true;
		break;
	case 'k':
		options.kind =
			choose(kinds, value, "--kind is ml-kem-512 or p256");
		break;
	case 'd':
		options.kid = parse_identifier("--kid", value);
		break;
	case 's':
		options.subject = value;
		break;
	case 'm':
		options.method = choose(methods, value,
					"--method is classical, kem or ikr");
		break;
	case 'S':
		options.suite = choose(suites, value, "--suite is 2, 7 or -22");
		break;
	case 'P':
		options.peer = parse_identifier("--peer", value);
		break;
	case 'c':
		options.connection = parse_identifier("--id", value);
		if (options.connection.size > OSCORE_ID_MAX)
			fail(BAD_INPUT, "--id has more than OSCORE's %d bytes",
			     OSCORE_ID_MAX);
		break;
	case 'f':
		options.flags &= ~EDHOC_FRAMING_00;
		options.flags |=
			choose(framings, value, "--framing is 00 or 01");
		break;
	case '4':
		options.flags |= EDHOC_MESSAGE_4;
		break;
	default:
		set_link_option(letter, value);
	}
}
