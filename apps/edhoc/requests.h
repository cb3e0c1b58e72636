/* The CoAP client: POST to EDHOC's resource, in blocks where they are needed.
 */
#ifndef REQUESTS_H
#define REQUESTS_H

#include "link.h"

/* Checks the URI, and gives its numeric form. Nothing is sent yet. */
void choose_server(char address[ADDRESS_TEXT_MAX], const char *uri);

/* Returns NULL with a response of any code, or else why there is none. */
const char *post(struct body *response, const struct body *request);

#endif
