/* The CoAP server: whole requests from blocks, each handled exactly once. */
#ifndef RESOURCE_H
#define RESOURCE_H

#include "seats.h"

struct resource {
	/* Returns whether this request has authenticated the client. */
	bool (*handle)(struct body *response, struct bytes request,
		       const struct seat *client);
	/* The client has fallen silent, hung up, or lost its place. */
	void (*forget)(const struct seat *client);
};

/* Listens where the options say, until SIGINT or SIGTERM. */
void serve(const struct resource *resource);

#endif
