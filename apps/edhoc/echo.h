/* Has a sender prove that it receives at its address (RFC 9175, 2.4). */
#ifndef ECHO_H
#define ECHO_H

#include "link.h"

/* Makes `response` the challenge. The server keeps nothing for it. */
void demand_echo(coap_pdu_t *response, const coap_address_t *sender);
/* Whether a request repeats a challenge of this minute or the last. */
bool has_echo(const coap_pdu_t *request, const coap_address_t *sender);

#endif
