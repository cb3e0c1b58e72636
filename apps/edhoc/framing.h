/* What CoAP adds to EDHOC's messages (RFC 9528, appendix A.2), and errors. */
#ifndef FRAMING_H
#define FRAMING_H

#include "link.h"
#include "options.h"

#define MESSAGE_1_PREFIX 0xf5
#define REFUSAL_TEXT_MAX 160

/* A null `connection` marks message_1. */
void frame(struct body *request, const edhoc_identifier *connection,
	   struct bytes message);
/* Takes C_R off the front of a request. False if it has none. */
bool take_connection(edhoc_identifier *connection, struct bytes *request);

bool is_refusal(struct bytes message);
/* A peer's error message in printable ASCII. Nothing authenticates it. */
const char *describe_refusal(char text[REFUSAL_TEXT_MAX], struct bytes message);

#endif
