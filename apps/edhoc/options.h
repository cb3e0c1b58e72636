/* The command line, once it is checked. See docs/services/edhoc.md. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <edhoc.h>

#include "../../services/edhoc/codes.h"
#include "../common/cli/files.h"

#define OSCORE_ID_MAX 7 /* RFC 8613: the size of the nonce, less six */

struct options {
	char **words; /* after the command */
	int word_count;
	const char *in;
	const char *out;
	const char *key;
	const char *subject;
	const char *listen;
	edhoc_identifier kid;
	edhoc_identifier peer;
	edhoc_identifier connection;
	int kind; /* these three are zero unless they were given */
	int method;
	int suite;
	uint32_t flags; /* of enum edhoc_option */
	unsigned port;
	unsigned mtu;
	unsigned timeout;
	unsigned ack_timeout;
	bool hex;
	bool no_peers;
	bool delete_all;
	bool pinned;
	bool udp;
	bool tcp;
};

extern struct options options;

/* A table ends with a null name. */
struct choice {
	const char *name;
	int value;
};

extern const struct choice kinds[];
extern const struct choice methods[];

const char *name_of(const struct choice *choices, int value);
edhoc_identifier parse_identifier(const char *what, const char *text);
void set_option(int letter, const char *value);

#endif
